import { isCoupled } from '../scene/collisions.ts';
import { geometryOf } from '../scene/colliders/index.ts';
import type { Scene } from '../scene/schema.ts';
import type { Backend } from '../simulation/backend.ts';
import type { Simulation } from '../simulation/simulation.ts';

/** The largest relative error of one correctly rounded f32 operation. */
export const ULP = 2 ** -23;

/** One particle's error in one quantity, and the tolerance for it. */
export interface Deviation {
  id: number;
  quantity: string;
  /** The error and the tolerance are both in `unit`. */
  error: number;
  tolerance: number;
  unit: string;
}

export interface CheckResult {
  passed: boolean;
  summary: string;
  /** The particle that used the most of its tolerance. */
  worst?: Deviation;
}

export interface Check {
  name: string;
  run(backend: Backend, scene: Scene): Promise<CheckResult>;
}

const NOT_APPLICABLE = 'nothing to compare';

/** The result of a check when the scene gives it nothing to compare. It is neither a failure nor evidence. */
export function notApplicable(reason: string): CheckResult {
  return { passed: true, summary: `${NOT_APPLICABLE}: ${reason}` };
}

export function isApplicable({ summary }: CheckResult): boolean {
  return !summary.startsWith(NOT_APPLICABLE);
}

/** Whether a step costs a software adapter tens of times what a free particle's does, so that checks take fewer. */
export function hasCostlySteps(scene: Scene): boolean {
  return scene.colliders.length > 0 || scene.bodies.some((body) => isCoupled(body, scene));
}

export const ROUNDING_LOSS_REMEDY = 'Set precision = extended.';

/** A failure if the simulation has flagged any particle for rounding loss, which is the scene's fault and not the GPU's. */
export async function roundingLossResult(simulation: Simulation): Promise<CheckResult | undefined> {
  const { roundingLoss } = await simulation.countFates();
  if (roundingLoss === 0) return undefined;
  return {
    passed: false,
    summary: `${roundingLoss} of ${simulation.count} particles lost motion to rounding in single precision, within ${simulation.steps} steps. ${ROUNDING_LOSS_REMEDY}`,
  };
}

/** The error as a fraction of its tolerance, so over 1 fails. A NaN gives Infinity. */
export function errorRatio({ error, tolerance }: Deviation): number {
  const fraction = error === 0 ? 0 : error / tolerance;
  return Number.isNaN(fraction) ? Infinity : fraction;
}

export function worstOf(deviations: Iterable<Deviation>): Deviation | undefined {
  let worst: Deviation | undefined;
  for (const deviation of deviations)
    if (!worst || errorRatio(deviation) > errorRatio(worst)) worst = deviation;
  return worst;
}

/**
 * The magnitude, in m, of the coordinates that forces and contact subtract for a point at this distance from the
 * origin. Rounding errors in a position scale with it.
 */
export function lengthScale(scene: Scene, distance: number): number {
  const colliderExtents = scene.colliders
    .map((collider) => geometryOf(collider, scene.forces))
    .map(({ origin, radius }) => Math.hypot(...origin) + radius);
  return distance + Math.max(scene.forces.mobius?.radius ?? 0, ...colliderExtents);
}

/**
 * Passes if each particle's worst deviation is within tolerance. One that is not is excused if the particle was within
 * rounding error of a discontinuity, where two correct programs may take different branches, but at most
 * `excusableFraction` of all may be. An empty list fails: a caller that knows why it is empty returns `notApplicable`
 * instead.
 */
export function judge(
  deviations: readonly Deviation[],
  nearDiscontinuity: (deviation: Deviation) => boolean,
  excusableFraction: number,
  subject: string,
): CheckResult {
  if (deviations.length === 0)
    return { passed: false, summary: `0 ${subject}: the GPU gave nothing to compare` };
  const failing = deviations.filter((deviation) => errorRatio(deviation) > 1);
  const allowed = Math.floor(excusableFraction * deviations.length);
  // With far too many failures, tracing each one would take long and change nothing.
  const traced = failing.length <= 4 * allowed + 16;
  const excused = new Set(traced ? failing.filter(nearDiscontinuity) : []);
  const passed = excused.size === failing.length && excused.size <= allowed;
  const beyond = failing.length - excused.size;
  const atDiscontinuities = traced
    ? `${excused.size} excused at a discontinuity (${allowed} allowed)`
    : 'too many to excuse as discontinuities';
  return {
    passed,
    summary: `${deviations.length} ${subject}: ${beyond} beyond tolerance, ${atDiscontinuities}`,
    worst: worstOf(
      excused.size > allowed && beyond === 0
        ? excused
        : deviations.filter((deviation) => !excused.has(deviation)),
    ),
  };
}
