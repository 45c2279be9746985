import { eventNamesOf } from '../scene/fates.ts';
import type { Scene } from '../scene/schema.ts';
import { FATES, type Fate } from '../simulation/fates.ts';
import { quantileBin, sampleCount, type Histogram } from '../simulation/histogram.ts';
import { ACCURACY_FLAGS } from '../simulation/outcomes.ts';
import {
  EXIT_GROUPS,
  flightCount,
  MEASURES,
  mergeGroups,
  type EnsembleStatistics,
  type ExitGroup,
  type GroupStatistics,
  type Measure,
} from '../simulation/statistics.ts';

/** The normal distribution's 97.5th percentile. */
const Z = 1.959963984540054;

/** A point estimate and its 95% confidence interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** Wilson's (1927) score interval for a proportion. Unlike the normal approximation, it holds near 0 and 1. */
export function wilson(successes: number, trials: number): Estimate {
  if (trials === 0) return { value: 0, low: 0, high: 1 };
  const centre = (successes + (Z * Z) / 2) / (trials + Z * Z);
  const halfWidth =
    (Z / (trials + Z * Z)) * Math.sqrt((successes * (trials - successes)) / trials + (Z * Z) / 4);
  return {
    value: successes / trials,
    low: successes === 0 ? 0 : centre - halfWidth,
    high: successes === trials ? 1 : centre + halfWidth,
  };
}

/** Interpolates within a bin, so the result is within a bin's width, 1.6%, of the true quantile. */
export function quantile(histogram: Histogram, fraction: number): number {
  return quantileBin(histogram, fraction).value;
}

/**
 * A quantile's interval runs between the order statistics that Wilson's interval picks, widened each way by half a bin
 * and by `resolution`, the least difference that matters.
 */
export function quantileEstimate(histogram: Histogram, fraction: number, resolution = 0): Estimate {
  const flights = sampleCount(histogram);
  const { low, high } = wilson(fraction * flights, flights);
  const value = quantile(histogram, fraction);
  const halfBin = value / 128 + resolution;
  return {
    value,
    low: Math.max(0, quantile(histogram, low) - halfBin),
    high: quantile(histogram, high) + halfBin,
  };
}

export const QUANTILES = { p10: 0.1, median: 0.5, p90: 0.9, max: 1 };
export type Quantiles = Record<keyof typeof QUANTILES, number>;

/**
 * The count and the fraction (`shares`) of each fate, and each measure's quantiles, or null if no flight has the
 * measure.
 */
export interface GroupSummary extends Record<Measure, Quantiles | null> {
  count: number;
  fates: Record<Fate, number>;
  shares: Record<Fate, Estimate>;
  /**
   * The flights that took a step too long for their field, as in a close pass by an attractor, so that their fates may be
   * wrong. A shorter `dt` or some `softening` cures it. Null if a merged shard did not record it.
   */
  stepTooLong: number | null;
  /** The flights whose motion single precision lost. `precision: "extended"` cures it. Null as for `stepTooLong`. */
  roundingLoss: number | null;
}

export interface SummaryStatistics extends GroupSummary {
  /** The count and the fraction of the flights that each event has ended, by its name. Only a scene with events has it. */
  events?: Record<string, Estimate & { count: number }>;
  /**
   * The fates whose fractions depend on rounding by more than their confidence intervals allow for. Null as for
   * `stepTooLong`.
   */
  roundingSensitive: Fate[] | null;
}

/** All flights together, and under `exits` those of each exit. */
export interface SummaryByExit extends SummaryStatistics {
  exits: Record<string, SummaryStatistics>;
}

function byKey<Key extends string, Value>(
  keys: readonly Key[],
  valueOf: (key: Key, index: number) => Value,
): Record<Key, Value> {
  return Object.fromEntries(keys.map((key, index) => [key, valueOf(key, index)])) as Record<Key, Value>;
}

export function summarize(group: GroupStatistics): GroupSummary {
  const { fates, measures, unchecked } = group;
  const count = flightCount(group);
  const quantilesOf = (histogram: Histogram): Quantiles =>
    byKey(Object.keys(QUANTILES) as (keyof Quantiles)[], (key) =>
      Number(quantile(histogram, QUANTILES[key]).toPrecision(5)),
    );
  return {
    count,
    fates: byKey(FATES, (_, fate) => fates[fate]!),
    shares: byKey(FATES, (_, fate) => wilson(fates[fate]!, count)),
    ...byKey(MEASURES, (measure) => (measures[measure] ? quantilesOf(measures[measure]) : null)),
    ...byKey(ACCURACY_FLAGS, (flag) => (unchecked > 0 ? null : group[flag])),
  };
}

export function eventShares(group: GroupStatistics, scene: Scene): Pick<SummaryStatistics, 'events'> {
  const names = eventNamesOf(scene);
  if (names.length === 0) return {};
  return {
    events: byKey(names, (_, index) => {
      const count = group.events?.[index + 1] ?? 0;
      return { count, ...wilson(count, flightCount(group)) };
    }),
  };
}

/** Pools the flights of all exits. */
export function overall(statistics: EnsembleStatistics): GroupStatistics {
  return mergeGroups(Object.values(statistics));
}

/** The exit groups to report separately: those present in any of the ensembles, or none if no body has exits. */
export function exitsIn(ensembles: readonly EnsembleStatistics[]): ExitGroup[] {
  const present = EXIT_GROUPS.filter((group) => ensembles.some((statistics) => statistics[group]));
  return present.some((group) => group !== 'other') ? present : [];
}

export function percent(fraction: number): string {
  // A rare event must not be rounded to 0.0%.
  return `${fraction > 0 && fraction < 0.0005 ? Number((100 * fraction).toPrecision(1)) : (100 * fraction).toFixed(1)}%`;
}
