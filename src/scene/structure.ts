import { isGenerated, isRestrained } from './bodies/index.ts';
import { activeForces } from './forces/index.ts';
import type { Scene } from './schema.ts';

function structureOf({ seed, forces, colliders, fates, bodies }: Scene): string {
  return JSON.stringify([
    seed,
    activeForces(forces),
    colliders.length,
    fates?.after,
    bodies.map((body) =>
      isGenerated(body)
        ? [body.type, body.count, isRestrained(body)]
        : [body.positions, body.velocities, body.pinned, Array.isArray(body.mass) && body.mass],
    ),
  ]);
}

/** True if two scenes have the same particles and kernels, so that one can become the other while running. */
export function sameStructure(one: Scene, other: Scene): boolean {
  // Moving the camera shares the bodies, which may list many points.
  const skipped = one.bodies === other.bodies ? { bodies: [] } : {};
  return structureOf({ ...one, ...skipped }) === structureOf({ ...other, ...skipped });
}

export function requireSameStructure(running: Scene, next: Scene): void {
  if (sameStructure(running, next)) return;
  throw new Error(
    'A running simulation cannot change its seed, its particles, which forces, colliders and restraints act or what follows a fate. Create a new one.',
  );
}
