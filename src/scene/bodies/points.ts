import * as z from 'zod';
import { LARGEST_NUMBER, vectorSchema } from '../fields.ts';
import { name } from './common.ts';
import { MASS, material, particleRadius } from './material.ts';

const oneMass = z.number().gt(0).max(LARGEST_NUMBER);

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
    pinned: z
      .array(z.int().min(0).max(LARGEST_NUMBER))
      .default(() => [])
      .meta({
        title: 'Pinned',
        description: 'The particles that never move, counted from 0 within the body.',
      }),
    radius: particleRadius,
    ...material,
    mass: z
      .union([oneMass, z.array(oneMass)])
      .default(1)
      .meta({ ...MASS }),
  })
  .superRefine(({ positions, velocities, mass, pinned }, context) => {
    const refuse = (path: (string | number)[], message: string): void =>
      context.addIssue({ code: 'custom', path, message });
    const count = positions.length;
    for (const [key, list] of Object.entries({ velocities, mass })) {
      if (Array.isArray(list) && list.length !== count) {
        refuse(
          [key],
          `found a list of ${list.length}; allowed: one entry for each of the ${count} positions`,
        );
      }
    }
    for (const [at, index] of pinned.entries()) {
      if (index >= count)
        refuse(['pinned', at], `found ${index}; allowed: an index below the body's ${count} positions`);
    }
  })
  .meta({ title: 'Points', description: 'Particles listed one by one.' });

export type Points = z.output<typeof pointsSchema>;
