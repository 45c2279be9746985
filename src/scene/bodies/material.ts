import * as z from 'zod';
import { quantity, type FieldInfo } from '../fields.ts';

export const MASS: FieldInfo = {
  title: 'Mass',
  unit: 'kg',
  slider: [0.01, 10],
  advanced: true,
  description:
    'The mass of each particle. It matters to air drag, links, collisions and the tether, and not to gravity.',
};

/** The fields that the particles of every body have. */
export const material = {
  mass: quantity(1, { above: 0 }, MASS),
  stepDamping: quantity(
    0,
    { min: 0, max: 1 },
    {
      title: 'Step damping',
      slider: [0, 1],
      advanced: true,
      description:
        'The fraction of its velocity that a particle loses at each step, so its effect depends on dt. Animation tools call it damping.',
    },
  ),
  holdBack: quantity(
    0,
    { min: 0, max: 1 },
    {
      title: 'Hold back',
      slider: [0, 1],
      advanced: true,
      description:
        'Pulls each new position back toward the old by this fraction, so its effect depends on dt; 1 freezes the body. Animation tools call it stiffness.',
    },
  ),
  elasticity: quantity(
    0,
    { min: 0 },
    {
      title: 'Elasticity',
      unit: 'N/m',
      slider: [0, 100],
      advanced: true,
      description:
        'The stiffness of a tether, which is a spring of zero length from each particle to its start.',
    },
  ),
  rolls: z.boolean().default(false).meta({
    title: 'Rolls',
    advanced: true,
    description: 'Each particle is a striped ball of its radius, which turns as it moves along a surface.',
  }),
  collides: z.boolean().optional().meta({
    title: 'Collides',
    default: true,
    advanced: true,
    description: 'In a scene with `collisions`, its particles collide with others if they have a radius.',
  }),
};

/** This field is named `particleRadius` in a generated body, whose shape may have a radius too, and otherwise `radius`. */
export const particleRadius = quantity(
  0,
  { min: 0 },
  {
    title: 'Particle radius',
    unit: 'm',
    slider: [0, 2],
    advanced: true,
    description: "A particle's size against colliders and in collisions. The strip's ground ignores it.",
  },
);

/** The fields that only a restrained body's step applies. */
export type Restraints = Pick<
  z.output<z.ZodObject<typeof material>>,
  'stepDamping' | 'holdBack' | 'elasticity'
>;
export const NO_RESTRAINTS: Restraints = { stepDamping: 0, holdBack: 0, elasticity: 0 };
