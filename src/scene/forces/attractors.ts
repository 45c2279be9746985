import * as z from 'zod';
import { listing, quantity, point } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { defineForce } from './definition.ts';

const attractor = z
  .strictObject({
    ...listing,
    position: point([0, 0, 0], {
      title: 'Position',
      description: "The attractor's position, which is fixed.",
    }),
    gm: quantity(
      50,
      {},
      {
        title: 'Attractor gm',
        unit: 'm³/s²',
        slider: [0, 500],
        description: 'The gravitational parameter: G times the mass. A negative one repels.',
      },
    ),
    softening: quantity(
      0,
      { min: 0 },
      {
        title: 'Softening',
        unit: 'm',
        slider: [0, 20],
        description: 'The Plummer length, which spreads the mass out so that a close pass stays gentle.',
      },
    ),
  })
  .meta({ title: 'Attractor', description: 'A fixed point mass.' });

const schema = z
  .array(attractor)
  .max(LIMITS.attractors)
  .meta({ title: 'Attractors', description: 'Fixed point masses.' });

export type Attractors = z.output<typeof schema>;

/** The greatest |gm|/r³ in 1/s², and the least r² in m², that a shader computes with. Both are well within an f32. */
const MAX_RATE = 1e36;
const MIN_RANGE_SQUARED = 1e-36;

/** The square of the softening length, in m². It is raised just enough to keep the field finite at the centre itself. */
export function softeningSquaredOf({ gm, softening }: Attractors[number]): number {
  return Math.max(softening ** 2, Math.cbrt(gm / MAX_RATE) ** 2, MIN_RANGE_SQUARED);
}

export const attractors = defineForce({
  schema,
  cost: 0.25,
  uniforms: (all) => ({
    all: all.map((each) => ({
      position: each.position,
      gm: each.gm,
      softeningSquared: softeningSquaredOf(each),
    })),
  }),
  pointMasses: (all) =>
    all.map(({ gm, softening }, index) => ({
      gm,
      minRange: softening,
      softeningPath: `forces.attractors.${index}.softening`,
    })),
  lights: (all) =>
    all.filter(({ hidden }) => !hidden).map(({ position }) => ({ position, radius: 0, isKey: false })),
});
