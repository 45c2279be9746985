import * as z from 'zod';
import { chainTopology } from '../constraints/chain.ts';
import { breakingStrain, linkMaterial } from '../constraints/link-fields.ts';
import { linkGroup } from '../constraints/topology.ts';
import { listing, choice, integer, quantity } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { launchFields, launchUniforms, requireInnerRadiusWithin } from './cloud.ts';
import { count } from './common.ts';
import { defineBody } from './definition.ts';
import { material, particleRadius } from './material.ts';

const LAYS = ['random', 'along', 'outward'] as const;

const schema = z
  .strictObject({
    type: z.literal('ropes'),
    ...listing,
    count,
    particlesPerRope: integer(
      32,
      { min: 2, max: LIMITS.ropeParticles },
      {
        title: 'Particles per rope',
        description: 'The particles in each rope. The last rope is shorter if this does not divide `count`.',
      },
    ),
    length: quantity(
      4,
      { min: 0 },
      { title: 'Length', unit: 'm', slider: [0, 30], description: 'The rest length of each whole rope.' },
    ),
    lay: choice(LAYS, {
      title: 'Lay',
      description:
        'The direction in which each straight rope starts: at random, along its velocity, or away from the origin.',
    }),
    ...linkMaterial,
    breakingStrain,
    ...launchFields,
    ...material,
    particleRadius,
  })
  .superRefine(requireInnerRadiusWithin)
  .meta({ title: 'Ropes', description: 'Many ropes, whose middles are launched like a cloud.' });

export type Ropes = z.output<typeof schema>;

export const ropes = defineBody({
  schema,
  size: (body) => body.count,
  structure: ({ particlesPerRope }) => [particlesPerRope],
  uniforms(body) {
    const { particlesPerRope, length, lay } = body;
    return { cloud: launchUniforms(body), particlesPerRope, length, lay: LAYS.indexOf(lay) };
  },
  topology: (body) =>
    chainTopology(
      body.count,
      body.particlesPerRope,
      linkGroup(body, body.length / (body.particlesPerRope - 1)),
    ),
});
