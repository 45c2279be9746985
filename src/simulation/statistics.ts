import { bitsOfFloat, floatFromBits } from '../core/float-bits.ts';
import { EXITS } from '../scene/bodies/exits.ts';
import { exitOf, type Body } from '../scene/bodies/index.ts';
import { FATES, FLYING, INVALID, LANDED } from './fates.ts';
import type { Outcomes } from './outcomes.ts';

/** Flights are counted by their exit. Those of a body without exits are in the last group. */
export const EXIT_GROUPS = [...EXITS, 'other'] as const;
export type ExitGroup = (typeof EXIT_GROUPS)[number];

export function exitGroupOf(body: Body, index: number): ExitGroup {
  return exitOf(body, index) ?? 'other';
}

/**
 * The quantities that have a histogram. `flightTime` covers the flights that have ended, `landingTime` those that
 * have landed, and the others every flight that is not `invalid`.
 */
export const MEASURES = ['flightTime', 'landingTime', 'maxDistance', 'turns'] as const;
export type Measure = (typeof MEASURES)[number];

/** Logarithmic bins, indexed by the leading bits of an f32: 64 to an octave, from 2⁻¹⁰ to 2²². The outer two are open-ended. */
export const BINS = { count: 2048, shift: 17, first: (127 - 10) << 6 };

/** Shards store histograms under these keys. */
export interface Histogram {
  least: number;
  most: number;
  /** The count in each bin that is not empty. */
  bins: Record<number, number>;
}

export interface GroupStatistics {
  /** The count of each fate, in the order of FATES. */
  fates: number[];
  measures: Partial<Record<Measure, Histogram>>;
}

/** Statistics hold only integers and extremes, so merging them is exact and does not depend on the order. */
export type EnsembleStatistics = Partial<Record<ExitGroup, GroupStatistics>>;

export function binStart(bin: number): number {
  return bin === 0 ? 0 : floatFromBits((bin + BINS.first) << BINS.shift);
}

function binOf(value: number): number {
  return Math.min(Math.max((bitsOfFloat(value) >>> BINS.shift) - BINS.first, 0), BINS.count - 1);
}

export function emptyGroup(): GroupStatistics {
  return { fates: FATES.map(() => 0), measures: {} };
}

/** Widens a histogram's extremes to hold a range, and returns its bins. */
function widened(
  { measures }: GroupStatistics,
  measure: Measure,
  least: number,
  most: number,
): Histogram['bins'] {
  const histogram = (measures[measure] ??= { least, most, bins: {} });
  histogram.least = Math.min(histogram.least, least);
  histogram.most = Math.max(histogram.most, most);
  return histogram.bins;
}

export function mergeGroups(groups: readonly GroupStatistics[]): GroupStatistics {
  const sum = emptyGroup();
  for (const { fates } of groups) for (const [fate, count] of fates.entries()) sum.fates[fate]! += count;
  for (const measure of MEASURES) {
    for (const { least, most, bins } of groups.flatMap(({ measures }) => measures[measure] ?? [])) {
      const total = widened(sum, measure, least, most);
      for (const [bin, count] of Object.entries(bins)) total[Number(bin)] = (total[Number(bin)] ?? 0) + count;
    }
  }
  return sum;
}

export function mergeStatistics(parts: readonly EnsembleStatistics[]): EnsembleStatistics {
  return Object.fromEntries(
    EXIT_GROUPS.flatMap((group) => {
      const groups = parts.flatMap((statistics) => statistics[group] ?? []);
      return groups.length > 0 ? [[group, mergeGroups(groups)]] : [];
    }),
  );
}

/** The CPU's twin of shaders/ensemble/statistics.wgsl. The outcomes are those of the body's particles from `firstIndex` on. */
export function statisticsOf(
  { fate, fateTime, maxDistance, turns }: Outcomes,
  body: Body,
  firstIndex: number,
): EnsembleStatistics {
  const statistics: EnsembleStatistics = {};
  for (const [row, code] of fate.entries()) {
    const group = (statistics[exitGroupOf(body, firstIndex + row)] ??= emptyGroup());
    const addSample = (measure: Measure, value: number): void => {
      const bins = widened(group, measure, value, value);
      bins[binOf(value)] = (bins[binOf(value)] ?? 0) + 1;
    };
    group.fates[code]!++;
    if (code === INVALID) continue;
    if (code !== FLYING) addSample('flightTime', fateTime[row]!);
    if (code === LANDED) addSample('landingTime', fateTime[row]!);
    addSample('maxDistance', maxDistance[row]!);
    addSample('turns', Math.abs(turns[row]!));
  }
  return statistics;
}
