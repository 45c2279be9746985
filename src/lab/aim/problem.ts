import { InputError } from '../../core/errors.ts';
import { Vec3 } from '../../cpu/common/vector.ts';
import { ColliderSet } from '../../cpu/contact/colliders.ts';
import { ForceField } from '../../cpu/forces/index.ts';
import type { Bearing, Gun } from '../../scene/bodies/gun.ts';
import { muzzleOf } from '../../scene/bodies/index.ts';
import { requireNoCollisions } from '../../scene/collisions.ts';
import { anyMoves } from '../../scene/colliders/index.ts';
import { LARGEST_NUMBER, type Vector } from '../../scene/fields.ts';
import { activeForces } from '../../scene/forces/index.ts';
import { parseScene } from '../../scene/parse.ts';
import type { Scene } from '../../scene/schema.ts';
import { requireEnsembleScene } from '../run-ensemble.ts';

/** Find the directions in which a shell fired from `from` passes through `to`. Both are in m. */
export interface AimProblem {
  from: Vector;
  to: Vector;
  /** The muzzle speed, in m/s. */
  speed: number;
}

/** A launch direction that passes near the target at about `time`, in s. */
export interface InitialGuess extends Bearing {
  time: number;
}

export function requireSpeed(speed: number): void {
  if (!(speed > 0)) throw new InputError(`speed: found ${speed}; allowed: a number > 0`);
}

/**
 * The scene with a single shell in place of its bodies, like those of its first gun if it has one. The shell stops
 * where it lands.
 */
export function singleShellScene(scene: Scene, { from, to, speed }: AimProblem): Scene {
  requireSpeed(speed);
  if (anyMoves(scene.colliders))
    throw new InputError(
      'colliders: found one with a motion; allowed for aiming: only colliders that stand still',
    );
  const gun = scene.bodies.find(muzzleOf);
  requireNoCollisions(gun, scene, 'aiming');
  const shell = {
    ...gun,
    type: 'gun',
    count: 1,
    position: from,
    speed,
    spreadDeg: 0,
    speedSpread: 0,
    rolls: false,
  };
  // Wind, a brake or a far mass can bring back a shell that has the energy to leave.
  const mayReturn = activeForces(scene.forces).some(({ name }) => name !== 'mobius');
  const escapeRadius = Math.max(
    scene.fates?.escapeRadius ?? 200,
    2 * Math.hypot(...from),
    2 * Math.hypot(...to),
  );
  const fates = {
    escapeRadius: mayReturn ? LARGEST_NUMBER : Math.min(escapeRadius, LARGEST_NUMBER),
    after: 'stop',
  };
  return requireEnsembleScene(parseScene({ ...scene, bodies: [shell], fates, view: {} }));
}

/** Points the gun of a scene from `singleShellScene`. */
export function withBearing(
  shellScene: Scene,
  { azimuthDeg, elevationDeg }: Bearing,
  duration = shellScene.duration,
): Scene {
  return {
    ...shellScene,
    duration,
    bodies: [{ ...(shellScene.bodies[0] as Gun), azimuthDeg, elevationDeg }],
  };
}

/** The point nearest to `place` at which a shell is `clearance` metres clear of the colliders. */
export function clearOfColliders(shellScene: Scene, place: Vector, clearance = 0): Vec3 {
  const radius = (shellScene.bodies[0] as Gun).particleRadius + clearance;
  return new ColliderSet(shellScene).nearestOutside(new Vec3(...place), radius);
}

/** Where a shell would land above a target that is in a collider or the strip's ground; otherwise the target. */
export function surfaceAbove(shellScene: Scene, target: Vector): Vec3 {
  const point = clearOfColliders(shellScene, target);
  return new ForceField(shellScene).sample(point).surface?.liftOut(point) ?? point;
}
