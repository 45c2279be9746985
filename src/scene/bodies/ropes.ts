import * as z from 'zod';
import { choice, quantity, integer } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { launchFields, refuseWideHole } from './cloud.ts';
import { count, name } from './common.ts';
import { linkMaterial } from './link-fields.ts';
import { material, particleRadius } from './material.ts';

export const LAYS = ['random', 'along', 'outward'] as const;

export const ropesSchema = z
  .strictObject({
    type: z.literal('ropes'),
    name,
    count,
    particlesPerRope: integer(
      32,
      { min: 2, max: LIMITS.ropeParticles },
      {
        title: 'Particles per rope',
        description: 'The last rope is shorter if this does not divide `count`.',
      },
    ),
    length: quantity(
      4,
      { min: 0 },
      { title: 'Length', unit: 'm', slider: [0, 30], description: 'Of each rope at rest.' },
    ),
    lay: choice(LAYS, {
      title: 'Lay',
      description: 'A rope starts straight: in any direction, along its flight, or away from the origin.',
    }),
    ...linkMaterial,
    ...launchFields,
    ...material,
    particleRadius,
  })
  .superRefine(refuseWideHole)
  .meta({ title: 'Ropes', description: 'Many ropes, whose middles are launched like a cloud.' });

export type Ropes = z.output<typeof ropesSchema>;
