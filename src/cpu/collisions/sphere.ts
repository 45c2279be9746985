import type { Particle } from '../common/particle.ts';
import { Vec3 } from '../common/vector.ts';

/** A colliding particle, with what one step's collisions find out about it. */
export class Sphere {
  readonly particle: Particle;
  /** Its place among the scene's colliding particles. */
  readonly index: number;
  radius = NaN;
  inverseMass = NaN;
  /** Collisions cannot move it. */
  immovable = false;
  /** Something else than the field acts on it, so a hit comes to rest if it closes by less than `restingApproach`, in m a step. */
  supported = false;
  restingApproach = 0;
  /** The indices of those that it overlaps or has a loaded contact with, in rising order. */
  contacts: number[] = [];
  /** It has too many neighbours to keep their loads, or even to collide. */
  unlisted = false;
  crowded = false;
  /** The new contact that closes fastest. */
  nominee = -1;
  /** The sums over its contacts, in m, m and m/s². */
  readonly kick = new Vec3();
  readonly shift = new Vec3();
  readonly acceleration = new Vec3();

  constructor(particle: Particle, index: number) {
    this.particle = particle;
    this.index = index;
  }
}
