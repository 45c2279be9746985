import type { AccuracyCounts } from './accuracy/limits.ts';

/** How a particle's first life has ended, if it has. A fate's code is its index here, on both backends. */
export const FATES = ['flying', 'landed', 'escaped', 'invalid'] as const;
export type Fate = (typeof FATES)[number];
export const [FLYING, LANDED, ESCAPED, INVALID] = [0, 1, 2, 3] as const;

/** A particle further from the origin than this, in m, is `invalid`. The square of this distance still fits an f32. */
export const FINITE_RANGE = 1e15;

/**
 * The x coordinate, in m, at which an `invalid` linked particle is kept. It is finite, so that no NaN reaches the
 * solver, and so far out that the rest of the particle's island becomes `invalid` too.
 */
export const PARKING_DISTANCE = 1e18;

export interface FateCounts extends AccuracyCounts {
  /** The number of particles with each fate. An absent one has none. */
  fates: Record<Fate, number>;
  /** The number of particles that have not stopped for good, which an emitter's never do. */
  moving: number;
  /** The steps really taken, summed over particles. A particle that has stopped takes no more, but an emitter's counts throughout. */
  particleSteps: number;
}

export function zeroCounts(): FateCounts {
  const fates = { flying: 0, landed: 0, escaped: 0, invalid: 0 };
  return { fates, moving: 0, particleSteps: 0, stepTooLong: 0, roundingLoss: 0 };
}
