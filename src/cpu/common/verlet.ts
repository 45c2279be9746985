import type { ForceSample } from './force.ts';
import type { Vec3 } from './vector.ts';

/** The Verlet step, in place: d ← ((1 − c dt/2) d + f dt²) / (1 + c dt/2). */
export function advanceDisplacement(
  displacement: Vec3,
  { acceleration, dragRate }: ForceSample,
  dt: number,
): Vec3 {
  const halfDrag = (dragRate * dt) / 2;
  return displacement
    .scale(1 - halfDrag)
    .add(acceleration, dt * dt)
    .scale(1 / (1 + halfDrag));
}

/** Solves v = d/dt + (f − c v) dt/2 into `velocity`. */
export function velocityFrom(
  displacement: Vec3,
  { acceleration, dragRate }: ForceSample,
  dt: number,
  velocity: Vec3,
): Vec3 {
  return velocity
    .copy(displacement)
    .scale(1 / dt)
    .add(acceleration, dt / 2)
    .scale(1 / (1 + (dragRate * dt) / 2));
}

/** The second-order start, d = v dt − (f − c v) dt²/2, into `displacement`. */
export function displacementFrom(
  velocity: Vec3,
  { acceleration, dragRate }: ForceSample,
  dt: number,
  displacement: Vec3,
): Vec3 {
  return displacement
    .copy(velocity)
    .scale(dt + (dragRate * dt * dt) / 2)
    .add(acceleration, (-dt * dt) / 2);
}
