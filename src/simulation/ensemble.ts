import type { TaskOptions } from '../core/task.ts';
import type { Vector } from '../scene/fields.ts';
import type { Observables } from '../scene/formula/observable.ts';
import type { Scene } from '../scene/schema.ts';
import type { Histogram } from './histogram.ts';
import type { Outcomes } from './outcomes.ts';
import type { CrossingListener, SectionRecorder } from './section.ts';
import type { Simulation } from './simulation.ts';
import type { Snapshot } from './snapshot.ts';
import type { EnsembleStatistics } from './statistics.ts';

/** Consecutive particles of one body without links. */
export interface Launches {
  bodyIndex: number;
  firstIndex: number;
  count: number;
  /** If given, the sample with this stride is also run from perturbed starts (see perturbation.ts). */
  sampleStride?: number | undefined;
}

/** A grid of one-particle scenes that differ only in their numbers. A cell's index is row × columns + column. */
export interface SceneGrid {
  columns: number;
  rows: number;
  sceneAt(column: number, row: number): Scene;
}

export interface ClosestApproach {
  /** The least distance from the target, in m. */
  miss: number;
  /** The time of that approach, in s. */
  time: number;
}

/**
 * Runs an ensemble of independent flights. A flight is a free particle's first life, up to its fate or the scene's
 * duration, whatever `fates.after` says. Memory does not grow with the number of flights, a flight that has ended
 * costs no more time, and no flight's result depends on the others.
 */
export interface EnsembleRunner {
  /** How many tasks of this many flights to run at once, so that one can compute while another waits for a result. */
  concurrency?(flights: number): number;
  statistics(scene: Scene, launches: Launches, options: TaskOptions): Promise<EnsembleStatistics>;
  /** The outcome of each of the given cells, in their order. */
  outcomes(grid: SceneGrid, cells: Uint32Array, options: TaskOptions): Promise<Outcomes>;
  /** For every cell. The grid must fit one batch, and none of its numbers may depend on both the column and the row. */
  closestApproaches(grid: SceneGrid, target: Vector, options: TaskOptions): Promise<ClosestApproach[]>;
  /** The state in which each flight ends. A velocity is right only after a fate, or with adaptive steps. They must fit one batch. */
  finalStates(scene: Scene, launches: Launches): Promise<Snapshot>;
  /** Where the adaptive flight of a scene's one particle is after each of these rising multiples of dt. */
  positionsAt(scene: Scene, steps: readonly number[]): Promise<Vector[]>;
  /** The sizes of the `energyError` of the particles that are flying, in a simulation of this backend that records them. */
  energyErrors(simulation: Simulation): Promise<Histogram | undefined>;
  /** A faster recorder than one that reads every step, for a simulation of this backend without links. */
  sectionRecorder?(
    simulation: Simulation,
    formula: Observables,
    listener: CrossingListener,
  ): Promise<SectionRecorder>;
}

export function stoppingAtFate(scene: Scene): Scene {
  return { ...scene, fates: { ...scene.fates!, after: 'stop' } };
}
