import { muzzleOf } from '../scene/bodies/index.ts';
import type { Slab } from '../scene/colliders/definition.ts';
import {
  geometryOf,
  hasShape,
  MAX_COLLIDERS,
  motionOf,
  type Collider,
  type ShapedGeometry,
} from '../scene/colliders/index.ts';
import type { Vector } from '../scene/fields.ts';
import { axesOf, rotated } from '../scene/motion/axes.ts';
import { pivotOf, poseAt, posed } from '../scene/motion/pose.ts';
import type { Scene } from '../scene/schema.ts';

/** The length of a gun's barrel, as a fraction of the camera's distance. */
const BARREL_LENGTH = 0.045;

/** A collider where its motion has taken it. A shape without slabs gets the axes of its turn as those, so that the turn shows. */
function geometryAt(collider: Collider, time: number): ShapedGeometry {
  const [geometry, motion] = [geometryOf(collider), motionOf(collider)];
  if (!motion) return geometry;
  const { origin, direction, centre = origin } = geometry;
  const slabs = geometry.slabs ?? axesOf([0, 0, 0]).map((axis): Slab => [...axis, 0]);
  const pose = poseAt(motion, time);
  return {
    ...geometry,
    origin: posed(pose, pivotOf(motion, centre), origin),
    direction: rotated(pose.axes, direction),
    slabs: slabs.map((slab): Slab => [...rotated(pose.axes, slab), slab[3]]),
  };
}

/**
 * The colliders that are not hidden, at a time in s, and a capsule for each gun's barrel, which is drawn but does not collide.
 * A solid strip is left to the drawing of the field's own.
 */
export function visibleColliders({ colliders, bodies, view }: Scene, time = 0): ShapedGeometry[] {
  const length = BARREL_LENGTH * view.camera.distance;
  const barrels = bodies.flatMap((body): ShapedGeometry[] => {
    const muzzle = muzzleOf(body);
    if (!muzzle || body.hidden) return [];
    const direction = muzzle.direction.map((value) => length * value) as Vector;
    return [{ shape: 'capsule', origin: muzzle.position, direction, radius: length / 8 }];
  });
  const shown = colliders.filter((collider) => !collider.hidden && !hasShape(collider, 'band'));
  return [...shown.map((collider) => geometryAt(collider, time)), ...barrels].slice(0, MAX_COLLIDERS);
}

/** Half the thickness with which the strip is drawn, in m. It is 0 unless the strip is solid. */
export function stripHalfThickness({ colliders, forces }: Scene): number {
  const bands = colliders.filter((collider) => !collider.hidden && hasShape(collider, 'band'));
  return Math.max(0, ...bands.map((band) => geometryOf(band, forces).direction[2]));
}
