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
import { InputError } from '../../core/errors.ts';
import { stepsFor } from '../../simulation/run.ts';
import { byId } from '../ui/dom.ts';
import { requireWithin, type Choices } from './choices.ts';
import { instants, provenanceNow, type Plan, type Written } from './job.ts';
import { imageOf } from './picture.ts';

const MOST = { side: 4096, seconds: 3600, rate: 120 };
/** A minute of 1080p at 30 frames a second. */
const LARGE_PIXELS = 1920 * 1080 * 30 * 60;
/** A cloud is fine grain, which a lower quality turns to mush. */
const quality = QUALITY_VERY_HIGH;

/** Each frame is a fixed number of steps after the last, however long it takes to make. */
export async function planVideo({ scene, stem, number }: Choices): Promise<Plan> {
  const width = requireWithin('Width', number('width'), 16, MOST.side, true);
  const height = requireWithin('Height', number('height'), 16, MOST.side, true);
  if (width % 2 || height % 2)
    throw new InputError(`size: found ${width} × ${height}; allowed in a video: even numbers`);
  const rate = requireWithin('Frames a second', number('rate'), 1, MOST.rate, true);
  const frames = Math.max(1, Math.round(rate * requireWithin('Length', number('length'), 0, MOST.seconds)));
  const { playbackSpeed, repeatAfter } = scene.view;
  const stepsPerFrame = Math.max(1, stepsFor(playbackSpeed / rate, scene.dt));
  const codec = await getFirstEncodableVideoCodec(['avc', 'vp9', 'av1', 'vp8'], { width, height, quality });
  if (!codec) throw new Error(`This browser cannot encode a video of ${width} × ${height} pixels.`);
  const format = codec === 'avc' ? new Mp4OutputFormat() : new WebMOutputFormat();

  return {
    name: stem + format.fileExtension,
    large: frames * width * height > LARGE_PIXELS,
    async run(job): Promise<Written> {
      const { simulation } = job;
      const canvas = Object.assign(byId<HTMLCanvasElement>('files-preview'), {
        width,
        height,
        hidden: false,
      });
      // The muxer closes its stream even when cancelled, so it never gets the file's own.
      const stream = new WritableStream<StreamTargetChunk>({
        write: ({ data, position }) => job.write(data, position),
      });
      const output = new Output({ format, target: new StreamTarget(stream, { chunked: true }) });
      const source = new CanvasSource(canvas, { codec, quality });
      output.addVideoTrack(source, { frameRate: rate });
      output.setMetadataTags({ comment: escapedJson(await provenanceNow(job, { stepsPerFrame })) });
      try {
        await output.start();
        await job.film({ width, height }, async (shoot) => {
          for await (const frame of instants(job, frames, stepsPerFrame)) {
            if (repeatAfter > 0 && simulation.time >= repeatAfter) simulation.reset();
            canvas.getContext('2d', { alpha: false })!.putImageData(imageOf(await shoot()), 0, 0);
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
