import { InputError } from '../core/errors.ts';
import { locateParticle, pinsOf } from '../scene/bodies/index.ts';
import type { Vector } from '../scene/fields.ts';
import { pinMotionOf } from '../scene/motion/pins.ts';
import { MAX_STEPS } from './clock.ts';
import { FINITE_RANGE, PARKING_DISTANCE } from './fates.ts';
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

/** The goal of a released pin, which stands for its path, since no particle can be held so far out. */
const ON_PATH: Vector = [PARKING_DISTANCE, 0, 0];
/** A released pin glides back to its path in this many steps. */
const RETURN_STEPS = 100;

/** The goal that a pin gets on release. Without a motion it has none, and stays where it is. */
export function goalOnRelease(
  { scene: { bodies }, steps }: Simulation,
  id: number,
): { position: Vector; arrival: number } | undefined {
  const moves = pinMotionOf(bodies[locateParticle(bodies, id).bodyIndex]!);
  return moves && { position: ON_PATH, arrival: Math.min(steps + RETURN_STEPS, MAX_STEPS) };
}

export function requireTether({ scene: { bodies } }: Simulation, id: number): void {
  const { bodyIndex } = locateParticle(bodies, id);
  if (bodies[bodyIndex]!.elasticity > 0) return;
  throw new InputError(
    `Particle ${id} has no anchor to move: it is not pinned, and its body has no elasticity.`,
  );
}
