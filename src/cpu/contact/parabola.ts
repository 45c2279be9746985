import type { Vec3 } from '../common/vector.ts';

/** A path whose times are in steps, so that the velocity is in m per step and the acceleration in m per step². */
export interface Parabola {
  start: Vec3;
  velocity: Vec3;
  acceleration: Vec3;
}

/** The time at which a positive gap first closes at this rate and acceleration, or Infinity. */
export function timeToClose(gap: number, rate: number, acceleration: number): number {
  const discriminant = rate * rate - 2 * acceleration * gap;
  if (!(discriminant >= 0)) return Infinity;
  // Each form of the root is used where it does not cancel.
  if (rate < 0) return (2 * gap) / (Math.sqrt(discriminant) - rate);
  return acceleration < 0 ? (Math.sqrt(discriminant) + rate) / -acceleration : Infinity;
}

export function pointOn({ start, velocity, acceleration }: Parabola, time: number, point: Vec3): Vec3 {
  return point
    .copy(start)
    .add(velocity, time)
    .add(acceleration, (time * time) / 2);
}
