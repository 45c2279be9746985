import { cached } from '../core/cache.ts';
import {
  bodySchema,
  definitionOf,
  emissionOf,
  isGenerated,
  listedLinkCount,
  particleCount,
  radiusOf,
  type Body,
} from './bodies/index.ts';
import { colliderSchema, conflictOf, MAX_COLLIDERS, type Collider } from './colliders/index.ts';
import { collisionsSchema, refuseCollisionsPastLimits } from './collisions.ts';
import { eventConditionsOf, fatesSchema } from './fates.ts';
import { integer, quantity } from './fields.ts';
import { flightsSchema } from './flights.ts';
import { activeForces, forcesSchema, type Forces } from './forces/index.ts';
import { compiles } from './formula/fields.ts';
import { LIMITS } from './limits.ts';
import { pinMotionFault } from './motion/pins.ts';
import { requireDrawable, viewSchema } from './view.ts';
import * as z from 'zod';

export const RECORDS = ['energy', 'lyapunov'] as const;

export function hasRecord(
  { records }: { records?: readonly string[] | undefined },
  name: (typeof RECORDS)[number],
): boolean {
  return records?.includes(name) ?? false;
}

interface SceneParts {
  bodies: Body[];
  colliders: Collider[];
  forces: Forces;
}

/** A body, a collider or an attractor. */
export interface ListEntry {
  type?: string;
  name?: string | undefined;
  hidden?: boolean | undefined;
}

/** The scene's lists whose entries have a name and can be hidden, each with its path. */
export function listedEntries({ bodies, colliders, forces }: SceneParts): [string[], readonly ListEntry[]][] {
  return [
    [['bodies'], bodies],
    [['colliders'], colliders],
    [['forces', 'attractors'], forces.attractors ?? []],
  ];
}

