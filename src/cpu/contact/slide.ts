// What the surfaces' own motion adds to an impulse. Velocities are in m per step, and `ahead` is a time in steps.
import { Vec3 } from '../common/vector.ts';
import type { Projection } from './projection.ts';
import type { Tangent } from './surfaces.ts';

/** A loaded surface's friction. */
export interface Friction {
  staticLimit: number;
  kineticImpulse: number;
}

export function velocityOfSurface({ motion }: Tangent, ahead: number): Vec3 {
  return motion ? new Vec3().copy(motion.velocity).add(motion.acceleration, ahead) : new Vec3();
}

/** The speed along the normal that keeps a particle out. In a turning frame, a slide has the acceleration 2 ω × u. */
export function normalSpeedOf(surface: Tangent, velocity: Vec3, ahead: number): number {
  if (!surface.motion) return 0;
  const own = velocityOfSurface(surface, ahead);
  const coriolis = new Vec3()
    .copy(surface.motion.spin)
    .cross(new Vec3().copy(velocity).add(own, -1))
    .scale(2);
  return own.add(coriolis, ahead).dot(surface.normal);
}

/**
 * Applies Coulomb's friction to a projected velocity in place, and returns whether it sticks. Surfaces that move together
 * act as one, and others act in turn.
 */
export function slideAmong(
  { vector, loaded, duals }: Projection,
  frictions: readonly Friction[],
  ahead: number,
): boolean {
  const velocities = loaded.map((surface) => velocityOfSurface(surface, ahead));
  let sticks = false;
  for (const [at, own] of velocities.entries()) {
    const alike = velocities.map((other) => other.distanceTo(own) === 0);
    if (alike.indexOf(true) < at) continue;
    const total = (key: keyof Friction): number =>
      frictions.reduce((sum, friction, each) => sum + (alike[each] ? friction[key] : 0), 0);
    // Only what the loaded surfaces leave free can slip.
    const relative = new Vec3().copy(vector).add(own, -1);
    const slip = new Vec3().copy(relative);
    for (const [each, { normal }] of loaded.entries()) slip.add(duals[each]!, -relative.dot(normal));
    const speed = loaded.length < 3 ? slip.length() : 0;
    sticks = speed <= Math.max(total('staticLimit'), total('kineticImpulse'));
    vector.add(slip, sticks ? -1 : -total('kineticImpulse') / speed);
  }
  return sticks;
}
