import { FATES, type Fate } from '../simulation/fates.ts';
import {
  BINS,
  binStart,
  EXIT_GROUPS,
  MEASURES,
  mergeGroups,
  type EnsembleStatistics,
  type ExitGroup,
  type GroupStatistics,
  type Histogram,
  type Measure,
} from '../simulation/statistics.ts';

/** The normal distribution's 97.5th percentile. */
const Z = 1.959963984540054;

/** A figure and its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** Wilson's (1927) score interval, which stays honest at shares near 0 and 1. */
export function wilson(hits: number, trials: number): Estimate {
  if (trials === 0) return { value: 0, low: 0, high: 1 };
  const centre = (hits + (Z * Z) / 2) / (trials + Z * Z);
  const half = (Z / (trials + Z * Z)) * Math.sqrt((hits * (trials - hits)) / trials + (Z * Z) / 4);
  return {
    value: hits / trials,
    low: hits === 0 ? 0 : centre - half,
    high: hits === trials ? 1 : centre + half,
  };
}

function sizeOf({ bins }: Histogram): number {
  return Object.values(bins).reduce((sum, count) => sum + count, 0);
}

/** Within a bin's width, 1.6%, of the true quantile. */
export function quantile(histogram: Histogram, share: number): number {
  const { least, most, bins } = histogram;
  let left = share * sizeOf(histogram);
  for (const [key, count] of Object.entries(bins)) {
    if (left <= count) {
      const bin = Number(key);
      const [start, end] = [
        Math.max(binStart(bin), least),
        bin === BINS.count - 1 ? most : Math.min(binStart(bin + 1), most),
      ];
      return start + ((end - start) * left) / count;
    }
    left -= count;
  }
  return most;
}

/** The interval runs between the order statistics that Wilson's interval picks, and is never finer than a bin. */
export function quantileEstimate(histogram: Histogram, share: number): Estimate {
  const flights = sizeOf(histogram);
  const { low, high } = wilson(share * flights, flights);
  const value = quantile(histogram, share);
  const halfBin = value / 128 + binStart(1);
  return {
    value,
    low: Math.max(0, quantile(histogram, low) - halfBin),
    high: quantile(histogram, high) + halfBin,
  };
}

export const QUANTILES = { p10: 0.1, median: 0.5, p90: 0.9, max: 1 };
export type Quantiles = Record<keyof typeof QUANTILES, number>;

/** A measure that no flight has is null. */
export interface SummaryStatistics extends Record<Measure, Quantiles | null> {
  count: number;
  fates: Record<Fate, number>;
  shares: Record<Fate, Estimate>;
}

function byKey<Key extends string, Value>(
  keys: readonly Key[],
  valueOf: (key: Key, index: number) => Value,
): Record<Key, Value> {
  return Object.fromEntries(keys.map((key, index) => [key, valueOf(key, index)])) as Record<Key, Value>;
}

export function summarize({ fates, measures }: GroupStatistics): SummaryStatistics {
  const count = fates.reduce((sum, flights) => sum + flights);
  const spreadOf = (histogram: Histogram): Quantiles =>
    byKey(Object.keys(QUANTILES) as (keyof Quantiles)[], (key) =>
      Number(quantile(histogram, QUANTILES[key]).toPrecision(5)),
    );
  return {
    count,
    fates: byKey(FATES, (_, fate) => fates[fate]!),
    shares: byKey(FATES, (_, fate) => wilson(fates[fate]!, count)),
    ...byKey(MEASURES, (measure) => (measures[measure] ? spreadOf(measures[measure]) : null)),
  };
}

export function overall(tally: EnsembleStatistics): GroupStatistics {
  return mergeGroups(Object.values(tally));
}

/** The groups worth a figure of their own in any of these tallies: none unless there are exits. */
export function exitsIn(tallies: readonly EnsembleStatistics[]): ExitGroup[] {
  const present = EXIT_GROUPS.filter((group) => tallies.some((tally) => tally[group]));
  return present.some((group) => group !== 'other') ? present : [];
}

export function percent(share: number): string {
  // A rare loss must not read as none.
  return `${share > 0 && share < 0.0005 ? Number((100 * share).toPrecision(1)) : (100 * share).toFixed(1)}%`;
}
