import * as z from 'zod';
import { LARGEST_NUMBER, vectorSchema } from '../fields.ts';
import { index, name, pinned, refuseStrayPins } from './common.ts';
import { linkMaterial, restLength } from './link-fields.ts';
import { MASS, material, particleRadius } from './material.ts';

/** Their numbers share one uniform buffer. */
const MAX_LINK_GROUPS = 1024;
/** Enough to fill an error message; a wrong list may hold millions. */
const MOST_PAIRS_REFUSED = 100;

const oneMass = z.number().gt(0).max(LARGEST_NUMBER);

const linkGroup = z
  .strictObject({
    pairs: z
      .array(z.array(index).length(2))
      .meta({ title: 'Pairs', description: 'The two ends of each link, counted from 0 within the body.' }),
    ...linkMaterial,
    restLength,
  })
  .meta({ title: 'Links', description: 'Links that are made alike.' });

function refuseStrayPairs(
  links: readonly z.output<typeof linkGroup>[],
  count: number,
  context: z.RefinementCtx,
): void {
  let refused = 0;
  for (const [group, { pairs }] of links.entries()) {
    for (const [at, [one = 0, other = -1]] of pairs.entries()) {
      const stray = Math.max(one, other) >= count;
      if ((!stray && one !== other) || refused++ >= MOST_PAIRS_REFUSED) continue;
      context.addIssue({
        code: 'custom',
        path: ['links', group, 'pairs', at],
        message: stray
          ? `found [${one},${other}], but there is no particle ${Math.max(one, other)}; allowed: indices below the body's ${count} positions`
          : `found [${one},${other}], which links particle ${one} to itself; allowed: two different particles`,
      });
    }
  }
}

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
    pinned,
    links: z
      .array(linkGroup)
      .max(MAX_LINK_GROUPS)
      .default(() => [])
      .meta({ title: 'Links', description: 'Springs and rods between the particles.' }),
    radius: particleRadius,
    ...material,
    mass: z
      .union([oneMass, z.array(oneMass)])
      .default(1)
      .meta({ ...MASS }),
  })
  .superRefine(({ positions, velocities, mass, pinned: pins, links }, context) => {
    const count = positions.length;
    for (const [key, list] of Object.entries({ velocities, mass })) {
      if (Array.isArray(list) && list.length !== count) {
        context.addIssue({
          code: 'custom',
          path: [key],
          message: `found a list of ${list.length}; allowed: one entry for each of the ${count} positions`,
        });
      }
    }
    refuseStrayPins(pins, count, context);
    refuseStrayPairs(links, count, context);
  })
  .meta({ title: 'Points', description: 'Particles listed one by one.' });

export type Points = z.output<typeof pointsSchema>;
