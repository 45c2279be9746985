import type { Vec3 } from '../common/vector.ts';

/** A collider's `Geometry`, as vectors. */
export interface Placement {
  origin: Vec3;
  direction: Vec3;
  radius: number;
  slabs: { axis: Vec3; halfWidth: number }[];
}

/** Returns the signed distance from a shape's surface to a point, in m, and writes the outward unit normal. */
export type SignedDistance = (placement: Placement, point: Vec3, normal: Vec3) => number;
