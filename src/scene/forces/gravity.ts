import * as z from 'zod';
import { vector } from '../fields.ts';
import { defineForce } from './definition.ts';

const schema = z
  .strictObject({
    acceleration: vector([0, 0, -9.81], {
      title: 'Acceleration',
      unit: 'm/s²',
      description: 'The acceleration of every particle, wherever it is.',
    }),
  })
  .meta({ title: 'Uniform gravity', description: 'A constant acceleration.' });

export type Gravity = z.output<typeof schema>;

export const gravity = defineForce({
  schema,
  uniforms: (parameters) => parameters,
  confines: ({ acceleration }) => acceleration.some((component) => component !== 0),
});
