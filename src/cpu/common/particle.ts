import { FLYING, INVALID, PARKING_DISTANCE } from '../../simulation/fates.ts';
import type { Accumulated } from './accumulator.ts';
import type { RandomKey } from './random.ts';
import { Vec3 } from './vector.ts';

/** A landing, an escape or a divergence, with the particle's state at that instant. */
export interface FateEvent {
  fate: number;
  /** The fraction of the step that had passed, from 0 to 1. */
  fraction: number;
  position: Vec3;
  velocity: Vec3;
  /** The scene's event that the fate is due to, counted from 1. */
  event?: number;
}

/** A collider's tangent plane, by which the coming displacement along `normal` is at least `least`, in m. */
export interface Obstacle {
  normal: Vec3;
  least: number;
}

export class Particle implements RandomKey {
  readonly seed: number;
  readonly bodyIndex: number;
  readonly index: number;
  life = 0;
  /** An offset in m that is added to the start of every life, to measure the sensitivity to it. */
  perturbation: Vec3 | undefined;

  readonly position = new Vec3();
  /** The last step's move, in m. */
  readonly displacement = new Vec3();
  /** Where the particle's tether is tied, if its body may have one. */
  anchor: Vec3 | undefined;
  /** The optional columns that change at every step, if the particle's body has any. */
  accumulated: Accumulated | undefined;
  /** The loads of its contacts with other particles, by their index, as in the column `contactLoads`. */
  contactLoads: Map<number, Vec3> | undefined;
  /** The particle has a link, and steps with its island. */
  linked = false;
  /** A bit for each broken link that this particle keeps. */
  brokenLinks = 0;
  /** The particle is an emitter's. It has a new record for each life, and is born again even after it has stopped. */
  emitted = false;
  /** An emitter's particle awaits the birth of the life `life`. Meanwhile it passes for one that has diverged. */
  absent = false;
  /** The particle is pinned or grabbed. */
  held = false;
  /** Where a held, linked particle is heading, and the step count at which it arrives. */
  goal: { position: Vec3; arrival: number } | undefined;
  /** A collider corrected the last step. */
  inContact = false;
  /** The constraint solver has corrected a step. For the direct solver, only steps of the present dt count. */
  solved = false;
  /** With the direct solver: the displacement before the step under way, and what the coming step adds to it, in m. */
  lastDisplacement: Vec3 | undefined;
  kick: Vec3 | undefined;
  /** With the direct solver: the collider in the way of the step under way, and whether that step proved too long. */
  obstacle: Obstacle | undefined;
  nextStepTooLong = false;
  /** The step count and the velocity at which the particle stopped, once it takes no more steps. */
  stop: { step: number; velocity: Vec3 } | undefined;

  /** The flags of simulation/accuracy/limits.ts. Only a checkpoint from the GPU brings the second. */
  stepTooLong = false;
  roundingLoss = false;

  fate: number = FLYING;
  fateTime = NaN;
  /** The scene's event that was the fate, counted from 1, or 0. */
  event = 0;
  maxDistance = 0;
  turns = 0;

  constructor(seed: number, bodyIndex: number, index: number) {
    this.seed = seed;
    this.bodyIndex = bodyIndex;
    this.index = index;
  }

  /** True where the forces are not the whole acceleration, so that the velocity comes from displacements alone. */
  get constrained(): boolean {
    return this.inContact || this.solved || this.held;
  }

  /** True where the velocity is the mean of the last displacement and the coming one, over dt. */
  get hasCentralVelocity(): boolean {
    return this.kick !== undefined && this.solved && !this.inContact && !this.held;
  }

  /** True once leaving the finite range has stopped the particle. */
  get diverged(): boolean {
    return this.stop !== undefined && !this.held && this.fate === INVALID;
  }

  makeAbsent(nextLife: number): void {
    this.park(0);
    Object.assign(this, { absent: true, life: nextLife, inContact: false });
    Object.assign(this, { fate: INVALID, fateTime: 0, event: 0, maxDistance: 0, turns: 0 });
  }

  /** Stops a linked particle that has left the finite range. */
  park(step: number): void {
    this.position.set(PARKING_DISTANCE, 0, 0);
    this.displacement.set(0, 0, 0);
    this.lastDisplacement?.set(0, 0, 0);
    this.held = false;
    this.stop = { step, velocity: new Vec3(NaN, NaN, NaN) };
  }
}
