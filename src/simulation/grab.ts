import { InputError } from '../core/errors.ts';
import { locateParticle, pinsOf } from '../scene/bodies/index.ts';
import type { Vector } from '../scene/fields.ts';
import { MAX_STEPS } from './clock.ts';
import { FINITE_RANGE } from './fates.ts';
import type { Simulation } from './simulation.ts';

export function requireVector(what: string, vector: Vector): void {
  if (vector.length === 3 && vector.every(Number.isFinite) && Math.hypot(...vector) < FINITE_RANGE) return;
  throw new InputError(
    `The ${what} is [${vector.join()}]; allowed: three numbers under ${FINITE_RANGE.toExponential()}.`,
  );
}

/** The step count at which a move that begins now and takes `seconds` is over. It takes at least one step. */
export function arrivalStep({ steps, scene }: Simulation, seconds: number): number {
  if (!(seconds >= 0)) throw new InputError(`A move cannot take ${seconds} s; allowed: 0 or more.`);
  return Math.min(steps + Math.max(1, Math.round(seconds / scene.dt)), MAX_STEPS);
}

export function isPin({ scene: { bodies } }: Simulation, id: number): boolean {
  const { bodyIndex, index } = locateParticle(bodies, id);
  return pinsOf(bodies[bodyIndex]!).has(index);
}

export function requireTether({ scene: { bodies } }: Simulation, id: number): void {
  const { bodyIndex } = locateParticle(bodies, id);
  if (bodies[bodyIndex]!.elasticity > 0) return;
  throw new InputError(
    `Particle ${id} has no anchor to move: it is not pinned, and its body has no elasticity.`,
  );
}
