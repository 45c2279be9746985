// The tangent map, in the layout that shaders/accumulators/tangent.wgsl describes.
import { mat3d } from 'wgpu-matrix';
import type { Accumulated, StepSample } from '../common/accumulator.ts';
import { Vec3 } from '../common/vector.ts';
import { velocityFrom } from '../common/verlet.ts';
import { accelerationAt, applied, crossingOf, slopesOf, type Slopes } from '../lyapunov/linearisation.ts';

export const [TOUCHED, LOST] = [-1, -2];

export function restart({ tangent }: Accumulated): void {
  for (let column = 0; column < 6; column++) tangent[7 * column] = 1;
}

/** Their columns are four numbers apart. */
const [matrix, inverse] = [mat3d.create(), mat3d.create()];

/** The inverse of 1 − lead × slopes. */
function implicitFactor(slopes: Slopes, lead: number): Slopes {
  for (const [column, { x, y, z }] of slopes.entries()) {
    matrix[4 * column] = Number(column === 0) - lead * x;
    matrix[4 * column + 1] = Number(column === 1) - lead * y;
    matrix[4 * column + 2] = Number(column === 2) - lead * z;
  }
  mat3d.inverse(matrix, inverse);
  return [0, 4, 8].map((at) => new Vec3(inverse[at], inverse[at + 1], inverse[at + 2]));
}

export function update({ tangent, tangentScale }: Accumulated, step: StepSample): void {
  const { forces: start, shift, properties, dt, time } = step;
  const [lag, doublings, began] = tangentScale as [number, number, number];
  tangentScale[0] = lag < 0 ? LOST : step.touchesCollider ? TOUCHED : dt / 2;
  if (lag < 0) return;

  const { forces, restraints } = properties;
  forces.time = time;
  const [{ position }, velocity] = [start, velocityFrom(step.lastDisplacement, start, dt, new Vec3())];
  const acceleration = accelerationAt(properties, position, velocity);
  const speed = velocity.length() + acceleration.length() * dt;
  const byPosition = slopesOf(
    (point) => accelerationAt(properties, point, velocity),
    position,
    position.length() + speed * dt,
  );
  const byVelocity = slopesOf((point) => accelerationAt(properties, position, point), velocity, speed);
  const implicit = implicitFactor(byVelocity, lag);

  const end = new Vec3().copy(position).add(shift);
  // A flight that stops as it lands never feels the ground.
  const stops = step.stopsAtFate && start.surface?.landing(forces.sample(end).surface!) !== undefined;
  const crossing = stops ? undefined : crossingOf(forces, position, shift, time, dt);
  forces.time = time + dt;
  const jump =
    crossing &&
    accelerationAt(properties, end, new Vec3().copy(velocity).add(acceleration, dt))
      .add(acceleration, -1)
      .add(applied(byPosition, shift), -1)
      .add(applied(byVelocity, acceleration), -dt);

  for (let column = 0; column < 6; column++) {
    const offset = new Vec3().load(tangent, 2 * column);
    const drift = new Vec3().load(tangent, 2 * column + 1).scale(1 - restraints.stepDamping);
    const pull = applied(implicit, applied(byPosition, offset).add(applied(byVelocity, drift)));
    drift.add(pull, lag + dt / 2).scale(1 - restraints.holdBack);
    offset.add(drift, (crossing?.fraction ?? 0) * dt);
    if (jump) drift.add(jump, crossing.lead.dot(offset) * dt);
    offset.add(drift, (1 - (crossing?.fraction ?? 0)) * dt).store(tangent, 2 * column);
    drift.store(tangent, 2 * column + 1);
  }

  const power = Math.round(Math.log2(Math.hypot(...tangent)));
  if (power !== 0) for (const at of tangent.keys()) tangent[at]! /= 2 ** power;
  tangentScale.splice(1, 3, doublings + power, lag === 0 ? time : began, time + dt);
}
