import { muzzleOf } from '../scene/bodies/index.ts';
import { MAX_COLLIDERS, type Collider } from '../scene/colliders/index.ts';
import type { Vector } from '../scene/fields.ts';
import type { Scene } from '../scene/schema.ts';

/** The length of a gun's barrel, as a fraction of the camera's distance. */
const BARREL_LENGTH = 0.045;

/** The colliders that are not hidden, and a capsule for each gun's barrel, which is drawn but does not collide. */
export function visibleColliders({ colliders, bodies, view }: Scene): Collider[] {
  const length = BARREL_LENGTH * view.camera.distance;
  const barrels = bodies.flatMap((body): Collider[] => {
    const muzzle = muzzleOf(body);
    if (!muzzle || body.hidden) return [];
    const to = muzzle.direction.map((value, axis) => muzzle.position[axis]! + length * value) as Vector;
    return [
      {
        type: 'capsule',
        from: muzzle.position,
        to,
        radius: length / 8,
        staticFriction: 0,
        kineticFriction: 0,
        restitution: 0,
      },
    ];
  });
  return [...colliders.filter(({ hidden }) => !hidden), ...barrels].slice(0, MAX_COLLIDERS);
}
