import * as z from 'zod';
import { vector, integer } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { name, pinned, refuseStrayPins } from './common.ts';
import { linkMaterial, restLength } from './link-fields.ts';
import { material, particleRadius } from './material.ts';

export const ropeSchema = z
  .strictObject({
    type: z.literal('rope'),
    name,
    particles: integer(
      32,
      { min: 2, max: LIMITS.ropeParticles },
      { title: 'Particles', description: 'Evenly spaced from one end to the other.' },
    ),
    ...linkMaterial,
    restLength,
    from: vector([0, 0, 0], { title: 'From', unit: 'm', advanced: true, description: 'The first particle.' }),
    to: vector([1, 0, 0], { title: 'To', unit: 'm', advanced: true, description: 'The last particle.' }),
    velocity: vector([0, 0, 0], {
      title: 'Velocity',
      unit: 'm/s',
      advanced: true,
      description: 'Of every particle at the start.',
    }),
    endVelocity: vector([0, 0, 0], {
      title: 'End velocity',
      unit: 'm/s',
      advanced: true,
      description: 'Added to that of the last particle.',
    }),
    pinned,
    radius: particleRadius,
    ...material,
  })
  .superRefine((rope, context) => refuseStrayPins(rope.pinned, rope.particles, context))
  .meta({ title: 'Rope', description: 'A straight line of particles, each linked to the next.' });

export type Rope = z.output<typeof ropeSchema>;
