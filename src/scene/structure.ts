import { isRestrained, type Body } from './bodies/index.ts';
import { InputError } from '../core/errors.ts';
import { entriesOf, FORCE_NAMES } from './forces/index.ts';
import { isLinked } from './constraints/index.ts';
import type { Scene } from './schema.ts';

function particlesOf(body: Body): unknown[] {
  switch (body.type) {
    case 'points': {
      const { positions, velocities, pinned, mass, links } = body;
      return [positions, velocities, pinned, Array.isArray(mass) && mass, links.map(({ pairs }) => pairs)];
    }
    case 'rope':
      return [body.particles, body.pinned, body.from, body.to];
    case 'cloth':
      return [body.columns, body.rows, body.pinned, body.pinnedAt, body.corner, body.across, body.down];
    case 'ropes':
      return [body.count, body.particlesPerRope];
    case 'gun':
    case 'cloud':
    case 'edge-launch':
    case 'surface-jump':
      return [body.count];
  }
}

function structureOf(
  { seed, iterations, forces, colliders, fates, bodies }: Scene,
  withParticles: boolean,
): string {
  return JSON.stringify([
    seed,
    FORCE_NAMES.map((name) => entriesOf(forces, name)),
    colliders.length,
    fates?.after,
    // Only repeated iterations need memory for the links' multipliers.
    iterations > 1 && bodies.some(isLinked),
    withParticles && bodies.map((body) => [body.type, isRestrained(body), body.rolls, ...particlesOf(body)]),
  ]);
}

/** True if two scenes have the same particles and kernels, so that one can become the other while running. */
export function sameStructure(one: Scene, other: Scene): boolean {
  // Moving the camera shares the bodies, which may list many points.
  const withParticles = one.bodies !== other.bodies;
  return structureOf(one, withParticles) === structureOf(other, withParticles);
}

/** True if two scenes differ at most in their view. */
export function samePhysics(one: Scene, other: Scene): boolean {
  const keys = Object.keys({ ...one, ...other }) as (keyof Scene)[];
  return keys.every(
    (key) =>
      key === 'view' || one[key] === other[key] || JSON.stringify(one[key]) === JSON.stringify(other[key]),
  );
}

export function requireSameStructure(running: Scene, next: Scene): void {
  if (sameStructure(running, next)) return;
  throw new InputError(
    'A running simulation cannot change its seed, its particles and their links, which forces, colliders and restraints act, whether links take more than one iteration, or what follows a fate. Create a new one.',
  );
}
