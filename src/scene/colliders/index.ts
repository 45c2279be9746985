import * as z from 'zod';
import { quantity, vector, type Vector } from '../fields.ts';
import { LIMITS } from '../limits.ts';

export const MAX_COLLIDERS: number = LIMITS.colliders;

/** Within this share of its coordinates' size, 4 ULP of an f32, a particle is on the surface. */
export const CONTACT_SKIN = 2 ** -21;

/** In a corner the colliders take turns, at most this often, until none has more to correct. */
export const CONTACT_PASSES = 12;

const surface = {
  staticFriction: quantity(
    0,
    { min: 0 },
    {
      title: 'Static friction',
      slider: [0, 1.5],
      description: 'A particle stays while the load along the surface is under this share of the load on it.',
    },
  ),
  kineticFriction: quantity(
    0,
    { min: 0 },
    {
      title: 'Kinetic friction',
      slider: [0, 1.5],
      description: 'The share of the load on the surface that resists a slide.',
    },
  ),
  restitution: quantity(
    0,
    { min: 0 },
    {
      title: 'Restitution',
      slider: [0, 1],
      description: 'The speed away from the surface after a bounce, over the speed toward it before.',
    },
  ),
};

const radius = quantity(
  1,
  { above: 0 },
  { title: 'Radius', unit: 'm', slider: [0.1, 20], description: 'Of the solid.' },
);

const plane = z
  .strictObject({
    type: z.literal('plane'),
    point: vector([0, 0, 0], { title: 'Point', unit: 'm', description: 'Any point of the plane.' }),
    normal: vector([0, 0, 1], {
      title: 'Normal',
      description: 'Toward the free side; of any length.',
    }).refine((normal) => Math.hypot(...normal) > 0, { message: 'found [0,0,0]; allowed: a direction' }),
    ...surface,
  })
  .meta({ title: 'Plane', description: 'Everything behind it is solid.' });

const sphere = z
  .strictObject({
    type: z.literal('sphere'),
    center: vector([0, 0, 0], { title: 'Centre', unit: 'm', description: 'Of the sphere.' }),
    radius,
    ...surface,
  })
  .meta({ title: 'Sphere', description: 'A solid ball.' });

const capsule = z
  .strictObject({
    type: z.literal('capsule'),
    from: vector([-1, 0, 0], { title: 'From', unit: 'm', description: 'One end of its axis.' }),
    to: vector([1, 0, 0], { title: 'To', unit: 'm', description: 'The other end.' }),
    radius,
    ...surface,
  })
  .meta({ title: 'Capsule', description: 'Everything within the radius of a line segment.' });

export const colliderSchema = z.discriminatedUnion('type', [plane, sphere, capsule]);
export type Collider = z.output<typeof colliderSchema>;

/** One form for all three. A sphere is a capsule of no length. */
export interface Geometry {
  origin: Vector;
  /** A plane's unit normal, or a capsule's axis from its origin. */
  direction: Vector;
  /** 0 for a plane. */
  radius: number;
}

export function geometryOf(collider: Collider): Geometry {
  switch (collider.type) {
    case 'plane': {
      const length = Math.hypot(...collider.normal);
      return {
        origin: collider.point,
        direction: collider.normal.map((value) => value / length) as Vector,
        radius: 0,
      };
    }
    case 'sphere':
      return { origin: collider.center, direction: [0, 0, 0], radius: collider.radius };
    case 'capsule': {
      const { from, to } = collider;
      return {
        origin: from,
        direction: to.map((value, axis) => value - from[axis]!) as Vector,
        radius: collider.radius,
      };
    }
  }
}
