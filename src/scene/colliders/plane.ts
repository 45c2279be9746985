import * as z from 'zod';
import { listing, point, vector, type Vector } from '../fields.ts';
import { motionSchema } from '../motion/schema.ts';
import { defineCollider } from './definition.ts';
import { surface } from './fields.ts';

const schema = z
  .strictObject({
    type: z.literal('plane'),
    ...listing,
    point: point([0, 0, 0], { title: 'Point', description: 'Any point of the plane.' }),
    normal: vector([0, 0, 1], {
      title: 'Normal',
      description: 'A vector of any length that points to the free side.',
    }).refine((normal) => Math.hypot(...normal) > 0, { message: 'found [0,0,0]; allowed: a direction' }),
    ...surface,
    motion: motionSchema,
  })
  .meta({ title: 'Plane', description: 'An infinite plane, behind which everything is solid.' });

export const plane = defineCollider({
  schema,
  shape: 'plane',
  geometry({ point: origin, normal }) {
    const length = Math.hypot(...normal);
    return { origin, direction: normal.map((value) => value / length) as Vector, radius: 0 };
  },
});
