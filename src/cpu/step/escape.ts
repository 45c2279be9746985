import type { Mobius } from '../../scene/forces/mobius.ts';
import type { ForceSample } from '../common/field.ts';
import { StripCoordinates } from '../forces/strip.ts';
import { azimuthOf, Vec3 } from '../common/vector.ts';

/** When, as a fraction of the step, a quantity that ends up positive became so. */
function onset(before: number, after: number): number {
  if (before >= 0) return 0;
  return after > 0 ? before / (before - after) : 1;
}

const crossing = new Vec3();
const crossingPlace = new StripCoordinates();

/** The fraction of the step at which the particle met the strip, if it did. */
export function landing(mobius: Mobius, from: ForceSample, to: ForceSample): number | undefined {
  const before = from.strip;
  const after = to.strip;
  if (before.touching) return undefined;

  // Both heights are measured on the side that the particle came from; n flips at the seam.
  const side = before.height < 0 ? -1 : 1;
  const heightBefore = side * before.height;
  const heightAfter = side * Math.sign(before.normal.dot(after.normal)) * after.height;
  const throughGround = onset(mobius.contactHeight - heightBefore, mobius.contactHeight - heightAfter);
  const throughWall = (end: StripCoordinates): number =>
    onset(mobius.halfWidth - before.distance, mobius.halfWidth - end.distance);

  if (after.touching) return Math.max(throughGround, throughWall(after));
  if (heightAfter >= 0) return undefined;

  const throughPlane = heightBefore / (heightBefore - heightAfter);
  crossing
    .copy(from.position)
    .scale(1 - throughPlane)
    .add(to.position, throughPlane);
  crossingPlace.locate(mobius, crossing, azimuthOf(crossing));
  return crossingPlace.inside
    ? Math.max(throughGround, throughPlane * throughWall(crossingPlace))
    : undefined;
}

/** Per unit mass, in the frame that does not accelerate. */
export function energy(
  { potential, externalPotential: outerPotential, frameVelocity }: ForceSample,
  velocity: Vec3,
): number {
  const speedSquared =
    velocity.dot(velocity) + 2 * velocity.dot(frameVelocity) + frameVelocity.dot(frameVelocity);
  return speedSquared / 2 + potential + outerPotential;
}

/** Each of these is positive for a particle that has escaped. */
function escapeConditions(escapeRadius: number, field: ForceSample, velocity: Vec3): number[] {
  return [field.position.length() - escapeRadius, field.position.dot(velocity), energy(field, velocity)];
}

export function hasEscaped(escapeRadius: number, field: ForceSample, velocity: Vec3): boolean {
  return (
    field.position.length() > escapeRadius && field.position.dot(velocity) > 0 && energy(field, velocity) > 0
  );
}

/** The fraction of the step at which the last of the conditions for escape came true. */
export function escapeOnset(
  escapeRadius: number,
  from: ForceSample,
  velocityBefore: Vec3,
  to: ForceSample,
  velocity: Vec3,
): number {
  const before = escapeConditions(escapeRadius, from, velocityBefore);
  const after = escapeConditions(escapeRadius, to, velocity);
  return Math.max(...after.map((value, condition) => onset(before[condition]!, value)));
}
