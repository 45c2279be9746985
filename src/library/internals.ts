import type { FileChunk } from '../io/write/table.ts';
import type { Simulation as InternalSimulation } from '../simulation/simulation.ts';
import { refuse } from './arguments.ts';
import type { BackendHandle } from './backends.ts';
import type { Simulation } from './types.ts';
import type { WarningReporter } from './warning-reporter.ts';

/** What the library's other functions need of a public simulation. */
export interface Internals {
  readonly handle: BackendHandle;
  readonly reporter: WarningReporter;
  /** Fires `set` after a change of the scene, and `dispose` just before the simulation ends. */
  readonly events: EventTarget;
  /** The simulation behind the public one. It throws once that is disposed. */
  readonly current: () => InternalSimulation;
  /** Rejects if the GPU refuses what `submit` issues, or if the simulation is disposed meanwhile. */
  readonly runChecked: <Result>(submit: () => Promise<Result>) => Promise<Result>;
  /** Runs work during which a playing view must take no steps. */
  readonly exclusively: <Result>(work: () => Promise<Result>) => Promise<Result>;
  readonly isInUse: () => boolean;
  /** Reports the warnings that are due after some steps. */
  readonly afterSteps: () => Promise<void>;
}

export const internals = new WeakMap<Simulation, Internals>();

export function internalsOf(simulation: Simulation): Internals {
  const found =
    internals.get(simulation) ?? refuse('simulation', simulation, 'the result of createSimulation or resume');
  found.current();
  return found;
}

/** Collects a file of a simulation's present state, which must not change meanwhile. */
export function fileOf(
  { current, exclusively }: Internals,
  chunksOf: (simulation: InternalSimulation) => Promise<AsyncIterable<FileChunk>>,
): Promise<Blob> {
  const { revision } = current();
  return exclusively(async () => {
    // A blob for each chunk lets a browser move a large file out of memory.
    const parts: Blob[] = [];
    for await (const chunk of await chunksOf(current())) parts.push(new Blob([chunk]));
    if (current().revision !== revision) throw new Error('The simulation changed while it was being saved.');
    return new Blob(parts);
  });
}
