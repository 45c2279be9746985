import * as z from 'zod';
import { listing, point, vector, type Vector } from '../fields.ts';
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
  })
  .meta({ title: 'Box', description: 'A solid block with six flat faces.' });

function turned(vector: Vector, degrees: number, axis: number): Vector {
  const [first, second, angle] = [(axis + 1) % 3, (axis + 2) % 3, (degrees * Math.PI) / 180];
  // A quarter turn is exact, so that a face that should be level is.
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)].map((value) =>
    degrees % 90 ? value : Math.round(value),
  );
  return vector
    .with(first, cos! * vector[first]! - sin! * vector[second]!)
    .with(second, sin! * vector[first]! + cos! * vector[second]!) as Vector;
}

export const box = defineCollider({
  schema,
  shape: 'box',
  geometry: ({ center, size, rotationDeg }) => ({
    origin: center,
    direction: [0, 0, 0],
    radius: Math.hypot(...size) / 2,
    slabs: size.map((edge, axis): Slab => [
      ...rotationDeg.reduce(turned, [0, 0, 0].with(axis, 1) as Vector),
      edge / 2,
    ]),
  }),
});
