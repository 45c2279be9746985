import * as z from 'zod';
import { LIMITS } from '../limits.ts';
import type { UniformValues } from '../uniform-values.ts';
import { box } from './box.ts';
import { capsule } from './capsule.ts';
import type { ColliderDefinition, Geometry } from './definition.ts';
import { plane } from './plane.ts';
import { sphere } from './sphere.ts';

/** Every type of collider, by its `type`. */
const DEFINITIONS = { plane, sphere, capsule, box };

type Schema = (typeof DEFINITIONS)[keyof typeof DEFINITIONS]['schema'];

export const colliderSchema = z.discriminatedUnion(
  'type',
  Object.values(DEFINITIONS).map(({ schema }) => schema) as [Schema, ...Schema[]],
);
export type Collider = z.output<typeof colliderSchema>;

/** On the GPU, a collider's `shape` tag is an index into this list. */
export const SHAPES = [...new Set(Object.values(DEFINITIONS).map(({ shape }) => shape))];

/** Every scene with colliders compiles these, so that it shares its kernels. Others cost only the scenes that use them. */
const COMMON_SHAPES = ['plane', 'capsule'];

/** The shapes that a scene's kernels have code for. */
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

export function geometryOf(collider: Collider): Geometry & { shape: string } {
  const definition: ColliderDefinition = DEFINITIONS[collider.type];
  return { shape: definition.shape, ...definition.geometry(collider) };
}

/** `Collider` in shaders/contact/collider.wgsl. */
export function colliderUniforms(collider: Collider): UniformValues {
  const { shape, slabs = [], ...geometry } = geometryOf(collider);
  const [slabX, slabY, slabZ] = [0, 1, 2].map((axis) => slabs[axis] ?? [0, 0, 0, 0]);
  const { staticFriction, kineticFriction, restitution } = collider;
  return {
    shape: SHAPES.indexOf(shape),
    ...geometry,
    staticFriction,
    kineticFriction,
    restitution,
    slabX: slabX!,
    slabY: slabY!,
    slabZ: slabZ!,
  };
}
