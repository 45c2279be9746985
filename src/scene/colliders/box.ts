import * as z from 'zod';
import { listing, point, vector } from '../fields.ts';
import { axesOf } from '../motion/axes.ts';
import { motionSchema } from '../motion/schema.ts';
import { defineCollider, type Slab } from './definition.ts';
import { surface } from './fields.ts';

const schema = z
  .strictObject({
    type: z.literal('box'),
    ...listing,
    center: point([0, 0, 0], { title: 'Centre', description: 'The centre of the box.' }),
    size: vector([1, 1, 1], {
      title: 'Size',
      unit: 'm',
      description: 'The whole length of its edges along its own X, Y and Z.',
    }).superRefine((size, context) => {
      if (size.some((edge) => edge <= 0))
        context.addIssue({
          code: 'custom',
          message: `found [${size.join()}]; allowed: three numbers > 0 (m)`,
        });
    }),
    rotationDeg: vector([0, 0, 0], {
      title: 'Rotation',
      unit: '°',
      description: "It is turned about the scene's X axis, then Y, and then Z.",
    }),
    ...surface,
    motion: motionSchema,
  })
  .meta({ title: 'Box', description: 'A solid block with six flat faces.' });

export const box = defineCollider({
  schema,
  shape: 'box',
  geometry: ({ center, size, rotationDeg }) => ({
    origin: center,
    direction: [0, 0, 0],
    radius: Math.hypot(...size) / 2,
    slabs: axesOf(rotationDeg).map((axis, at): Slab => [...axis, size[at]! / 2]),
  }),
});
