import { FLYING } from '../simulation/simulation.ts';
import type { LifeKey } from './random.ts';
import { Vec3 } from './vector.ts';

export class Particle implements LifeKey {
  readonly seed: number;
  readonly bodyIndex: number;
  readonly index: number;
  life = 0;
  /** Added to the start of every life, in m, to see how much that matters. */
  nudge: Vec3 | undefined;

  readonly position = new Vec3();
  readonly displacement = new Vec3();
  /** A collider corrected the last step. */
  inContact = false;
  /** Set once the particle takes no more steps. */
  stop: { step: number; velocity: Vec3 } | undefined;

  fate: number = FLYING;
  fateTime = NaN;
  maxDistance = 0;
  /** rad */
  sweptAzimuth = 0;

  constructor(seed: number, bodyIndex: number, index: number) {
    this.seed = seed;
    this.bodyIndex = bodyIndex;
    this.index = index;
  }
}
