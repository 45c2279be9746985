import * as z from 'zod';
import { vector, type Vector } from '../fields.ts';
import { defineCollider } from './definition.ts';
import { radius, surface } from './fields.ts';

const schema = z
  .strictObject({
    type: z.literal('capsule'),
    from: vector([-1, 0, 0], { title: 'From', unit: 'm', description: "One end of the capsule's axis." }),
    to: vector([1, 0, 0], { title: 'To', unit: 'm', description: 'The other end of the axis.' }),
    radius,
    ...surface,
  })
  .meta({ title: 'Capsule', description: 'Everything within the radius of a line segment.' });

export const capsule = defineCollider({
  schema,
  shape: 'capsule',
  geometry: (collider) => ({
    origin: collider.from,
    direction: collider.to.map((value, axis) => value - collider.from[axis]!) as Vector,
    radius: collider.radius,
  }),
});
