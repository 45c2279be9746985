import { geometryOf } from '../scene/colliders/index.ts';
import type { Scene } from '../scene/schema.ts';
import type { Backend } from '../simulation/backend.ts';

/** The most that one correctly rounded f32 operation may be off, relative to its result. */
export const ULP = 2 ** -23;

export interface Miss {
  id: number;
  quantity: string;
  /** Both in `unit`. */
  error: number;
  tolerance: number;
  unit: string;
}

export interface Outcome {
  passed: boolean;
  summary: string;
  /** The particle that used the most of its tolerance. */
  worst?: Miss;
}

export interface Check {
  name: string;
  run(backend: Backend, scene: Scene): Promise<Outcome>;
}

/** The share of its tolerance that a miss uses. A NaN can never pass. */
export function severity({ error, tolerance }: Miss): number {
  const share = error === 0 ? 0 : error / tolerance;
  return Number.isNaN(share) ? Infinity : share;
}

export function worstOf(misses: Iterable<Miss>): Miss | undefined {
  let worst: Miss | undefined;
  for (const miss of misses) if (!worst || severity(miss) > severity(worst)) worst = miss;
  return worst;
}

/** The size of the numbers that the field subtracts to place a point at this distance from the origin, in m. */
export function lengthScale(scene: Scene, distance: number): number {
  const solids = scene.colliders.map(geometryOf).map(({ origin, radius }) => Math.hypot(...origin) + radius);
  return distance + Math.max(scene.forces.mobius?.radius ?? 0, ...solids);
}

/**
 * Judges each particle by its worst miss. One that fails is counted apart if it was within rounding of a jump
 * in the field, where two correct programs may take different branches; but only so many may be.
 */
export function judge(
  misses: readonly Miss[],
  nearJump: (miss: Miss) => boolean,
  shareApart: number,
  what: string,
): Outcome {
  const failing = misses.filter((miss) => severity(miss) > 1);
  const allowed = Math.floor(shareApart * misses.length);
  // With far too many failures, tracing each one would take long and change nothing.
  const traced = failing.length <= 4 * allowed + 16;
  const apart = new Set(traced ? failing.filter(nearJump) : []);
  const passed = apart.size === failing.length && apart.size <= allowed;
  const beyond = failing.length - apart.size;
  const atJumps = traced
    ? `${apart.size} apart at a jump in the field (${allowed} allowed)`
    : 'too many to put down to jumps in the field';
  return {
    passed,
    summary: `${misses.length} ${what}: ${beyond} beyond tolerance, ${atJumps}`,
    worst: worstOf(apart.size > allowed && beyond === 0 ? apart : misses.filter((miss) => !apart.has(miss))),
  };
}
