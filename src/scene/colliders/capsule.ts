import * as z from 'zod';
import { listing, point, type Vector } from '../fields.ts';
import { motionSchema } from '../motion/schema.ts';
import { defineCollider } from './definition.ts';
import { radius, surface } from './fields.ts';

const schema = z
  .strictObject({
    type: z.literal('capsule'),
    ...listing,
    from: point([-1, 0, 0], { title: 'From', description: "One end of the capsule's axis." }),
    to: point([1, 0, 0], { title: 'To', description: 'The other end of the axis.' }),
    radius,
    ...surface,
    motion: motionSchema,
  })
  .meta({ title: 'Capsule', description: 'Everything within the radius of a line segment.' });

export const capsule = defineCollider({
  schema,
  shape: 'capsule',
  geometry: (collider) => ({
    origin: collider.from,
    direction: collider.to.map((value, axis) => value - collider.from[axis]!) as Vector,
    radius: collider.radius,
    centre: collider.to.map((value, axis) => (value + collider.from[axis]!) / 2) as Vector,
  }),
});
