import type { TaskOptions } from '../core/task.ts';
import type { Vector } from '../scene/fields.ts';
import type { Scene } from '../scene/schema.ts';
import type { EnsembleStatistics, Outcomes } from './statistics.ts';

/** A run of the particles of one body without links. */
export interface Launches {
  bodyIndex: number;
  firstIndex: number;
  count: number;
}

/** Scenes of one particle each, which differ only in their numbers. A cell is row × columns + column. */
export interface SceneGrid {
  columns: number;
  rows: number;
  sceneAt(column: number, row: number): Scene;
}

/** How near a flight came to a target, in m, and when, in s. */
export interface ClosestApproach {
  miss: number;
  time: number;
}

/**
 * Flies first lives to their fate, or for the scene's duration, whatever `fates.after` says. Memory does not grow
 * with the number of flights, one that has ended costs no more time, and none depends on what it is flown with.
 */
export interface EnsembleRunner {
  /** How many jobs of this many flights to run side by side, so that one's waits are another's turn. */
  concurrency?(flights: number): number;
  statistics(scene: Scene, launches: Launches, watch: TaskOptions): Promise<EnsembleStatistics>;
  outcomes(grid: SceneGrid, cells: Uint32Array, watch: TaskOptions): Promise<Outcomes>;
  /** For every cell of a grid that fits one batch, and in which no number depends on both the column and the row. */
  closestApproaches(grid: SceneGrid, target: Vector, watch: TaskOptions): Promise<ClosestApproach[]>;
}

export function stoppingAtFate(scene: Scene): Scene {
  return { ...scene, fates: { ...scene.fates!, after: 'stop' } };
}

export function emptyOutcomes(count: number): Outcomes {
  const reals = (): Float32Array<ArrayBuffer> => new Float32Array(count);
  return { fate: new Uint8Array(count), fateTime: reals(), maxDistance: reals(), turns: reals() };
}

export const OUTCOME_COLUMNS = ['fate', 'fateTime', 'maxDistance', 'turns'] as const;

/** Copies each row of `part` to the row of `whole` that `rowOf` gives. */
export function scatter(part: Outcomes, whole: Outcomes, rowOf: (row: number) => number): void {
  for (const column of OUTCOME_COLUMNS) {
    const [from, to] = [part[column], whole[column]];
    for (let row = 0; row < from.length; row++) to[rowOf(row)] = from[row]!;
  }
}
