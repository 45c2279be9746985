import { exitOf, EXITS } from '../scene/bodies/edge-launch.ts';
import type { Body } from '../scene/bodies/index.ts';
import { FATES, FLYING, INVALID, LANDED } from './fates.ts';
import type { Snapshot } from './snapshot.ts';

/** Flights are tallied by exit. Those of other bodies come last. */
export const EXIT_GROUPS = [...EXITS, 'other'] as const;
export type ExitGroup = (typeof EXIT_GROUPS)[number];

/** Of flights that have ended, of those that have landed, and for the last two of all but the invalid. */
export const MEASURES = ['flightTime', 'landingTime', 'maxDistance', 'turns'] as const;
export type Measure = (typeof MEASURES)[number];

/** A bin is the leading bits of an f32: 64 to an octave, from 2⁻¹⁰ to 2²². The outer two take all the rest. */
export const BINS = { count: 2048, shift: 17, first: (127 - 10) << 6 };

export interface Histogram {
  least: number;
  most: number;
  /** How many fell in each bin that is not empty. */
  bins: Record<number, number>;
}

export interface GroupStatistics {
  /** In the order of FATES. */
  fates: number[];
  measures: Partial<Record<Measure, Histogram>>;
}

/** Whole numbers and extremes only, so that parts add up to the same whole in any order. */
export type EnsembleStatistics = Partial<Record<ExitGroup, GroupStatistics>>;

const real = new Float32Array(1);
const bits = new Uint32Array(real.buffer);

export function floatFromBits(word: number): number {
  bits[0] = word;
  return real[0]!;
}

export function binStart(bin: number): number {
  return bin === 0 ? 0 : floatFromBits((bin + BINS.first) << BINS.shift);
}

function binOf(value: number): number {
  real[0] = value;
  return Math.min(Math.max((bits[0]! >>> BINS.shift) - BINS.first, 0), BINS.count - 1);
}

export function emptyGroup(): GroupStatistics {
  return { fates: FATES.map(() => 0), measures: {} };
}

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

export function mergeStatistics(tallies: readonly EnsembleStatistics[]): EnsembleStatistics {
  return Object.fromEntries(
    EXIT_GROUPS.flatMap((group) => {
      const parts = tallies.flatMap((tally) => tally[group] ?? []);
      return parts.length > 0 ? [[group, mergeGroups(parts)]] : [];
    }),
  );
}

export type Outcomes = Pick<Snapshot, 'fate' | 'fateTime' | 'maxDistance' | 'turns'>;

/** The CPU's twin of tally.wgsl. The outcomes are of the body's particles from `firstIndex` on. */
export function statisticsOf(
  { fate, fateTime, maxDistance, turns }: Outcomes,
  body: Body,
  firstIndex: number,
): EnsembleStatistics {
  const tally: EnsembleStatistics = {};
  for (const [row, code] of fate.entries()) {
    const group = (tally[body.type === 'edge-launch' ? exitOf(body, firstIndex + row) : 'other'] ??=
      emptyGroup());
    const note = (measure: Measure, value: number): void => {
      const bins = widened(group, measure, value, value);
      bins[binOf(value)] = (bins[binOf(value)] ?? 0) + 1;
    };
    group.fates[code]!++;
    if (code === INVALID) continue;
    if (code !== FLYING) note('flightTime', fateTime[row]!);
    if (code === LANDED) note('landingTime', fateTime[row]!);
    note('maxDistance', maxDistance[row]!);
    note('turns', Math.abs(turns[row]!));
  }
  return tally;
}
