import { InputError } from '../core/errors.ts';
import { bodySize, definitionOf, isLinked, type Body } from '../scene/bodies/index.ts';
import { contactConditionsOf, meshesOf, shapesOf } from '../scene/colliders/index.ts';
import { eventConditionsOf, eventsOf } from '../scene/fates.ts';
import { activeForces, type Forces } from '../scene/forces/index.ts';
import { pinMotionOf } from '../scene/motion/pins.ts';
import type { ListEntry, Scene } from '../scene/schema.ts';
import { optionalColumnsOf } from './columns.ts';

function particlesOf(body: Body): unknown[] {
  return [body.type, bodySize(body), definitionOf(body).structure?.(body), pinMotionOf(body) && 'moves'];
}

function structureOf(scene: Scene, withParticles: boolean): string {
  const { seed, iterations, forces, colliders, fates, bodies } = scene;
  return JSON.stringify([
    seed,
    activeForces(forces).map(({ name, entries, definition, parameters }) => [
      name,
      entries,
      definition.wgsl?.(parameters),
    ]),
    colliders.length,
    shapesOf(colliders),
    contactConditionsOf(colliders),
    meshesOf(colliders),
    fates?.after,
    eventConditionsOf(scene)?.wgsl,
    eventsOf(scene).map(({ fate }) => fate),
    // Only repeated iterations need memory for the links' multipliers.
    iterations > 1 && bodies.some(isLinked),
    scene.linkSolver === 'direct' && bodies.some(isLinked),
    bodies.map((body) => optionalColumnsOf(body, scene).map(({ name }) => name)),
    withParticles && bodies.map(particlesOf),
  ]);
}

/** True if two scenes have the same particles and kernels, so that one can become the other while running. */
export function sameStructure(one: Scene, other: Scene): boolean {
  // An edit of the view keeps the same bodies array, which spares comparing millions of listed points.
  const withParticles = one.bodies !== other.bodies;
  return structureOf(one, withParticles) === structureOf(other, withParticles);
}

/** A part of a scene as JSON, with its entries' names and visibility left out. */
function physicsOf(part: unknown): string | undefined {
  const unlisted = (list: readonly object[]): object[] =>
    list.map(({ name: _name, hidden: _hidden, ...physics }: ListEntry) => physics);
  if (Array.isArray(part)) return JSON.stringify(typeof part[0] === 'object' ? unlisted(part) : part);
  const { attractors } = (part ?? {}) as Forces;
  return JSON.stringify(attractors ? { ...(part as Forces), attractors: unlisted(attractors) } : part);
}

/** True if two scenes differ at most in their view, their names and what is hidden. */
export function samePhysics(one: Scene, other: Scene): boolean {
  const keys = Object.keys({ ...one, ...other }) as (keyof Scene)[];
  return keys.every(
    (key) =>
      ['view', 'name', 'description'].includes(key) ||
      one[key] === other[key] ||
      physicsOf(one[key]) === physicsOf(other[key]),
  );
}

export function requireSameStructure(running: Scene, next: Scene): void {
  if (sameStructure(running, next)) return;
  throw new InputError(
    'A running simulation cannot change its seed, its precision, its link solver, its particles and their links, which forces, colliders and restraints act, which bodies collide, whether any collider moves, a mesh, a formula, its events or records, whether links take more than one iteration, or what follows a fate. Create a new one.',
  );
}
