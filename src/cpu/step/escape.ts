import type { ForceSample } from '../common/force.ts';
import type { Vec3 } from '../common/vector.ts';
import { zeroCrossing } from '../common/zero-crossing.ts';

/** The energy per unit mass that decides escape, in the inertial frame. */
export function energy({ potential, externalPotential, frameVelocity }: ForceSample, velocity: Vec3): number {
  const speedSquared =
    velocity.dot(velocity) + 2 * velocity.dot(frameVelocity) + frameVelocity.dot(frameVelocity);
  return speedSquared / 2 + potential + externalPotential;
}

/** The energy per unit mass that a user sees, which also has the potential of uniform gravity and of a tether. */
export function wholeEnergy(sample: ForceSample, velocity: Vec3): number {
  return energy(sample, velocity) + sample.localPotential;
}

/** A particle has escaped once all three are positive: it is beyond the radius, moving outward, and unbound. */
function escapeConditions(escapeRadius: number, sample: ForceSample, velocity: Vec3): number[] {
  return [sample.position.length() - escapeRadius, sample.position.dot(velocity), energy(sample, velocity)];
}

/** The two conditions for escape beside the distance. */
export function isLeaving(sample: ForceSample, velocity: Vec3): boolean {
  return sample.position.dot(velocity) > 0 && energy(sample, velocity) > 0;
}

/** The fraction of the step at which the last of the conditions for escape came true. */
export function escapeFraction(
  escapeRadius: number,
  start: ForceSample,
  startVelocity: Vec3,
  end: ForceSample,
  endVelocity: Vec3,
): number {
  const before = escapeConditions(escapeRadius, start, startVelocity);
  const after = escapeConditions(escapeRadius, end, endVelocity);
  return Math.max(...after.map((value, condition) => zeroCrossing(before[condition]!, value)));
}
