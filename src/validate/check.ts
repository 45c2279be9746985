import { geometryOf } from '../scene/colliders/index.ts';
import type { Scene } from '../scene/schema.ts';
import type { Backend } from '../simulation/backend.ts';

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

/** The outcome of a check when the scene gives it nothing to compare. It is no failure, and no evidence either. */
export function notApplicable(reason: string): CheckResult {
  return { passed: true, summary: `${NOT_APPLICABLE}: ${reason}` };
}

export function isApplicable({ summary }: CheckResult): boolean {
  return !summary.startsWith(NOT_APPLICABLE);
}

/** The error as a fraction of its tolerance. A NaN can never pass. */
export function errorRatio({ error, tolerance }: Deviation): number {
  const fraction = error === 0 ? 0 : error / tolerance;
  return Number.isNaN(fraction) ? Infinity : fraction;
}

export function worstOf(misses: Iterable<Deviation>): Deviation | undefined {
  let worst: Deviation | undefined;
  for (const miss of misses) if (!worst || errorRatio(miss) > errorRatio(worst)) worst = miss;
  return worst;
}

/** The size of the numbers that the field subtracts to place a point at this distance from the origin, in m. */
export function lengthScale(scene: Scene, distance: number): number {
  const solids = scene.colliders.map(geometryOf).map(({ origin, radius }) => Math.hypot(...origin) + radius);
  return distance + Math.max(scene.forces.mobius?.radius ?? 0, ...solids);
}

/**
 * Judges each particle by its worst miss. One beyond its tolerance is excused if it was within rounding of a
 * discontinuity, where two correct programs may take different branches, but only up to `excusableFraction` of all.
 * An empty list fails: a caller that knows why it is empty returns `notApplicable` instead.
 */
export function judge(
  misses: readonly Deviation[],
  nearDiscontinuity: (miss: Deviation) => boolean,
  excusableFraction: number,
  what: string,
): CheckResult {
  if (misses.length === 0) return { passed: false, summary: `0 ${what}: the GPU gave nothing to compare` };
  const failing = misses.filter((miss) => errorRatio(miss) > 1);
  const allowed = Math.floor(excusableFraction * misses.length);
  // With far too many failures, tracing each one would take long and change nothing.
  const traced = failing.length <= 4 * allowed + 16;
  const excused = new Set(traced ? failing.filter(nearDiscontinuity) : []);
  const passed = excused.size === failing.length && excused.size <= allowed;
  const beyond = failing.length - excused.size;
  const atDiscontinuities = traced
    ? `${excused.size} excused at a discontinuity (${allowed} allowed)`
    : 'too many to put down to discontinuities';
  return {
    passed,
    summary: `${misses.length} ${what}: ${beyond} beyond tolerance, ${atDiscontinuities}`,
    worst: worstOf(
      excused.size > allowed && beyond === 0 ? excused : misses.filter((miss) => !excused.has(miss)),
    ),
  };
}
