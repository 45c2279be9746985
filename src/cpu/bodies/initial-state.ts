import type { Vec3 } from '../common/vector.ts';

export interface InitialState {
  position: Vec3;
  velocity: Vec3;
}
