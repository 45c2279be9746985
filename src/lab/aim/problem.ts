import { InputError } from '../../core/errors.ts';
import { Vec3 } from '../../cpu/common/vector.ts';
import { ColliderSet } from '../../cpu/contact/colliders.ts';
import { ForceField } from '../../cpu/forces/index.ts';
import type { Bearing, Gun } from '../../scene/bodies/gun.ts';
import { muzzleOf } from '../../scene/bodies/index.ts';
import { LARGEST_NUMBER, type Vector } from '../../scene/fields.ts';
import { activeForces } from '../../scene/forces/index.ts';
import { parseScene } from '../../scene/parse.ts';
import type { Scene } from '../../scene/schema.ts';
import { requireEnsembleScene } from '../run-ensemble.ts';

export interface AimProblem {
  from: Vector;
  to: Vector;
  /** m/s */
  speed: number;
}

/** A launch that passes the target at about this time, in s. */
export interface InitialGuess extends Bearing {
  time: number;
}

export function requireSpeed(speed: number): void {
  if (!(speed > 0)) throw new InputError(`speed: found ${speed}; allowed: a number > 0`);
}

/** One shell in the scene's field, like those of its first gun if it has one. It stops where it lands. */
export function singleShellScene(scene: Scene, { from, to, speed }: AimProblem): Scene {
  requireSpeed(speed);
  const gun = scene.bodies.find(muzzleOf);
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
  const far = Math.max(scene.fates?.escapeRadius ?? 200, 2 * Math.hypot(...from), 2 * Math.hypot(...to));
  const fates = { escapeRadius: mayReturn ? LARGEST_NUMBER : Math.min(far, LARGEST_NUMBER), after: 'stop' };
  return requireEnsembleScene(parseScene({ ...scene, bodies: [shell], fates, view: {} }));
}

/** `range` holds one gun of one shell. */
export function withBearing(
  range: Scene,
  { azimuthDeg, elevationDeg }: Bearing,
  duration = range.duration,
): Scene {
  return { ...range, duration, bodies: [{ ...(range.bodies[0] as Gun), azimuthDeg, elevationDeg }] };
}

/** The nearest place at which a shell is this far clear of the colliders, in m. */
export function clearOfColliders(range: Scene, place: Vector, clearance = 0): Vec3 {
  const [point, rest] = [new Vec3(...place), new Vec3()];
  const radius = (range.bodies[0] as Gun).particleRadius + clearance;
  return point.add(new ColliderSet(range.colliders).resolve(point, rest, radius, rest, 1).shift);
}

/** Where a shell would land above a target that is in a collider or the strip's ground; otherwise the target. */
export function surfaceAbove(range: Scene, target: Vector): Vec3 {
  const point = clearOfColliders(range, target);
  return new ForceField(range).sample(point).surface?.liftOut(point) ?? point;
}
