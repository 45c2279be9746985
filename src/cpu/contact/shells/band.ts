// A Möbius band about the Z axis, whose points are c + s w in the notation of docs/model.md. A placement's `direction`
// holds its radius R, its half width W and half its thickness.
import { CONTACT_RULES } from '../../../scene/colliders/rules.ts';
import { azimuthOf, Vec3 } from '../../common/vector.ts';
import type { Placement } from '../shape.ts';

const MAX_ITERATIONS = 24;
/** The search for the nearest azimuth ends with a step this short, in rad. */
const AZIMUTH_TOLERANCE = 1e-13;

const [across, tangent, offset] = [new Vec3(), new Vec3(), new Vec3()];

/** The radius of a ball that fits every hollow, in m. */
export function hollowOf({ direction }: Placement): number {
  return CONTACT_RULES.BAND_HOLLOW * (direction.x - direction.y);
}

/** Finds the point's `offset` from the band's straight line `across` at an azimuth, and the surface's `tangent` there. */
function measureFromLine({ x: radius, y: halfWidth }: Vec3, point: Vec3, azimuth: number): number {
  const [cosHalf, sinHalf] = [Math.cos(azimuth / 2), Math.sin(azimuth / 2)];
  const [cos, sin] = [Math.cos(azimuth), Math.sin(azimuth)];
  across.set(sinHalf * cos, sinHalf * sin, cosHalf);
  offset.set(point.x - radius * cos, point.y - radius * sin, point.z);
  const s = Math.min(Math.max(offset.dot(across), -halfWidth), halfWidth);
  offset.add(across, -s);
  const [fromAxis, widening] = [radius + s * sinHalf, (s * cosHalf) / 2];
  tangent.set(widening * cos - fromAxis * sin, widening * sin + fromAxis * cos, (-s * sinHalf) / 2);
  // This is 0 at the nearest azimuth, and otherwise about the angle to it.
  return offset.dot(tangent) / tangent.dot(tangent);
}

/**
 * Returns the distance from the band's middle surface, and writes the unit vector away from it. From further than `near`,
 * the torus that holds the band stands for it.
 */
export function distanceFromMiddle(
  { direction }: Placement,
  point: Vec3,
  near: number,
  normal: Vec3,
): number {
  let azimuth = azimuthOf(point);
  normal.set(point.x - direction.x * Math.cos(azimuth), point.y - direction.x * Math.sin(azimuth), point.z);
  const fromCircle = normal.length();
  if (fromCircle - direction.y > near) {
    normal.scale(1 / fromCircle);
    return fromCircle - direction.y;
  }

  // The secant method, with its slope kept to what a minimum can have.
  let residual = measureFromLine(direction, point, azimuth);
  let slope = 1;
  for (let iteration = 0; iteration < MAX_ITERATIONS && Math.abs(residual) > AZIMUTH_TOLERANCE; iteration++) {
    const [step, before] = [residual / slope, residual];
    azimuth += step;
    residual = measureFromLine(direction, point, azimuth);
    slope = Math.max((before - residual) / step, 1 / 4);
  }
  const distance = normal.copy(offset).add(tangent, -residual).length();
  if (distance > 0) normal.scale(1 / distance);
  else
    normal
      .copy(tangent)
      .cross(across)
      .scale(1 / tangent.length());
  return distance;
}
