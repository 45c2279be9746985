import { bodySize, isLinked, linkCount, type Body } from './bodies/index.ts';
import { collides } from './collisions.ts';
import { eventConditionsOf } from './fates.ts';
import { activeForces } from './forces/index.ts';
import { hasRecord, type Scene } from './schema.ts';

/** These costs are in free steps. A linked particle is loaded and stored at every step, and so are the ends of every link. */
const LINKED_PARTICLE_COST = 4;
const LINK_COST = 3;
const COLLISION_COST = 30;
/** The Lyapunov exponent multiplies the cost of a step by about this. */
const LYAPUNOV_FACTOR = 5;

/** The number of entries in the forces that are lists, such as attractors. */
export function forceEntries({ forces }: Scene): number {
  return Object.values(forces).reduce((sum, force) => sum + (Array.isArray(force) ? force.length : 0), 0);
}

/** A rough cost of one free particle's step, in steps through the Möbius field alone. */
export function stepCost(scene: Scene): number {
  const forces = activeForces(scene.forces).map(
    ({ definition, entries }) => entries * (definition.cost ?? 0),
  );
  const cost = forces.reduce(
    (sum, each) => sum + each,
    1 + 3 * scene.colliders.length + (eventConditionsOf(scene)?.cost ?? 0),
  );
  return (
    cost * (scene.precision === 'extended' ? 1.5 : 1) * (hasRecord(scene, 'lyapunov') ? LYAPUNOV_FACTOR : 1)
  );
}

/** A rough cost of one step of a body, in steps of a free particle without colliders. */
export function bodyCost(scene: Scene, body: Body): number {
  const perParticle =
    stepCost(scene) +
    (isLinked(body) ? LINKED_PARTICLE_COST : 0) +
    (collides(body, scene) ? COLLISION_COST : 0);
  return bodySize(body) * perParticle + LINK_COST * scene.iterations * linkCount(body);
}

export function sceneCost(scene: Scene): number {
  return scene.bodies.reduce((sum, body) => sum + bodyCost(scene, body), 0);
}
