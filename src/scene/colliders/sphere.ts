import * as z from 'zod';
import { listing, point } from '../fields.ts';
import { motionSchema } from '../motion/schema.ts';
import { defineCollider } from './definition.ts';
import { radius, surface } from './fields.ts';

const schema = z
  .strictObject({
    type: z.literal('sphere'),
    ...listing,
    center: point([0, 0, 0], { title: 'Centre', description: 'The centre of the sphere.' }),
    radius,
    ...surface,
    motion: motionSchema,
  })
  .meta({ title: 'Sphere', description: 'A solid ball.' });

/** A sphere is a capsule of zero length, which spares the shader a branch. */
export const sphere = defineCollider({
  schema,
  shape: 'capsule',
  geometry: (collider) => ({ origin: collider.center, direction: [0, 0, 0], radius: collider.radius }),
});