/** Refuses what is wrong only in combination. */
function refuseConflicts(
  { dt, bodies, colliders, forces }: SceneParts & { dt: number },
  context: z.RefinementCtx,
): void {
  const refuse = (path: (string | number)[], message: string): void =>
    context.addIssue({ code: 'custom', path, message });
  const active = activeForces(forces);
  const surfaces = active.filter(({ definition }) => definition.hasSurface).map(({ name }) => name);
  if (surfaces.length > 1)
    refuse(['forces'], `found ${surfaces.join(' and ')}; allowed: one force with a surface`);
  for (const [index, body] of bodies.entries()) {
    const { requires } = definitionOf(body);
    if (requires && !active.some(({ name }) => name === requires.force)) {
      refuse(
        ['bodies', index, 'type'],
        `found "${body.type}", which ${requires.because}; allowed: only in a scene with forces.${requires.force} ({} gives the defaults)`,
      );
    }
    const { lifetime = dt } = emissionOf(body) ?? {};
    if (lifetime < dt)
      refuse(['bodies', index, 'lifetime'], `found ${lifetime}; allowed: at least one step, and dt is ${dt}`);
    // A body that has been refused may have pins without a start, or a formula without a value.
    const fault = context.issues.length === 0 && pinMotionFault(body);
    if (fault) refuse(['bodies', index, 'motion'], fault);
    if (body.rolls && radiusOf(body) === 0) {
      const key = isGenerated(body) ? 'particleRadius' : 'radius';
      refuse(['bodies', index, key], 'found 0; allowed: more than 0 in a body that rolls');
    }
  }
  for (const [index, collider] of colliders.entries()) {
    const conflict = conflictOf(collider, forces);
    if (conflict) refuse(['colliders', index, 'type'], conflict);
  }
  for (const [path, entries] of listedEntries({ bodies, colliders, forces })) {
    const names = new Set<string>();
    for (const [index, { name }] of entries.entries()) {
      if (name === undefined) continue;
      if (names.has(name) || /^\d+$|[.=]/.test(name))
        refuse(
          [...path, index, 'name'],
          `found ${JSON.stringify(name)}; allowed: a name that no other in its list has, is not a number and holds no "." or "="`,
        );
      names.add(name);
    }
  }
  const listedLinks = bodies.reduce((sum, body) => sum + listedLinkCount(body), 0);
  for (const [total, limit, what] of [
    [particleCount(bodies), LIMITS.particles, 'particles'],
    [listedLinks, LIMITS.listedLinks, 'listed links'],
  ] as const)
    if (total > limit) refuse(['bodies'], `found ${total} ${what}; allowed: at most ${limit}`);
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- The Scene type is inferred from this schema.
const sceneSchemaWith = (forces: ReturnType<typeof forcesSchema>) =>
  z
    .strictObject({
      $schema: z.string().optional().meta({
        title: 'Schema',
        description: 'The path of the JSON Schema, for editors. Halftwist ignores it.',
      }),
      version: z.literal(1).meta({ title: 'Version', description: 'The format version.' }),
      name: z.string().max(200).optional().meta({ title: 'Name', description: 'The heading on the page.' }),
      description: z.string().max(2000).optional().meta({
        title: 'Description',
        description: 'What the scene shows and what to try.',
      }),
      dt: quantity(
        0.004,
        { above: 0 },
        {
          title: 'Step',
          unit: 's',
          slider: [0.001, 0.04],
          description:
            'The time step. Halving it doubles the work and quarters the error of a smooth flight.',
        },
      ),
      duration: quantity(
        300,
        { min: 0 },
        {
          title: 'Duration',
          unit: 's',
          description: 'How long the commands and the laboratory simulate. The picture on the page runs on.',
        },
      ),
      seed: integer(
        1,
        { min: 0, max: 2 ** 32 - 1 },
        {
          title: 'Seed',
          description: 'The seed of the random generator that places the particles.',
        },
      ),
      iterations: integer(
        1,
        { min: 1, max: 1000 },
        {
          title: 'Iterations',
          slider: [1, 32],
          description:
            "The solver's iterations over the links in each step. A shorter step usually does more for the same work.",
        },
      ),
      // These two have no default in a parsed scene, so that a scene without them is stored as format version 1 began.
      linkSolver: z.enum(['iterative', 'direct']).optional().meta({
        title: 'Link solver',
        default: 'iterative',
        description:
          'How links are solved. `direct` solves chains, trees and the rows and columns of cloth exactly, which allows about ten times the step and keeps energy. `iterative` solves one link at a time, and damps all motion a little.',
      }),
      precision: z.enum(['single', 'extended']).optional().meta({
        title: 'Precision',
        default: 'single',
        description:
          "The GPU's precision. `extended` carries the rounding errors of position and displacement in a second f32, for slow motion far from the origin, long runs and weak forces. The CPU always computes in f64.",
      }),
      forces: forces.prefault({}).meta({ title: 'Forces', description: 'A force that is absent is off.' }),
      colliders: z
        .array(colliderSchema)
        .max(MAX_COLLIDERS)
        .default(() => [])
        .meta({ title: 'Colliders', description: 'Solids that particles bounce off and slide on.' }),
      bodies: z.array(bodySchema).max(LIMITS.bodies).meta({
        title: 'Bodies',
        description: 'The sets of particles. Particle ids count from 0 through the bodies in order.',
      }),
      collisions: collisionsSchema.optional(),
      fates: fatesSchema.optional(),
      flights: flightsSchema.optional(),
      records: z.array(z.enum(RECORDS)).max(RECORDS.length).optional().meta({
        title: 'Records',
        default: [],
        description:
          "Further columns of a state: each particle's `energy` per unit mass with its change since the start, and its finite-time `lyapunov` exponent.",
      }),
      view: viewSchema.prefault({}),
    })
    .superRefine(refuseConflicts)
    .superRefine(refuseCollisionsPastLimits)
    .superRefine(compiles(eventConditionsOf))
    .superRefine(compiles(requireDrawable));

/** The schema of a scene, with the forces that are registered at present. */
export function sceneSchema(): ReturnType<typeof sceneSchemaWith> {
  const forces = forcesSchema();
  return cached(forces, 'scene', () => sceneSchemaWith(forces));
}

/** A scene with every default filled in. */
export type Scene = z.output<ReturnType<typeof sceneSchema>>;
/** A scene as it may be written. */
export type SceneInput = z.input<ReturnType<typeof sceneSchema>>;
