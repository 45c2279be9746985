import * as z from 'zod';
import { graphTopology } from '../constraints/graph.ts';
import { linkMaterial, restLength } from '../constraints/link-fields.ts';
import { listing, LARGEST_NUMBER, vectorSchema, type FieldInfo, type Vector } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { longList, MAX_REPORTED } from '../long-list.ts';
import { index, isIndex, isNumbers, pinned, requirePinsWithin } from './common.ts';
import { defineBody } from './definition.ts';
import { MASS, material, particleRadius } from './material.ts';

function vectorList(info: FieldInfo): z.ZodType<Vector[], Vector[]> {
  return longList(vectorSchema, (value) => isNumbers(value, 3)).meta({ ...info });
}

const oneMass = z.number().gt(0).max(LARGEST_NUMBER);
const isMass = (value: unknown): boolean => typeof value === 'number' && value > 0 && value <= LARGEST_NUMBER;
const isPair = (value: unknown): boolean =>
  Array.isArray(value) && value.length === 2 && isIndex(value[0]) && isIndex(value[1]);

const linkGroupSchema = z
  .strictObject({
    pairs: longList(z.array(index).length(2), isPair).meta({
      title: 'Pairs',
      description: 'The two ends of each link, counted from 0 within the body.',
    }),
    ...linkMaterial,
    restLength,
  })
  .meta({ title: 'Links', description: 'A group of links that share their stiffness and damping.' });

function requirePairsWithin(
  links: readonly z.output<typeof linkGroupSchema>[],
  count: number,
  context: z.RefinementCtx,
): void {
  let refused = 0;
  for (const [group, { pairs }] of links.entries()) {
    for (const [at, [one = 0, other = -1]] of pairs.entries()) {
      const outOfRange = Math.max(one, other) >= count;
      if ((!outOfRange && one !== other) || refused++ >= MAX_REPORTED) continue;
      context.addIssue({
        code: 'custom',
        path: ['links', group, 'pairs', at],
        message: outOfRange
          ? `found [${one},${other}], but there is no particle ${Math.max(one, other)}; allowed: indices below the body's ${count} positions`
          : `found [${one},${other}], which links particle ${one} to itself; allowed: two different particles`,
      });
    }
  }
}

const schema = z
  .strictObject({
    type: z.literal('points'),
    ...listing,
    positions: vectorList({
      title: 'Positions',
      unit: 'm',
      isPoint: true,
      description: 'The initial position of each particle.',
    }),
    velocities: vectorList({
      title: 'Velocities',
      unit: 'm/s',
      description: 'The initial velocity of each particle. If left out, they start at rest.',
    }).optional(),
    pinned,
    links: z
      .array(linkGroupSchema)
      .max(LIMITS.linkGroups)
      .default(() => [])
      .meta({ title: 'Links', description: 'Springs and rods between the particles.' }),
    radius: particleRadius,
    ...material,
    mass: z
      .union([oneMass, longList(oneMass, isMass)])
      .prefault(1)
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
    requirePinsWithin(pins, count, context);
    requirePairsWithin(links, count, context);
  })
  .meta({ title: 'Points', description: 'Particles listed one by one.' });

export type Points = z.output<typeof schema>;

export const points = defineBody({
  schema,
  size: ({ positions }) => positions.length,
  structure: (body) => [
    body.positions,
    body.velocities,
    body.pinned,
    Array.isArray(body.mass) && body.mass,
    body.links.map(({ pairs }) => pairs),
  ],
  // The shader reads listed starts from a buffer. Only a map, whose body is one point, takes them from here.
  uniforms: ({ positions, velocities }) => ({
    position: positions[0]!,
    velocity: velocities?.[0] ?? [0, 0, 0],
  }),
  pins: (body) => body.pinned,
  topology: ({ positions, links, pinned }) => graphTopology(positions, links, pinned),
});
