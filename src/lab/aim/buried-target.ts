import { Vec3 } from '../../cpu/common/vector.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Scene } from '../../scene/schema.ts';
import { HIT_TOLERANCE } from './aim.ts';
import { singleShellScene, surfaceAbove, type AimProblem } from './problem.ts';

export const BURIED_TARGET = 'The target is in the ground, so a projectile lands before it gets there.';

/** The point to aim at in place of a target that is in the ground, to 0.1 mm. It is undefined for any other target. */
export function unburiedTarget(scene: Scene, problem: AimProblem): Vector | undefined {
  const surface = surfaceAbove(singleShellScene(scene, problem), problem.to);
  if (surface.distanceTo(new Vec3(...problem.to)) < HIT_TOLERANCE) return undefined;
  return [surface.x, surface.y, surface.z].map((value) => Number(value.toFixed(4))) as Vector;
}
