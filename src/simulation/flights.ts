import type { Vector } from '../scene/fields.ts';
import type { Scene } from '../scene/schema.ts';
import type { Outcomes, Tally } from './tally.ts';

/** A long job stops with the signal's reason, and reports the share of it that is done. */
export interface Watch {
  signal?: AbortSignal;
  onProgress?: (share: number) => void;
}

/** A watch over the part of a job from one share of it to another. */
export function partOf({ signal, onProgress }: Watch, from: number, to: number): Watch {
  return { signal, onProgress: (share) => onProgress?.(from + share * (to - from)) };
}

/** A run of the particles of one body without links. */
export interface Launches {
  bodyIndex: number;
  firstIndex: number;
  count: number;
}

/** Scenes of one particle each, which differ only in their numbers. A cell is row × columns + column. */
export interface Grid {
  columns: number;
  rows: number;
  sceneAt(column: number, row: number): Scene;
}

/** How near a flight came to a target, in m, and when, in s. */
export interface Approach {
  miss: number;
  time: number;
}

/**
 * Flies first lives to their fate, or for the scene's duration, whatever `fates.after` says. Memory does not grow
 * with the number of flights, one that has ended costs no more time, and none depends on what it is flown with.
 */
export interface Flyer {
  /** How many jobs of this many flights to run side by side, so that one's waits are another's turn. */
  overlap?(flights: number): number;
  tally(scene: Scene, launches: Launches, watch: Watch): Promise<Tally>;
  chart(grid: Grid, cells: Uint32Array, watch: Watch): Promise<Outcomes>;
  /** For every cell of a grid that fits one batch, and in which no number depends on both the column and the row. */
  approach(grid: Grid, target: Vector, watch: Watch): Promise<Approach[]>;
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
