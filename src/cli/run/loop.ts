import { setImmediate } from 'node:timers/promises';
import { chunks, type IdRange } from '../../core/ranges.ts';
import { checkpointChunks } from '../../io/checkpoint.ts';
import { exportFiles } from '../../io/export.ts';
import { withFinalCounts } from '../../io/final-counts.ts';
import { trajectoryTable, type TrajectorySample } from '../../io/write/trajectories.ts';
import { steppedBy } from '../../lab/section/recorder.ts';
import { trailSteps } from '../../render/gpu/picture.ts';
import type { Size } from '../../render/sizes.ts';
import type { Backend } from '../../simulation/backend.ts';
import { runSteps } from '../../simulation/run.ts';
import type { SectionRecorder } from '../../simulation/section.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import { writeFileAtomically, writeFilesAtomically } from '../support/output-file.ts';
import { printStderr } from '../support/output.ts';
import type { FileOptions } from './file-options.ts';
import type { RunFiles } from './files.ts';
import { picturePng } from './picture.ts';
import type { RunPlan } from './plan.ts';
import type { StrainMonitor } from './strain-monitor.ts';
import type { VideoPlan } from './video.ts';

const ROWS_PER_SAMPLE = 65_536;
/** A .pvd is rewritten this often, so that it can be opened during the run. */
const SERIES_EVERY_MS = 2000;

export interface RunContext extends RunPlan, FileOptions {
  backend: Backend;
  simulation: Simulation;
  files: RunFiles;
  strain: StrainMonitor;
  /** With `--section`, what takes the steps. */
  recorder: SectionRecorder | undefined;
  /** The picture's size, if an `--out` is a PNG. */
  size: Size | undefined;
  video?: VideoPlan & { addFrame: () => Promise<void> };
  tracked: IdRange[];
  trackEvery: number;
  /** Aborted by Ctrl-C. It is set only if a checkpoint or a .pvd must be written before exiting. */
  signal: AbortSignal | undefined;
  onProgress: (fraction: number, note?: string) => void;
}

/** Takes the run's steps, and writes each file when its time comes. Returns the seconds spent on stepping. */
export async function runAndWrite(context: RunContext): Promise<number> {
  const {
    simulation,
    backend,
    files,
    strain,
    recorder,
    firstStep,
    lastStep,
    size,
    tracked,
    trackOut,
    every,
    checkpoint,
    signal,
    video,
  } = context;
  /** The next multiple of `every` from `step` on, or else the last step. */
  const nextStop = (step: number, every?: number): number =>
    every === undefined ? lastStep : Math.min(lastStep, every * Math.ceil(step / every));
  const nextFrame = (step: number): number =>
    video ? firstStep + video.stepsPerFrame * Math.ceil((step - firstStep) / video.stepsPerFrame) : Infinity;
  const trackEvery = trackOut === undefined ? undefined : context.trackEvery;
  const report = (note?: string): void => {
    signal?.throwIfAborted();
    context.onProgress((simulation.steps - firstStep) / Math.max(1, lastStep - firstStep), note);
  };
  const stepper = recorder ? steppedBy(recorder, simulation) : simulation;
  let seconds = 0;
  let seriesWrittenAt = performance.now();
  let savedStep: number | undefined;

  async function saveCheckpoint(): Promise<void> {
    if (checkpoint === undefined || savedStep === simulation.steps) return;
    await writeFileAtomically(checkpoint, checkpointChunks(simulation, backend));
    savedStep = simulation.steps;
  }

  async function takeSteps(steps: number): Promise<void> {
    const startTime = performance.now();
    // `runSteps` waits for a timer between its slices, which would dominate the time of a few steps.
    if (steps > simulation.efficientSteps) await runSteps(stepper, steps, () => report());
    else await stepper.step(steps).then(() => setImmediate());
    seconds += (performance.now() - startTime) / 1000;
    report();
    await strain.measureIfDue(simulation);
  }

  async function stepTo(stop: number, withPicture: boolean): Promise<Uint8Array<ArrayBuffer> | undefined> {
    const stepsWithTrails =
      withPicture && !recorder ? Math.min(stop - simulation.steps, trailSteps(simulation.scene)) : 0;
    const trailsStart = stop - stepsWithTrails;
    do await takeSteps(Math.min(trailsStart, strain.nextStep) - simulation.steps);
    while (simulation.steps < trailsStart);
    if (!withPicture) return undefined;
    const drawStartTime = performance.now();
    const png = await picturePng(backend, simulation, size!, { steps: stepsWithTrails, signal });
    if (stepsWithTrails > 0) seconds += (performance.now() - drawStartTime) / 1000;
    await strain.measureIfDue(simulation);
    return png;
  }

  /** Steps to each point at which something is due, writes any snapshot, and yields the tracked particles. */
  async function* runAndSample(): AsyncGenerator<TrajectorySample> {
    for (let step = firstStep; step <= lastStep; step = simulation.steps + 1) {
      const stop = Math.min(nextStop(step, every), nextStop(step, trackEvery), nextFrame(step));
      const isSnapshot = stop === nextStop(step, every);
      const png = await stepTo(stop, isSnapshot && size !== undefined);
      if (stop === nextFrame(step)) await video!.addFrame();
      if (stop === lastStep) await saveCheckpoint();
      if (isSnapshot)
        await files.writeState(simulation, png, (fraction, note) => {
          signal?.throwIfAborted();
          if (every === undefined) context.onProgress(fraction, note);
        });
      if (isSnapshot && performance.now() - seriesWrittenAt > SERIES_EVERY_MS) {
        await files.writeSeries();
        seriesWrittenAt = performance.now();
      }
      if (stop !== nextStop(step, trackEvery)) continue;
      const ranges = tracked.flatMap((range) => [...chunks(range, ROWS_PER_SAMPLE)]);
      for (const range of ranges)
        yield { steps: stop, time: simulation.time, block: await simulation.read(range) };
    }
  }

  try {
    await files.writeStrip();
    // The trajectory writer drives the run by pulling samples. With nothing tracked, one `next` runs to the end.
    if (trackOut === undefined) await runAndSample().next();
    else {
      const samples =
        1 + Math.ceil(lastStep / context.trackEvery) - Math.ceil(firstStep / context.trackEvery);
      const rows = samples * tracked.reduce((sum, { count }) => sum + count, 0);
      const provenance = files.provenance({ steps: lastStep, trackEvery });
      const table = withFinalCounts(
        trajectoryTable(simulation.scene, rows, runAndSample()),
        provenance,
        simulation,
      );
      await writeFilesAtomically(exportFiles(trackOut, table, provenance));
    }
  } catch (error) {
    if (!signal?.aborted || checkpoint === undefined) throw error;
    printStderr(`\nSaving step ${simulation.steps}. Press Ctrl-C again to quit without saving.`);
    await saveCheckpoint();
    for (const path of [trackOut ?? [], context.sectionOut ?? [], video?.name ?? []].flat())
      printStderr(`warning: ${path} was not written.`);
    printStderr(`Saved. Continue with --resume ${checkpoint}`);
    // Ctrl-C also reaches ffmpeg, whose failure may be the error here.
    throw signal.reason;
  } finally {
    await files.writeSeries();
  }
  return seconds;
}
