import type { Vec3 } from '../../common/vector.ts';
import type { Placement } from '../shape.ts';

export function signedDistance({ origin, direction, radius }: Placement, point: Vec3, normal: Vec3): number {
  const along = normal.copy(point).add(origin, -1).dot(direction);
  const nearest = along <= 0 ? 0 : Math.min(along / direction.dot(direction), 1);
  const fromAxis = normal.add(direction, -nearest).length();
  // A point on the axis has no nearest direction, so it leaves upward.
  if (fromAxis > 0) normal.scale(1 / fromAxis);
  else normal.set(0, 0, 1);
  return fromAxis - radius;
}
