import type { Vec3 } from '../../common/vector.ts';
import type { Placement } from '../shape.ts';

export function signedDistance({ origin, direction }: Placement, point: Vec3, normal: Vec3): number {
  const distance = normal.copy(point).add(origin, -1).dot(direction);
  normal.copy(direction);
  return distance;
}
