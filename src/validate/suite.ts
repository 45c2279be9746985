import { InputError } from '../core/errors.ts';
import { bodySize, hasFlights, particleCount } from '../scene/bodies/index.ts';
import { hasCollisions } from '../scene/collisions.ts';
import { sceneCost } from '../scene/cost.ts';
import { isAdaptive } from '../scene/flights.ts';
import type { Scene } from '../scene/schema.ts';
import { stepsFor } from '../simulation/run.ts';
import type { Check } from './check.ts';
import { accumulatedRounding } from './checks/accumulated-rounding.ts';
import { adaptiveFlights } from './checks/adaptive-flights.ts';
import { angularMomentum } from './checks/angular-momentum.ts';
import { bookkeeping } from './checks/bookkeeping.ts';
import { collisionSteps } from './checks/collisions.ts';
import { ensembleStatistics } from './checks/laboratory.ts';
import { longFates } from './checks/long-fates.ts';
import { oneStep } from './checks/one-step.ts';
import { repeatability } from './checks/repeatability.ts';
import { shortFlights } from './checks/short-flights.ts';

export interface ValidationCase {
  name: string;
  scene: Scene;
  checks: Check[];
}

export const SHORT_STEPS = 500;
const COLLISION_STEPS = 800;
export const MOMENTUM_STEPS = 15_000;
/** 300 s at the default step. */
export const LONG_STEPS = 75_000;
export const ADAPTIVE_FLIGHTS = 256;
/** Rounding is followed for up to this many steps, which are 4.7 hours at the default step. */
const ROUNDING_STEPS = 2 ** 22;
/** Budgets in particle-steps, which keep a scene's validation to about a minute on a software adapter. */
const SHORT_FLIGHT_BUDGET = 2 ** 27;
const LONG_FLIGHT_BUDGET = 2 ** 25;

function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(Math.floor(value), min), max);
}

/** Every check that applies to a user's scene. */
export function suiteFor(name: string, scene: Scene): ValidationCase[] {
  if (particleCount(scene.bodies) === 0)
    throw new InputError('bodies: found no particles, so there is nothing to validate');
  const steps = clamp(stepsFor(scene.duration, scene.dt), 1, LONG_STEPS);
  // The other checks follow each particle by itself.
  if (hasCollisions(scene))
    return [
      { name, scene, checks: [collisionSteps(Math.min(steps, COLLISION_STEPS)), repeatability, bookkeeping] },
      ...suiteFor(`${name}, without collisions`, { ...scene, collisions: undefined }),
    ];
  const checks = [
    oneStep,
    shortFlights(clamp(SHORT_FLIGHT_BUDGET / sceneCost(scene), 16, SHORT_STEPS)),
    repeatability,
    bookkeeping,
  ];
  if (steps > SHORT_STEPS || scene.precision === 'extended')
    checks.push(accumulatedRounding(clamp(stepsFor(scene.duration, scene.dt), SHORT_STEPS, ROUNDING_STEPS)));
  const hasFree = scene.bodies.some((body) => hasFlights(body) && bodySize(body) > 0);
  if (hasFree && scene.forces.mobius) checks.push(angularMomentum(Math.min(steps, MOMENTUM_STEPS)));
  if (hasFree && scene.fates)
    checks.push(ensembleStatistics, longFates(clamp(LONG_FLIGHT_BUDGET / steps, 1, 2048), steps));
  if (hasFree && scene.fates && isAdaptive(scene)) checks.push(adaptiveFlights(ADAPTIVE_FLIGHTS, steps));
  return [{ name, scene, checks }];
}
