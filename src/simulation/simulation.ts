import type { Vector } from '../scene/fields.ts';
import type { Scene } from '../scene/schema.ts';
import type { Moment } from './clock.ts';
import type { Flyer } from './flights.ts';
import type { Snapshot } from './snapshot.ts';
import type { State } from './state.ts';

/** A fate's code is its index here, on both backends. */
export const FATES = ['flying', 'landed', 'escaped', 'invalid'] as const;
export type Fate = (typeof FATES)[number];
export const [FLYING, LANDED, ESCAPED, INVALID] = [0, 1, 2, 3] as const;

/** A particle further out than this, in m, is `invalid`. Its square still fits an f32 with room to spare. */
export const FINITE_RANGE = 1e15;

/** Where a linked particle is kept once it is `invalid`, along X in m. Its links drag the rest of its piece out too. */
export const PARKING_DISTANCE = 1e18;

export interface IdRange {
  firstId: number;
  count: number;
}

export interface Census {
  /** The fates of first lives. */
  fates: Record<Fate, number>;
  /** Particles that have not stopped. */
  moving: number;
  /** Steps really taken, summed over particles: one that has stopped takes no more. */
  particleSteps: number;
}

export interface Simulation {
  readonly scene: Scene;
  readonly count: number;
  /** Steps since the start. */
  readonly steps: number;
  /** Simulated time in s. */
  readonly time: number;
  readonly clock: Readonly<Moment>;
  /** Grows whenever the particles change, so that a picture or a copy of them knows when it is stale. */
  readonly revision: number;
  /** The runs of ids that are stored together, in order. */
  readonly partitions: readonly IdRange[];
  /** Calls of fewer steps than this spend much of their time on loading and storing. */
  readonly efficientSteps: number;
  /** Takes this many steps. The result does not depend on how steps are divided among calls. */
  step(steps: number): Promise<void>;
  /** Changes the scene's numbers from the next step on, keeping positions, velocities and the clock. */
  update(scene: Scene): void;
  /** Starts again from step 0 with the current numbers, with pins and anchors where the scene has them. */
  reset(): void;
  /**
   * Takes a particle to a place and keeps it there until it is released. A linked one glides there in `seconds`,
   * or in the next step, and pulls its links along; a free one is there at once. One that has stopped stays put.
   */
  hold(id: number, position: Vector, seconds?: number): void;
  /** Lets a held particle go, at rest unless given a velocity. A pin stays pinned. */
  release(id: number, velocity?: Vector): void;
  /** Moves a pin, as `hold` does, or the anchor of a tethered particle at once. */
  moveAnchor(id: number, position: Vector, seconds?: number): void;
  census(): Promise<Census>;
  /** The state of a run of particles; all of them by default. */
  read(range?: IdRange): Promise<Snapshot>;
  /** Fills a state that is still zero. */
  save(state: State): Promise<void>;
  /** Takes a simulation that has just been created to a saved moment. The states cover every particle. */
  restore(moment: Moment, states: AsyncIterable<State>): Promise<void>;
  dispose(): void;
}

export interface SimulationOptions {
  /** Splits the storage sooner than the device's limits would. The results stay the same. */
  maxPartitionSize?: number;
}

export interface Backend {
  readonly kind: 'gpu' | 'cpu';
  /** The name of the hardware or software that computes. */
  readonly adapter: string;
  /** True if a real GPU computes. */
  readonly hardware: boolean;
  create(scene: Scene, options?: SimulationOptions): Promise<Simulation>;
  /** Loaded on demand, since the page's first frame needs none of it. */
  flyer(): Promise<Flyer>;
}

export function requireRange({ firstId, count }: IdRange, total: number): void {
  if ([firstId, count].every((value) => Number.isInteger(value) && value >= 0) && firstId + count <= total)
    return;
  throw new RangeError(`Cannot reach ${count} particles from id ${firstId}: the simulation has ${total}.`);
}

/** Cuts a range into consecutive pieces of at most `size`. */
export function* pieces({ firstId, count }: IdRange, size: number): Generator<IdRange> {
  for (let done = 0; done < count; done += size) {
    yield { firstId: firstId + done, count: Math.min(size, count - done) };
  }
}
