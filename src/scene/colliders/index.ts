import * as z from 'zod';
import type { Forces } from '../forces/index.ts';
import { LIMITS } from '../limits.ts';
import type { Motion } from '../motion/schema.ts';
import { box } from './box.ts';
import { capsule } from './capsule.ts';
import type { ColliderDefinition, Geometry } from './definition.ts';
import { mesh } from './mesh.ts';
import type { MeshShape } from './mesh-shape.ts';
import { plane } from './plane.ts';
import { sphere } from './sphere.ts';
import { strip } from './strip.ts';

/** Every type of collider, by its `type`. */
const DEFINITIONS = { plane, sphere, capsule, box, mesh, strip };

type Schema = (typeof DEFINITIONS)[keyof typeof DEFINITIONS]['schema'];

export const colliderSchema = z.discriminatedUnion(
  'type',
  Object.values(DEFINITIONS).map(({ schema }) => schema) as [Schema, ...Schema[]],
);
export type Collider = z.output<typeof colliderSchema>;

/** The shapes that are not convex: thin walls with two faces. */
export const SHELLS = ['band', 'mesh'];

/** The convex shapes. On the GPU, a collider's `shape` tag is an index into this list, followed by the shells. */
export const SHAPES = [...new Set(Object.values(DEFINITIONS).map(({ shape }) => shape))].filter(
  (shape) => !SHELLS.includes(shape),
);

/** Every scene with colliders compiles these, so that it shares its kernels. Others cost only the scenes that use them. */
const COMMON_SHAPES = ['plane', 'capsule'];

/** The convex shapes that a scene's kernels have code for. */
export function shapesOf(colliders: readonly Collider[]): string[] {
  return SHAPES.filter(
    (shape) =>
      COMMON_SHAPES.includes(shape) || colliders.some(({ type }) => DEFINITIONS[type].shape === shape),
  );
}

export const MAX_COLLIDERS: number = LIMITS.colliders;

/** A gap under this fraction of the coordinates' magnitude, which is 4 ULP of an f32, counts as contact. */
export const CONTACT_SKIN = 2 ** -21;

/** A particle that starts on a surface, and moves within this angle of it, slides and does not land, in rad. */
export const GRAZING_ANGLE = 1e-4;

/** The bounds on contact's loops in one step. */
export const CONTACT_LIMITS = {
  /** A step with more impacts drops its remainder, and is flagged as too long. */
  MAX_IMPACTS: 32,
  /** After this many bounces at one instant, as in the apex of a wedge, the particle stops bouncing. */
  MAX_CORNER_BOUNCES: 8,
  /** Of the search for an impact on one collider. A plane needs one, and a sphere two or three. */
  SEARCH_ITERATIONS: 8,
  /** Of the move out of the solids at the step's end. */
  SEPARATION_ITERATIONS: 8,
};

export type ShapedGeometry = Geometry & { shape: string };

/** Where a collider is placed, before any motion. Only a solid strip needs the scene's forces. */
export function geometryOf(collider: Collider, forces?: Forces): ShapedGeometry {
  const definition: ColliderDefinition = DEFINITIONS[collider.type];
  return { shape: definition.shape, ...definition.geometry(collider, forces) };
}

export function conflictOf(collider: Collider, forces: Forces): string | undefined {
  const definition: ColliderDefinition = DEFINITIONS[collider.type];
  return definition.conflict?.(collider, forces);
}

export function motionOf(collider: Collider): Motion | undefined {
  return 'motion' in collider ? collider.motion : undefined;
}

export function anyMoves(colliders: readonly Collider[]): boolean {
  return colliders.some(motionOf);
}

export function hasShape(collider: Collider, shape: string): boolean {
  return DEFINITIONS[collider.type].shape === shape;
}

/** The conditions that a scene's shaders of contact are compiled for. */
export function contactConditionsOf(colliders: readonly Collider[]): Record<string, boolean> {
  return {
    movingColliders: anyMoves(colliders),
    bandColliders: colliders.some((collider) => hasShape(collider, 'band')),
    meshColliders: colliders.some((collider) => hasShape(collider, 'mesh')),
  };
}

/** The meshes among the colliders, in their order. */
export function meshesOf(colliders: readonly Collider[]): MeshShape[] {
  return colliders.flatMap((collider) => (hasShape(collider, 'mesh') ? geometryOf(collider).mesh! : []));
}
