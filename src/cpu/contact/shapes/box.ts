import type { Vec3 } from '../../common/vector.ts';
import type { Placement } from '../shape.ts';

export function signedDistance({ origin, slabs }: Placement, point: Vec3, normal: Vec3): number {
  const offset = normal.copy(point).add(origin, -1);
  const heights = slabs.map(({ axis }) => offset.dot(axis));
  // From the box's nearest point to this one, each slab adds what the point sticks out of it.
  let nearestFace = { depth: Infinity, axis: offset, sign: 0 };
  normal.set(0, 0, 0);
  for (const [index, { axis, halfWidth }] of slabs.entries()) {
    const [depth, sign] = [halfWidth - Math.abs(heights[index]!), heights[index]! < 0 ? -1 : 1];
    if (depth < 0) normal.add(axis, -depth * sign);
    if (depth <= nearestFace.depth) nearestFace = { depth, axis, sign };
  }
  const distance = normal.length();
  if (distance > 0) normal.scale(1 / distance);
  else normal.add(nearestFace.axis, nearestFace.sign);
  return distance > 0 ? distance : -nearestFace.depth;
}
