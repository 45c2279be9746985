// What the surfaces that a particle touches do to its velocity. Velocities are in m per step, and forces in m per step².
import { CONTACT_RULES } from '../../scene/colliders/rules.ts';
import { Vec3 } from '../common/vector.ts';
import type { SurfaceMotion } from './moving-frame.ts';
import { project } from './projection.ts';
import { normalSpeedOf, slideAmong, velocityOfSurface, type Friction } from './slide.ts';
import type { Tangent } from './surfaces.ts';

/** A bounce comes to rest if it is slower than the speed that the forces give in this many steps. */
const REST_STEPS = 2;

export interface Response {
  velocity: Vec3;
  /** The sum of the normal impulses that stop the approach, if any surface is loaded. */
  support?: Vec3;
  /** The particle moves with the loaded surfaces. */
  sticks?: boolean;
  /** The motion of the surface with the greatest load, if that moves. */
  carrier?: SurfaceMotion | undefined;
  /** The surfaces close on it like a vice, which would throw it out at any speed. */
  crushed?: boolean;
}

/**
 * Applies the impulses of the touched surfaces together, as they will move `ahead` steps from now. Given the `force` that
 * presses on them, they may bounce.
 */
export function respond(
  touched: readonly Tangent[],
  rounding: number,
  velocity: Vec3,
  ahead: number,
  force?: Vec3,
): Response {
  if (touched.length === 0) return { velocity };
  const speedOf = touched.some(({ motion }) => motion)
    ? (surface: Tangent): number => normalSpeedOf(surface, velocity, ahead)
    : undefined;
  const stopped = project(velocity, 'velocity', touched, rounding, speedOf);
  const { vector: sliding, loaded, duals } = stopped;
  if (loaded.length === 0) return { velocity };
  const support = new Vec3().copy(sliding).add(velocity, -1);

  // Poisson's restitution: each surface gives back a fraction of its own load. Friction is in proportion to both.
  const rebound = new Vec3();
  const frictions: Friction[] = [];
  let [greatestRestitution, greatestLoad, staticLimit, kineticImpulse] = [0, -Infinity, 0, 0];
  let carrier: SurfaceMotion | undefined;
  for (let at = 0; at < loaded.length; at++) {
    const { collider, normal, motion } = loaded[at]!;
    const load = support.dot(duals[at]!);
    const steadyLoad = force && (motion?.acceleration.dot(duals[at]!) ?? 0) - force.dot(duals[at]!);
    const bounces =
      steadyLoad !== undefined &&
      collider.restitution * Math.abs(load) > REST_STEPS * steadyLoad * Math.sign(load);
    const restitution = bounces ? collider.restitution : 0;
    rebound.add(normal, restitution * load);
    greatestRestitution = Math.max(greatestRestitution, restitution);
    if (load > greatestLoad) carrier = motion;
    greatestLoad = Math.max(greatestLoad, load);
    const friction = {
      staticLimit: collider.staticFriction * (1 + restitution) * Math.abs(load),
      kineticImpulse: collider.kineticFriction * (1 + restitution) * Math.abs(load),
    };
    if (speedOf) frictions.push(friction);
    staticLimit += friction.staticLimit;
    kineticImpulse += friction.kineticImpulse;
  }
  // In a narrow wedge the loads nearly cancel. Unequal rebounds would not, and would add energy without this limit.
  const limit = greatestRestitution * support.length();
  if (rebound.length() > limit) rebound.scale(limit / rebound.length());

  const slip = sliding.length();
  if (speedOf) {
    const fastest = Math.max(...touched.map((surface) => velocityOfSurface(surface, ahead).length()));
    const crushed = slip > 2 * velocity.length() + CONTACT_RULES.MAX_SQUEEZE * fastest;
    const sticks = slideAmong(stopped, frictions, ahead);
    return { velocity: sliding.add(rebound), support, sticks, carrier, crushed };
  }
  // A point slips the same way on every loaded surface, so their Coulomb frictions add.
  const sticks = slip <= Math.max(staticLimit, kineticImpulse);
  sliding.scale(sticks ? 0 : 1 - kineticImpulse / slip);
  return { velocity: sliding.add(rebound), support, sticks };
}
