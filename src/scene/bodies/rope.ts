import * as z from 'zod';
import { chainTopology } from '../constraints/chain.ts';
import { breakingStrain, linkMaterial, restLength } from '../constraints/link-fields.ts';
import { linkGroup } from '../constraints/topology.ts';
import { listing, integer, point, vector, type Vector } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { motion, pinned, requirePinsWithin } from './common.ts';
import { defineBody } from './definition.ts';
import { material, particleRadius } from './material.ts';

const schema = z
  .strictObject({
    type: z.literal('rope'),
    ...listing,
    particles: integer(
      32,
      { min: 2, max: LIMITS.ropeParticles },
      {
        title: 'Particles',
        description: 'The number of particles, which are evenly spaced from one end to the other.',
      },
    ),
    ...linkMaterial,
    restLength,
    breakingStrain,
    from: point([0, 0, 0], {
      title: 'From',
      advanced: true,
      description: 'The position of the first particle.',
    }),
    to: point([1, 0, 0], {
      title: 'To',
      advanced: true,
      description: 'The position of the last particle.',
    }),
    velocity: vector([0, 0, 0], {
      title: 'Velocity',
      unit: 'm/s',
      advanced: true,
      description: 'The initial velocity of every particle.',
    }),
    endVelocity: vector([0, 0, 0], {
      title: 'End velocity',
      unit: 'm/s',
      advanced: true,
      description: "An initial velocity that is added to the last particle's.",
    }),
    pinned,
    motion,
    radius: particleRadius,
    ...material,
  })
  .superRefine((rope, context) => requirePinsWithin(rope.pinned, rope.particles, context))
  .meta({ title: 'Rope', description: 'A straight line of particles, each linked to the next.' });

export type Rope = z.output<typeof schema>;

function croppedRope(whole: Rope, maxSize: number): Rope {
  const particles = Math.min(whole.particles, maxSize);
  const fraction = (particles - 1) / (whole.particles - 1);
  const to = whole.from.map((value, axis) => value + fraction * (whole.to[axis]! - value)) as Vector;
  return fraction === 1
    ? whole
    : { ...whole, particles, to, pinned: whole.pinned.filter((pin) => pin < particles) };
}

export const rope = defineBody({
  schema,
  size: ({ particles }) => particles,
  structure: (body) => [body.pinned, body.from, body.to],
  uniforms({ from, to, particles, velocity, endVelocity }) {
    const spacing = to.map((value, axis) => (value - from[axis]!) / (particles - 1));
    return { first: from, lastIndex: particles - 1, spacing, velocity, endVelocity };
  },
  pins: (body) => body.pinned,
  startOf: ({ from, to, particles }, index) =>
    from.map((value, axis) => value + (index * (to[axis]! - value)) / (particles - 1)) as Vector,
  topology(body) {
    const { from, to, particles } = body;
    const spacing = Math.hypot(...to.map((value, axis) => value - from[axis]!)) / (particles - 1);
    return chainTopology(particles, particles, linkGroup(body, body.restLength ?? spacing));
  },
  cropped: croppedRope,
});
