import { EXITS } from '../scene/bodies/exits.ts';
import { exitOf, type Body } from '../scene/bodies/index.ts';
import { FATES, FLYING, INVALID, LANDED } from './fates.ts';
import { addHistogram, addSample, type Histogram } from './histogram.ts';
import { ACCURACY_FLAGS, UNCHECKED, type AccuracyFlag, type Outcomes } from './outcomes.ts';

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

/** How the flights of a sample compare with their perturbed copies (see perturbation.ts). */
export interface PerturbationCounts {
  /** The flights with each fate whose copies have each fate, at index `FATES.length` × fate + the copy's fate. */
  transitions: number[];
  /** The flights whose copies have another fate, or end at a time that differs by more than DIVERGED_TIME. */
  diverged: number;
}

/** Shards store these keys. An accuracy flag's key has the number of flights with that flag. */
export interface GroupStatistics extends Record<AccuracyFlag, number> {
  /** The count of each fate, in the order of FATES. */
  fates: number[];
  /** The flights that each event has ended, by its number. An event without any is left out, and so is an empty list. */
  events?: Record<number, number> | undefined;
  measures: Partial<Record<Measure, Histogram>>;
  perturbation: PerturbationCounts;
  /** The flights from shards that hold neither accuracy flags nor perturbation counts. */
  unchecked: number;
}

/** Statistics hold only integers and extremes, so merging them is exact and does not depend on the order. */
export type EnsembleStatistics = Partial<Record<ExitGroup, GroupStatistics>>;

export function emptyGroup(): GroupStatistics {
  return {
    fates: FATES.map(() => 0),
    measures: {},
    stepTooLong: 0,
    roundingLoss: 0,
    perturbation: { transitions: Array<number>(FATES.length ** 2).fill(0), diverged: 0 },
    unchecked: 0,
  };
}

export function flightCount({ fates }: Pick<GroupStatistics, 'fates'>): number {
  return fates.reduce((sum, count) => sum + count);
}

export function countEvent(group: GroupStatistics, event: number, flights: number): void {
  if (event > 0 && flights > 0) (group.events ??= {})[event] = (group.events[event] ?? 0) + flights;
}

export function mergeGroups(groups: readonly GroupStatistics[]): GroupStatistics {
  const sum = emptyGroup();
  for (const group of groups) {
    for (const [fate, count] of group.fates.entries()) sum.fates[fate]! += count;
    for (const key of [...ACCURACY_FLAGS, 'unchecked'] as const) sum[key] += group[key];
    for (const [at, count] of group.perturbation.transitions.entries())
      sum.perturbation.transitions[at]! += count;
    for (const [event, flights] of Object.entries(group.events ?? {}))
      countEvent(sum, Number(event), flights);
    sum.perturbation.diverged += group.perturbation.diverged;
  }
  for (const measure of MEASURES)
    for (const histogram of groups.flatMap(({ measures }) => measures[measure] ?? []))
      sum.measures[measure] = addHistogram(sum.measures[measure], histogram);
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
export function statisticsOf(outcomes: Outcomes, body: Body, firstIndex: number): EnsembleStatistics {
  const { fate, fateTime, maxDistance, turns } = outcomes;
  const statistics: EnsembleStatistics = {};
  for (const [row, code] of fate.entries()) {
    const group = (statistics[exitGroupOf(body, firstIndex + row)] ??= emptyGroup());
    const record = (measure: Measure, value: number): void => {
      group.measures[measure] = addSample(group.measures[measure], value);
    };
    group.fates[code]!++;
    countEvent(group, outcomes.event?.[row] ?? 0, 1);
    if (outcomes.stepTooLong[row] === UNCHECKED) group.unchecked++;
    else for (const flag of ACCURACY_FLAGS) group[flag] += outcomes[flag][row]!;
    if (code === INVALID) continue;
    if (code !== FLYING) record('flightTime', fateTime[row]!);
    if (code === LANDED) record('landingTime', fateTime[row]!);
    record('maxDistance', maxDistance[row]!);
    record('turns', Math.abs(turns[row]!));
  }
  return statistics;
}
