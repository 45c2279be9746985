import * as z from 'zod';
import { LIMITS } from '../limits.ts';
import type { UniformValues } from '../uniform-values.ts';
import { capsule } from './capsule.ts';
import type { ColliderDefinition, Geometry } from './definition.ts';
import { plane } from './plane.ts';
import { sphere } from './sphere.ts';

/** Every type of collider, by its `type`. */
const DEFINITIONS = { plane, sphere, capsule };

type Schema = (typeof DEFINITIONS)[keyof typeof DEFINITIONS]['schema'];

export const colliderSchema = z.discriminatedUnion(
  'type',
  Object.values(DEFINITIONS).map(({ schema }) => schema) as [Schema, ...Schema[]],
);
export type Collider = z.output<typeof colliderSchema>;

/** On the GPU, a collider's `shape` tag is an index into this list. */
export const SHAPES = [...new Set(Object.values(DEFINITIONS).map(({ shape }) => shape))];

export const MAX_COLLIDERS: number = LIMITS.colliders;

/** A gap under this fraction of the coordinates' magnitude, which is 4 ULP of an f32, counts as contact. */
export const CONTACT_SKIN = 2 ** -21;

/** Contact resolves one collider at a time. In a corner it repeats the list, at most this often, until none corrects the step. */
export const CONTACT_PASSES = 12;

export function geometryOf(collider: Collider): Geometry & { shape: string } {
  const definition: ColliderDefinition = DEFINITIONS[collider.type];
  return { shape: definition.shape, ...definition.geometry(collider) };
}

/** `Collider` in shaders/contact/collider.wgsl. */
export function colliderUniforms(collider: Collider): UniformValues {
  const { shape, ...geometry } = geometryOf(collider);
  const { staticFriction, kineticFriction, restitution } = collider;
  return { shape: SHAPES.indexOf(shape), ...geometry, staticFriction, kineticFriction, restitution };
}
