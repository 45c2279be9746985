import {
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  QUALITY_VERY_HIGH,
  StreamTarget,
  WebMOutputFormat,
  type StreamTargetChunk,
} from 'mediabunny';
import { escapedJson } from '../../io/provenance.ts';
import { requireVideoSize, stepsPerVideoFrame, VIDEO_LIMITS } from '../../render/video-frames.ts';
import { byId } from '../ui/dom.ts';
import { requireWithin, type ExportOptions } from './options.ts';
import { stepThrough, currentProvenance, type ExportPlan, type ExportResult } from './job.ts';
import { imageOf } from './picture.ts';

/** A video of more pixels than this, a minute of 1080p at 30 fps, is streamed to disk. */
const LARGE_PIXELS = 1920 * 1080 * 30 * 60;
/** A particle cloud is mostly fine detail, which a lower bitrate blurs away. */
const quality = QUALITY_VERY_HIGH;

/** Frames are a fixed number of steps apart, however long each takes to render. */
export async function planVideo({ scene, baseName, number }: ExportOptions): Promise<ExportPlan> {
  const [width, height] = [number('width'), number('height')];
  requireVideoSize({ width, height });
  const rate = requireWithin('Frames a second', number('rate'), 1, VIDEO_LIMITS.rate, true);
  const frames = Math.max(
    1,
    Math.round(rate * requireWithin('Length', number('length'), 0, VIDEO_LIMITS.seconds)),
  );
  const { repeatAfter } = scene.view;
  const stepsPerFrame = stepsPerVideoFrame(scene, rate);
  const codec = await getFirstEncodableVideoCodec(['avc', 'vp9', 'av1', 'vp8'], { width, height, quality });
  if (!codec) throw new Error(`This browser cannot encode a video of ${width} × ${height} pixels.`);
  const format = codec === 'avc' ? new Mp4OutputFormat() : new WebMOutputFormat();

  return {
    name: baseName + format.fileExtension,
    large: frames * width * height > LARGE_PIXELS,
    takesSteps: true,
    async run(job): Promise<ExportResult> {
      const { simulation } = job;
      const canvas = Object.assign(byId<HTMLCanvasElement>('files-preview'), {
        width,
        height,
        hidden: false,
      });
      // The muxer closes its stream even when it is cancelled, which would commit a partial file. So it gets a wrapper.
      const stream = new WritableStream<StreamTargetChunk>({
        write: ({ data, position }) => job.write(data, position),
      });
      const output = new Output({ format, target: new StreamTarget(stream, { chunked: true }) });
      const source = new CanvasSource(canvas, { codec, quality });
      output.addVideoTrack(source, { frameRate: rate });
      output.setMetadataTags({ comment: escapedJson(await currentProvenance(job, { stepsPerFrame })) });
      try {
        await output.start();
        await job.renderSequence({ width, height }, async (renderFrame) => {
          for await (const frame of stepThrough(job, frames, stepsPerFrame)) {
            if (repeatAfter > 0 && simulation.time >= repeatAfter) simulation.reset();
            canvas.getContext('2d', { alpha: false })!.putImageData(imageOf(await renderFrame()), 0, 0);
            await source.add(frame / rate, 1 / rate);
          }
        });
        await output.finalize();
      } catch (error) {
        await output.cancel().catch(() => undefined);
        throw error;
      } finally {
        Object.assign(canvas, { width: 0, height: 0, hidden: true });
      }
      const speed = Number((stepsPerFrame * scene.dt * rate).toPrecision(3));
      return {
        summary: `${frames} frames, ${stepsPerFrame} ${stepsPerFrame > 1 ? 'steps' : 'step'} apart, at ${speed}× real time`,
      };
    },
  };
}
