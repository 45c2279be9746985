import * as z from 'zod';
import { quantity, type FieldInfo } from '../fields.ts';

export const MASS: FieldInfo = {
  title: 'Mass',
  unit: 'kg',
  slider: [0.01, 10],
  advanced: true,
  description: 'Of each particle. It matters to air drag, links and the tether, not to gravity.',
};

/** What every body's particles are made of. */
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
        "The share of its motion that a particle loses at each step, so its effect depends on dt. A rigger's damping.",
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
        "Pulls each new position back toward the old by this share; 1 freezes the body. It depends on dt. A rigger's stiffness.",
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
      description: 'Tethers each particle to its start with a spring of no length.',
    },
  ),
  rolls: z.boolean().default(false).meta({
    title: 'Rolls',
    advanced: true,
    description: 'Each particle is a striped ball of its radius, which turns as it moves along a surface.',
  }),
};

/** `radius` for listed points, and `particleRadius` for generated bodies, whose shape may have a radius too. */
export const particleRadius = quantity(
  0,
  { min: 0 },
  {
    title: 'Particle radius',
    unit: 'm',
    slider: [0, 2],
    advanced: true,
    description: "How far a particle stays from colliders. The strip's ground ignores it.",
  },
);

export type Restraints = Omit<z.output<z.ZodObject<typeof material>>, 'mass' | 'rolls'>;
export const NO_RESTRAINTS: Restraints = { stepDamping: 0, holdBack: 0, elasticity: 0 };
