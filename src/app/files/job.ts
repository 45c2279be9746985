import type { TaskOptions } from '../../core/task.ts';
import type { ExportedFile } from '../../io/export.ts';
import { provenanceOf, type Provenance } from '../../io/provenance.ts';
import { runSteps } from '../../simulation/run.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import type { ExportContext } from '../engine/engine.ts';
import type { Sink } from './sink.ts';

/** What an export works with. */
export interface Job extends ExportContext, Required<TaskOptions> {
  /** Of the file, as the user has left it. */
  name: string;
  write: Sink['write'];
  /** Lets the page answer now and then, and throws once the export has been cancelled. */
  breathe: () => Promise<void>;
}

export interface Written {
  /** What the file holds, in words. */
  summary: string;
  sidecars?: ExportedFile[];
}

/** An export whose choices have been checked. */
export interface Plan {
  name: string;
  /** It may not fit in memory. */
  large: boolean;
  run(job: Job): Promise<Written>;
}

export async function writeAll({ write }: Job, chunks: ExportedFile['chunks']): Promise<void> {
  for await (const chunk of chunks) await write(chunk);
}

export function provenanceNow(
  { simulation, backend }: ExportContext,
  details: object = {},
): Promise<Provenance> {
  const { scene, steps, time } = simulation;
  return provenanceOf({ backend: backend.kind, adapter: backend.adapter }, scene, {
    steps,
    time,
    ...details,
  });
}

export function describeInstant({ time, steps }: Simulation): string {
  return `t = ${time.toFixed(3)} s (step ${steps.toLocaleString('en')})`;
}

/** Yields at the present instant, and then after each `stride` of steps: `count` times in all. */
export async function* instants(job: Job, count: number, stride: number): AsyncGenerator<number> {
  const { simulation, signal, onProgress, breathe } = job;
  for (let at = 0; at < count; at++) {
    if (at > 0)
      await (stride > simulation.efficientSteps
        ? runSteps(simulation, stride, undefined, signal)
        : simulation.step(stride));
    await breathe();
    yield at;
    onProgress((at + 1) / count);
  }
}
