// Encodes raw frames as an MP4, through the user's own ffmpeg.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { InputError } from '../core/errors.ts';
import { currentSystem, ffmpegHint } from './install-hints.ts';

/** The bits for each pixel of a frame, for an encoder that has no setting for constant quality. */
const BITS_PER_PIXEL = 0.4;
/** The H.264 encoders that builds of ffmpeg have, best first. */
const ENCODERS = ['libx264', 'h264_videotoolbox', 'libopenh264'];

export interface VideoFormat {
  width: number;
  height: number;
  /** The frames a second. */
  rate: number;
  encoder: string;
}

/** The best H.264 encoder of the ffmpeg on the PATH. It throws if there is none, so call it before a long run. */
export function findEncoder(): string {
  const { stdout, error } = spawnSync('ffmpeg', ['-hide_banner', '-encoders'], { encoding: 'utf8' });
  const encoder = ENCODERS.find((name) => stdout?.includes(` ${name} `));
  if (encoder) return encoder;
  const problem = error
    ? `needs ffmpeg, which is not on the PATH. ${ffmpegHint(currentSystem())}`
    : `needs an ffmpeg that has one of the encoders ${ENCODERS.join(', ')}.`;
  throw new InputError(
    `--out: a .mp4 ${problem} Without it, --out NAME.png --every N writes the frames, and the page saves a video under Files.`,
  );
}

/** The comment as ffmpeg's metadata file. It could be too long for an argument. */
export function metadataText(comment: string): string {
  return `;FFMETADATA1\ncomment=${comment.replaceAll(/[=;#\\\n]/g, '\\$&')}\n`;
}

/** Writes the RGBA frames that `record` adds to the file at `path`. Both paths must be absolute. */
export async function encodeVideo<Result>(
  { path, metadataPath }: { path: string; metadataPath: string },
  { width, height, rate, encoder }: VideoFormat,
  record: (addFrame: (pixels: Uint8Array) => Promise<void>) => Promise<Result>,
): Promise<Result> {
  // A particle cloud is mostly fine detail, which the default quality blurs away.
  const quality =
    encoder === 'libx264'
      ? ['-crf', '16']
      : ['-b:v', String(Math.round(BITS_PER_PIXEL * width * height * rate))];
  const ffmpeg = spawn(
    'ffmpeg',
    [
      ...`-v error -y -f rawvideo -pix_fmt rgba -s ${width}x${height} -r ${rate} -i pipe:0 -f ffmetadata -i`.split(
        ' ',
      ),
      `file:${metadataPath}`,
      ...`-map_metadata 1 -vf scale=out_color_matrix=bt709,format=yuv420p -c:v ${encoder}`.split(' '),
      ...quality,
      ...'-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -movflags +faststart -f mp4'.split(
        ' ',
      ),
      `file:${path}`,
    ],
    { stdio: ['pipe', 'ignore', 'pipe'] },
  );
  const stop = (): boolean => ffmpeg.kill('SIGKILL');
  process.prependOnceListener('exit', stop);
  const ended = Promise.all([once(ffmpeg, 'close'), text(ffmpeg.stderr)]);
  const requireSuccess = async (): Promise<void> => {
    const [[status, signal], log] = await ended;
    if (status !== 0 || log)
      throw new Error(
        `ffmpeg did not finish the video: ${log.trim() || `it ended with ${signal ?? status}`}`,
      );
  };
  // A write fails only when ffmpeg has ended, and its own message then says why.
  ffmpeg.stdin.on('error', () => {});
  try {
    const result = await record(async (pixels) => {
      if (await new Promise((resolve) => ffmpeg.stdin.write(pixels, resolve))) await requireSuccess();
    });
    ffmpeg.stdin.end();
    await requireSuccess();
    return result;
  } finally {
    stop();
    process.off('exit', stop);
    await ended;
  }
}
