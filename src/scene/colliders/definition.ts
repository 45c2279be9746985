import type * as z from 'zod';
import type { Vector } from '../fields.ts';

/** The space between two parallel planes: their unit normal, and half their distance in m. */
export type Slab = [x: number, y: number, z: number, halfWidth: number];

/** The numbers that place a shape. For a bounded one, they are also those of a capsule that holds it. */
export interface Geometry {
  /** A point of a plane, or the start of a capsule's axis, in m. */
  origin: Vector;
  /** A plane's unit normal, or a capsule's axis in m. */
  direction: Vector;
  /** The distance from the axis to the surface, in m. */
  radius: number;
  /** The three slabs about the origin that a box lies in. */
  slabs?: Slab[];
}

/** One type of collider. It must be convex, since contact steps along the path from tangent plane to tangent plane. */
export interface ColliderDefinition<Schema extends z.ZodType = z.ZodType> {
  schema: Schema;
  /** Names the signed distance function, in `shaders/contact/shapes/SHAPE.wgsl` and `src/cpu/contact/shapes/SHAPE.ts`. */
  shape: string;
  geometry(collider: z.output<Schema>): Geometry;
}

export function defineCollider<Schema extends z.ZodType>(
  definition: ColliderDefinition<Schema>,
): ColliderDefinition<Schema> {
  return definition;
}
