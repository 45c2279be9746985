import type { IdRange } from '../core/ranges.ts';
import type { Vector } from '../scene/fields.ts';
import type { Scene } from '../scene/schema.ts';
import type { ClockState } from './clock.ts';
import type { FateCounts } from './fates.ts';
import type { SavedState } from './saved-state.ts';
import type { Snapshot } from './snapshot.ts';

export interface Simulation {
  readonly scene: Scene;
  readonly count: number;
  /** Steps since the start. */
  readonly steps: number;
  /** Simulated time in s. */
  readonly time: number;
  readonly clock: Readonly<ClockState>;
  /** A count that grows whenever the particles change, so that a picture or a copy of them knows when it is stale. */
  readonly revision: number;
  /** The ranges of ids that are stored together, in order. */
  readonly partitions: readonly IdRange[];
  /** Calls of `step` with fewer steps than this spend much of their time on loading and storing. */
  readonly efficientSteps: number;
  /** Takes this many steps. The result does not depend on how steps are divided among calls. */
  step(steps: number): Promise<void>;
  /** Changes the scene's numbers from the next step on, keeping positions, velocities and the clock. */
  update(scene: Scene): void;
  /** Starts again from step 0 with the current numbers, with pins and anchors where the scene has them. */
  reset(): void;
  /**
   * Takes a particle to a place and keeps it there until it is released. A linked one glides there in `seconds`,
   * or in the next step, and pulls its links along; a free one is there at once. One that has landed or escaped
   * keeps its fate and its record. One that is `invalid` has no position, and stays as it is.
   */
  hold(id: number, position: Vector, seconds?: number): void;
  /**
   * Lets a particle go that is held, or that a landing or an escape has stopped, at rest unless given a velocity. The
   * latter then moves on as under `fates.after` = `continue`. A pin stays pinned, and returns to its body's `motion`.
   */
  release(id: number, velocity?: Vector): void;
  /** Moves a pin, as `hold` does, or the anchor of a tethered particle at once. */
  moveAnchor(id: number, position: Vector, seconds?: number): void;
  countFates(): Promise<FateCounts>;
  /** A snapshot of a range of particles; all of them by default. */
  read(range?: IdRange): Promise<Snapshot>;
  /** Copies the particles of the state's range into its columns, which must be zero. */
  save(state: SavedState): Promise<void>;
  /** Overwrites a new simulation with a saved clock and states, which must cover every particle. */
  restore(clock: ClockState, states: AsyncIterable<SavedState>): Promise<void>;
  dispose(): void;
}
