import type { Vec3 } from '../vector.ts';

export interface Start {
  position: Vec3;
  velocity: Vec3;
}
