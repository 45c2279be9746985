// What `--out NAME.mp4` asks for.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InvalidArgumentError } from 'commander';
import { InputError } from '../../core/errors.ts';
import type { GpuBackend } from '../../gpu/backend.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { escapedJson, type Provenance } from '../../io/provenance.ts';
import { encodeVideo, findEncoder, metadataText, type VideoFormat } from '../../node/ffmpeg.ts';
import { renderSequence } from '../../render/gpu/sequence.ts';
import type { Size } from '../../render/sizes.ts';
import { requireVideoSize, stepsPerVideoFrame, VIDEO_LIMITS } from '../../render/video-frames.ts';
import type { Backend } from '../../simulation/backend.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import { replaceAtomically, writeTemporary } from '../support/output-file.ts';
import { printStderr } from '../support/output.ts';
import type { RunPlan } from './plan.ts';

export const DEFAULT_FRAME_RATE = 30;
/** A video that plays this much faster or slower than `view.playbackSpeed` gets a warning. */
const SPEED_TOLERANCE = 0.1;

export interface VideoPlan extends VideoFormat {
  name: string;
  /** A frame is drawn at the run's first step, and after every so many. */
  stepsPerFrame: number;
}

export function parseFrameRate(text: string): number {
  if (Number(text) >= 1 && Number(text) <= VIDEO_LIMITS.rate) return Number(text);
  throw new InvalidArgumentError(`Allowed: a number from 1 to ${VIDEO_LIMITS.rate}.`);
}

/** Throws, before the run starts, if the video cannot be made. */
export function planVideo(
  name: string,
  size: Size,
  { fps: rate = DEFAULT_FRAME_RATE, every }: { fps?: number; every?: number },
  { scene, firstStep, lastStep }: RunPlan,
): VideoPlan {
  requireVideoSize(size);
  const stepsPerFrame = every ?? stepsPerVideoFrame(scene, rate);
  const seconds = (lastStep - firstStep) / stepsPerFrame / rate;
  if (seconds > VIDEO_LIMITS.seconds)
    throw new InputError(
      `--out: found a video of ${Math.ceil(seconds)} s; allowed: at most ${VIDEO_LIMITS.seconds}. Shorten --time, or raise view.playbackSpeed.`,
    );
  const encoder = findEncoder();
  const [speed, wanted] = [stepsPerFrame * scene.dt * rate, scene.view.playbackSpeed];
  if (every === undefined && Math.abs(speed / wanted - 1) > SPEED_TOLERANCE)
    printStderr(
      `warning: ${name} plays at ${Number(speed.toPrecision(3))}× real time and not at view.playbackSpeed, ${wanted}, since a frame takes whole steps. A shorter dt or a lower --fps comes closer.`,
    );
  return { name, ...size, rate, encoder, stepsPerFrame };
}

/** Gives `record` a function that adds the simulation's present state as a frame. The backend must be the GPU. */
export async function recordVideo<Result>(
  video: VideoPlan,
  { backend, simulation, provenance }: { backend: Backend; simulation: Simulation; provenance: Provenance },
  record: (addFrame: () => Promise<void>) => Promise<Result>,
): Promise<Result> {
  const { name, width, height } = video;
  const folder = mkdtempSync(join(tmpdir(), 'halftwist-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const metadataPath = join(folder, 'metadata.txt');
  writeFileSync(metadataPath, metadataText(escapedJson(provenance)));
  return replaceAtomically([name], async ([path]) => {
    // The empty file carries the permissions of the one that it will replace.
    await writeTemporary(path!, { name, chunks: [] });
    return encodeVideo({ path: path!, metadataPath }, video, (addFrame) =>
      renderSequence(
        (backend as GpuBackend).gpu,
        simulation as GpuSimulation,
        { width, height },
        (renderFrame) => record(async () => addFrame((await renderFrame()).data)),
      ),
    );
  });
}
