// Collisions between particles. docs/collisions.md gives the method that these constants belong to.
import * as z from 'zod';
import { InputError } from '../core/errors.ts';
import { bodySize, isLinked, particleCount, radiusOf, type Body } from './bodies/index.ts';
import { surface } from './colliders/fields.ts';
import { quantity } from './fields.ts';
import { LIMITS } from './limits.ts';

export const collisionsSchema = z
  .strictObject({
    restitution: quantity(
      0,
      { min: 0, max: 1 },
      {
        title: 'Restitution',
        slider: [0, 1],
        description: 'The speed at which two particles part, over that at which they met.',
      },
    ),
    staticFriction: surface.staticFriction,
    kineticFriction: surface.kineticFriction,
  })
  .meta({
    title: 'Collisions',
    description:
      'Particles that have a radius collide with one another, in any body, unless a link joins them or their body opts out.',
  });

export type Collisions = z.output<typeof collisionsSchema>;

interface SceneParts {
  bodies: Body[];
  collisions?: Collisions | undefined;
}

export function collides(body: Body, { collisions }: Pick<SceneParts, 'collisions'>): boolean {
  return collisions !== undefined && body.collides !== false && radiusOf(body) > 0 && bodySize(body) > 0;
}

/** Whether links or collisions make the body's particles depend on others, so that none can fly alone. */
export function isCoupled(body: Body, scene: Pick<SceneParts, 'collisions'>): boolean {
  return isLinked(body) || collides(body, scene);
}

/** Refuses a body whose flights a study would follow one at a time. `study` is its subject, such as "a map". */
export function requireNoCollisions(
  body: Body | undefined,
  scene: Pick<SceneParts, 'collisions'>,
  study: string,
): void {
  if (body && collides(body, scene))
    throw new InputError(
      `collisions: found particles that collide, but ${study} flies each one alone; allowed: a scene without collisions, or a body with \`collides\` off`,
    );
}

export function collidingBodies(scene: SceneParts): Body[] {
  return scene.bodies.filter((body) => collides(body, scene));
}

export function hasCollisions(scene: SceneParts): boolean {
  return scene.collisions !== undefined && collidingBodies(scene).length > 0;
}

/** The least radius of a colliding particle, in m. */
export function leastRadiusOf(scene: SceneParts): number {
  return Math.min(...collidingBodies(scene).map(radiusOf));
}

export function refuseCollisionsPastLimits(scene: SceneParts, context: z.RefinementCtx): void {
  const bodies = collidingBodies(scene);
  const ratio = Math.max(0, ...bodies.map(radiusOf)) / leastRadiusOf(scene);
  for (const [found, limit, what, remedy] of [
    [particleCount(bodies), LIMITS.collidingParticles, 'colliding particles', ''],
    [bodies.length, LIMITS.collidingBodies, 'colliding bodies', ''],
    [
      Number(ratio.toPrecision(9)),
      LIMITS.radiusRatio,
      'times the least radius in the largest particle',
      '. Use a sphere collider for it, or switch off `collides` in a body',
    ],
  ] as const)
    if (found > limit)
      context.addIssue({
        code: 'custom',
        path: ['collisions'],
        message: `found ${found} ${what}; allowed: at most ${limit}${remedy}`,
      });
}

/** The neighbours that a particle lists, and the contacts whose load it keeps. No more equal spheres can touch one. */
export const MAX_NEIGHBOURS = 12;

/** A particle with more contacts than this is crowded, and collides with nothing in that step. */
export function contactLimitOf(radius: number, leastRadius: number): number {
  return Math.min(Math.round(MAX_NEIGHBOURS * (1 + radius / leastRadius) ** 2), 4000);
}

/** Lengths are fractions of the sum of two radii, unless they say otherwise. */
export const COLLISION_RULES = {
  /** A pair counts toward MAX_NEIGHBOURS within this gap, as a fraction of the least radius. */
  NEAR_GAP: 0.002,
  /** This much overlap is left alone. A loaded contact gets more, since lifting a pile would keep it stirring. */
  SLOP: 0.002,
  LOADED_SLOP: 0.01,
  /** A loaded contact keeps its load up to this gap, which the separation of its neighbours may open. */
  HELD_GAP: 0.02,
  /** Past this gap a particle has been moved from outside, and its contact is dropped. */
  LOST_GAP: 1,
  /** Jacobi's method is over-relaxed by these, for impulses and for separation. They are unstable from 4/3 and from 2. */
  RELAXATION: 1.3,
  SEPARATION_RELAXATION: 1.9,
  /** A supported pair rests if it meets more slowly than its forces would move it in this many steps. */
  RESTING_STEPS: 3,
  /** An impact is traced back by at most this many steps. */
  MAX_REWIND: 3,
  /** An impact waits for its turn only while each of its particles has at most this many contacts. */
  MAX_WAITING_CONTACTS: 6,
  /** A step shifts a particle by at most this fraction of its radius, so never through a collider. */
  MAX_SHIFT: 0.9,
  /** A crowded particle drifts within a cube of this side in each step, as a fraction of its radius. */
  DRIFT: 0.5,
  /** A step is too long if a pair closes by more than the first in it, or yields by the second. Both are fractions of the smaller radius. */
  MAX_APPROACH: 1,
  MAX_YIELD: 0.5,
};

/** The set of random numbers that gives a crowded particle's drift. */
export const DRIFT_DRAW = 14;
