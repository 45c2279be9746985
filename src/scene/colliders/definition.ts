import type * as z from 'zod';
import type { Vector } from '../fields.ts';
import type { Forces } from '../forces/index.ts';
import type { MeshShape } from './mesh-shape.ts';

/** The space between two parallel planes: their unit normal, and half their distance in m. */
export type Slab = [x: number, y: number, z: number, halfWidth: number];

/** The numbers that place a shape. A bounded one lies within `radius` of its origin or of its axis. */
export interface Geometry {
  /** A point of a plane, or the start of a capsule's axis, in m. */
  origin: Vector;
  /** A plane's unit normal, or a capsule's axis in m. For a band: its radius, half width and half thickness. */
  direction: Vector;
  /** The distance from the axis to the surface, in m. */
  radius: number;
  /** The three slabs about the origin that a box lies in. A mesh has its axes here, the first with its scale and the second with half its thickness. */
  slabs?: Slab[];
  /** The point from which a motion's pivot is measured, if that is not the origin. */
  centre?: Vector;
  mesh?: MeshShape;
}

/** One type of collider. */
export interface ColliderDefinition<Schema extends z.ZodType = z.ZodType> {
  schema: Schema;
  /**
   * Names the signed distance function, in `shaders/contact/shapes/SHAPE.wgsl` and `src/cpu/contact/shapes/SHAPE.ts`. Those
   * must be convex, since contact steps from tangent plane to tangent plane. `shells/` has the two that are not.
   */
  shape: string;
  geometry(collider: z.output<Schema>, forces?: Forces): Geometry;
  /** The message of the error, if it cannot stand in a scene with these forces. */
  conflict?(collider: z.output<Schema>, forces: Forces): string | undefined;
}

export function defineCollider<Schema extends z.ZodType>(
  definition: ColliderDefinition<Schema>,
): ColliderDefinition<Schema> {
  return definition;
}
