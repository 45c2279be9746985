import * as z from 'zod';
import { vectorSchema } from '../fields.ts';
import { name } from './common.ts';

export const pointsSchema = z
  .strictObject({
    type: z.literal('points'),
    name,
    positions: z
      .array(vectorSchema)
      .meta({ title: 'Positions', unit: 'm', description: 'One per particle.' }),
    velocities: z
      .array(vectorSchema)
      .optional()
      .meta({ title: 'Velocities', unit: 'm/s', description: 'One per particle; at rest if left out.' }),
  })
  .superRefine(({ positions, velocities }, context) => {
    if (!velocities || velocities.length === positions.length) return;
    context.addIssue({
      code: 'custom',
      path: ['velocities'],
      message: `found a list of ${velocities.length}; allowed: one velocity for each of the ${positions.length} positions`,
    });
  })
  .meta({ title: 'Points', description: 'Particles listed one by one.' });

export type Points = z.output<typeof pointsSchema>;
