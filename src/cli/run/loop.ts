import { setImmediate } from 'node:timers/promises';
import { chunks, type IdRange } from '../../core/ranges.ts';
import { checkpointChunks } from '../../io/checkpoint.ts';
import { exportFiles } from '../../io/export.ts';
import { trajectoryTable, type TrajectorySample } from '../../io/write/trajectories.ts';
import { trailSteps } from '../../render/gpu/picture.ts';
import type { Size } from '../../render/sizes.ts';
import type { Backend } from '../../simulation/backend.ts';
import { runSteps } from '../../simulation/run.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import { writeFilesAtomically, writeFileAtomically } from '../support/output-file.ts';
import { printStderr } from '../support/output.ts';
import type { FileOptions, RunFiles } from './files.ts';
import { picturePng } from './picture.ts';
import type { RunPlan } from './plan.ts';

const ROWS_PER_SAMPLE = 65_536;
/** A series is listed anew this often, so that it can be opened while it grows. */
const SERIES_EVERY_MS = 2000;

export interface RunContext extends RunPlan, FileOptions {
  backend: Backend;
  simulation: Simulation;
  files: RunFiles;
  /** Of the picture, if one is wanted. */
  size: Size | undefined;
  tracked: IdRange[];
  trackEvery: number;
  /** Aborted by Ctrl-C, where there is something to save first. */
  signal: AbortSignal | undefined;
  onProgress: (share: number, note?: string) => void;
}

/** Takes the run's steps, and writes each file when its time comes. Returns the seconds spent on stepping. */
export async function runAndWrite(course: RunContext): Promise<number> {
  const {
    simulation,
    backend,
    files,
    firstStep,
    lastStep,
    size,
    tracked,
    trackOut,
    every,
    checkpoint,
    signal,
  } = course;
  /** The next multiple of `every` from `step` on, or else the last step. */
  const stopFrom = (step: number, every?: number): number =>
    every === undefined ? lastStep : Math.min(lastStep, every * Math.ceil(step / every));
  const trackEvery = trackOut === undefined ? undefined : course.trackEvery;
  const report = (note?: string): void => {
    signal?.throwIfAborted();
    course.onProgress((simulation.steps - firstStep) / Math.max(1, lastStep - firstStep), note);
  };
  let seconds = 0;
  let listed = performance.now();
  let savedStep: number | undefined;

  async function saveCheckpoint(): Promise<void> {
    if (checkpoint === undefined || savedStep === simulation.steps) return;
    await writeFileAtomically(checkpoint, checkpointChunks(simulation, backend));
    savedStep = simulation.steps;
  }

  async function stepTo(stop: number, withPicture: boolean): Promise<Uint8Array<ArrayBuffer> | undefined> {
    const began = performance.now();
    const trailing = withPicture ? Math.min(stop - simulation.steps, trailSteps(simulation.scene)) : 0;
    const steps = stop - simulation.steps - trailing;
    // The slices of a long run each wait for a timer, which short ones cannot afford.
    if (steps > simulation.efficientSteps) await runSteps(simulation, steps, () => report());
    else await simulation.step(steps).then(() => setImmediate());
    seconds += (performance.now() - began) / 1000;
    report();
    if (!withPicture) return undefined;
    const drawing = performance.now();
    const png = await picturePng(backend, simulation, size!, { steps: trailing, signal });
    if (trailing > 0) seconds += (performance.now() - drawing) / 1000;
    return png;
  }

  async function* stops(): AsyncGenerator<TrajectorySample> {
    for (let step = firstStep; step <= lastStep; step = simulation.steps + 1) {
      const stop = Math.min(stopFrom(step, every), stopFrom(step, trackEvery));
      const isSnapshot = stop === stopFrom(step, every);
      const png = await stepTo(stop, isSnapshot && size !== undefined);
      if (stop === lastStep) await saveCheckpoint();
      if (isSnapshot)
        await files.writeState(simulation, png, (share, note) => {
          signal?.throwIfAborted();
          if (every === undefined) course.onProgress(share, note);
        });
      if (isSnapshot && performance.now() - listed > SERIES_EVERY_MS) {
        await files.writeSeries();
        listed = performance.now();
      }
      if (stop !== stopFrom(step, trackEvery)) continue;
      const ranges = tracked.flatMap((range) => [...chunks(range, ROWS_PER_SAMPLE)]);
      for (const range of ranges)
        yield { steps: stop, time: simulation.time, block: await simulation.read(range) };
    }
  }

  try {
    await files.writeStrip();
    // Writing the trajectories draws the run on. With none, waiting for a first sample runs to the end.
    if (trackOut === undefined) await stops().next();
    else {
      const samples = 1 + Math.ceil(lastStep / course.trackEvery) - Math.ceil(firstStep / course.trackEvery);
      const rows = samples * tracked.reduce((sum, { count }) => sum + count, 0);
      const provenance = files.provenance({ steps: lastStep, trackEvery });
      await writeFilesAtomically(
        exportFiles(trackOut, trajectoryTable(simulation.scene, rows, stops()), provenance),
      );
    }
  } catch (error) {
    if (!signal?.aborted || checkpoint === undefined) throw error;
    printStderr(`\nSaving step ${simulation.steps}. Press Ctrl-C again to give up.`);
    await saveCheckpoint();
    if (trackOut !== undefined) printStderr(`warning: ${trackOut} was not written.`);
    printStderr(`Saved. Go on with --resume ${checkpoint}`);
    throw error;
  } finally {
    await files.writeSeries();
  }
  return seconds;
}
