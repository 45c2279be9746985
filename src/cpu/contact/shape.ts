import type { Geometry } from '../../scene/colliders/definition.ts';
import { Vec3 } from '../common/vector.ts';

/** A collider's `Geometry`, as vectors. */
export interface Placement {
  origin: Vec3;
  direction: Vec3;
  radius: number;
  slabs: { axis: Vec3; halfWidth: number }[];
}

/** Returns the signed distance from a shape's surface to a point, in m, and writes the outward unit normal. */
export type SignedDistance = (placement: Placement, point: Vec3, normal: Vec3) => number;

export function placementOf({ origin, direction, radius, slabs = [] }: Geometry): Placement {
  return {
    origin: new Vec3(...origin),
    direction: new Vec3(...direction),
    radius,
    slabs: slabs.map(([x, y, z, halfWidth]) => ({ axis: new Vec3(x, y, z), halfWidth })),
  };
}
