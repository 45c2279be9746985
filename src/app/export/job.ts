import type { TaskOptions } from '../../core/task.ts';
import type { ExportedFile } from '../../io/export.ts';
import { provenanceOf, type Provenance } from '../../io/provenance.ts';
import { accuracyCountsOf } from '../../simulation/accuracy/diagnose.ts';
import { runSteps } from '../../simulation/run.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import type { ExportContext } from './context.ts';
import type { Sink } from './sink.ts';

/** Everything that a running export uses: the simulation, the output file, progress and cancellation. */
export interface ExportJob extends ExportContext, Required<TaskOptions> {
  /** The file's name, which the user may have changed in the save dialog. */
  name: string;
  write: Sink['write'];
  /** Yields to the event loop if it has been blocked for long, and throws if the export has been cancelled. */
  yieldToUi: () => Promise<void>;
}

export interface ExportResult {
  /** A description of the file's contents, for the user. */
  summary: string;
  sidecars?: ExportedFile[];
}

/** An export whose options have been validated, ready to run. */
export interface ExportPlan {
  name: string;
  /** The file may not fit in memory, and should be streamed to disk. */
  large: boolean;
  /** The export takes steps, so it gets a copy of the user's run. */
  takesSteps?: true;
  run(job: ExportJob): Promise<ExportResult>;
}

export async function writeAll({ write }: ExportJob, chunks: ExportedFile['chunks']): Promise<void> {
  for await (const chunk of chunks) await write(chunk);
}

export async function currentProvenance(
  { simulation, backend }: ExportContext,
  details: object = {},
): Promise<Provenance> {
  const { scene, steps, time } = simulation;
  return provenanceOf({ backend: backend.kind, adapter: backend.adapter }, scene, {
    steps,
    time,
    ...(await accuracyCountsOf(simulation)),
    ...details,
  });
}

export function describeTime({ time, steps }: Simulation): string {
  return `t = ${time.toFixed(3)} s (step ${steps.toLocaleString('en')})`;
}

/** Yields `count` times: first at the current state, and then after every `stride` steps. */
export async function* stepThrough(job: ExportJob, count: number, stride: number): AsyncGenerator<number> {
  const { simulation, signal, onProgress, yieldToUi } = job;
  for (let index = 0; index < count; index++) {
    if (index > 0)
      await (stride > simulation.efficientSteps
        ? runSteps(simulation, stride, undefined, signal)
        : simulation.step(stride));
    await yieldToUi();
    yield index;
    onProgress((index + 1) / count);
  }
}
