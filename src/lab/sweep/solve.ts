import { InputError } from '../../core/errors.ts';
import { subtask, type TaskOptions } from '../../core/task.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Backend } from '../../simulation/backend.ts';
import { flightCount, type EnsembleStatistics } from '../../simulation/statistics.ts';
import { runEnsemble } from '../run-ensemble.ts';
import { parameterOf } from '../parameter.ts';
import { dropRoundingNoise } from '../ranges.ts';
import { isRoundingSensitive, roundingSensitiveFates } from '../rounding-sensitivity.ts';
import { overall, percent, wilson, type Estimate } from '../statistics.ts';
import { conditionOf, type Condition } from './condition.ts';
import { lostFates } from './quantities.ts';
import { sceneAt, type SweepPlan, type SweepRow } from './sweep.ts';

/** Each edge of a range is found to 1/32 of the sweep's spacing. */
const BISECTIONS = 5;

export interface Target {
  /** The greatest acceptable fraction of flights lost, from 0 to 1. */
  lostAtMost?: number | undefined;
  /** A further condition, in the words of condition.ts. */
  where?: string | undefined;
  /** Whether a particle that is still flying at the end of the duration counts as lost. */
  flyingIsLost: boolean;
}

export interface QualifyingRange {
  /** Both ends are values that were run and meet the target. */
  from: number;
  to: number;
  /** The nearest values run that miss the target; null where the range reaches the end of the sweep. */
  failsBelow: number | null;
  failsAbove: number | null;
  /** The longest part of the range in which the whole 95% confidence interval meets the target, and the loss is not in doubt. */
  sure: { from: number; to: number } | null;
}

export interface Solution extends Target {
  ranges: QualifyingRange[];
  /** Of the values that were run, the one with the least loss. */
  best: { value: number; lost: Estimate };
  /** The values at which rounding decides the loss, or some flights have an accuracy flag. */
  inDoubt: number[];
}

/** A target as a condition on an ensemble. It throws if the target has a mistake. */
export function conditionFor(target: Target, scene: Scene): Condition {
  const { lostAtMost, where, flyingIsLost } = target;
  if (lostAtMost === undefined && where === undefined)
    throw new InputError('found no target; allowed: a greatest loss, a condition or both');
  const limit = lostAtMost ?? 1;
  if (!(limit >= 0 && limit <= 1))
    throw new InputError(`found a loss of ${dropRoundingNoise(100 * limit)}%; allowed: from 0% to 100%`);
  const condition = where === undefined ? undefined : conditionOf(where, scene, flyingIsLost);
  return {
    holds: (statistics) =>
      lostFraction(statistics, target).value <= limit && (condition?.holds(statistics) ?? true),
    holdsSurely: (statistics) =>
      lostFraction(statistics, target).high <= limit && (condition?.holdsSurely(statistics) ?? true),
  };
}

export function lostFraction(statistics: EnsembleStatistics, target: Target): Estimate {
  const group = overall(statistics);
  return wilson(
    lostFates(target.flyingIsLost).reduce((sum, fate) => sum + group.fates[fate]!, 0),
    flightCount(group),
  );
}

export function isLossRoundingSensitive(statistics: EnsembleStatistics, target: Target): boolean {
  return isRoundingSensitive(Object.values(statistics), lostFates(target.flyingIsLost));
}

function isLossInDoubt(statistics: EnsembleStatistics, target: Target): boolean {
  const { stepTooLong, roundingLoss } = overall(statistics);
  const anySensitive =
    target.where !== undefined && roundingSensitiveFates(Object.values(statistics)).length > 0;
  return stepTooLong + roundingLoss > 0 || anySensitive || isLossRoundingSensitive(statistics, target);
}

function sortedByValue(rows: readonly SweepRow[]): SweepRow[] {
  return rows.toSorted((one, other) => one.value - other.value);
}

/** The first and last index of each unbroken run of true. */
function runsOf(flags: readonly boolean[]): [first: number, last: number][] {
  return flags.flatMap((flag, first) => {
    if (!flag || flags[first - 1]) return [];
    const end = flags.indexOf(false, first);
    return [[first, (end < 0 ? flags.length : end) - 1]];
  });
}

export function solutionOf(unordered: readonly SweepRow[], target: Target, scene: Scene): Solution {
  const [rows, condition] = [sortedByValue(unordered), conditionFor(target, scene)];
  const inDoubt = rows
    .filter(({ statistics }) => isLossInDoubt(statistics, target))
    .map(({ value }) => value);
  const ranges = runsOf(rows.map(({ statistics }) => condition.holds(statistics))).map(([first, last]) => {
    const inside = rows.slice(first, last + 1);
    const [sure] = runsOf(
      inside.map(({ value, statistics }) => condition.holdsSurely(statistics) && !inDoubt.includes(value)),
    )
      .map(([from, to]) => ({ from: inside[from]!.value, to: inside[to]!.value }))
      .toSorted((one, other) => other.to - other.from - (one.to - one.from));
    return {
      from: rows[first]!.value,
      to: rows[last]!.value,
      failsBelow: rows[first - 1]?.value ?? null,
      failsAbove: rows[last + 1]?.value ?? null,
      sure: sure ?? null,
    };
  });
  return {
    ...target,
    ranges,
    best: rows
      .map(({ value, statistics }) => ({ value, lost: lostFraction(statistics, target) }))
      .reduce((best, row) => (row.lost.value < best.lost.value ? row : best)),
    inDoubt,
  };
}

/** Bisects between each two neighbouring values of which only one meets the target, and yields the new rows. */
export async function* bisectCrossings(
  backend: Backend,
  plan: SweepPlan,
  swept: readonly SweepRow[],
  target: Target,
  options: TaskOptions = {},
): AsyncGenerator<SweepRow> {
  const { isInteger } = parameterOf(plan.scene, plan.path);
  const condition = conditionFor(target, plan.scene);
  const qualifies = ({ statistics }: SweepRow): boolean => condition.holds(statistics);
  const rows = sortedByValue(swept);
  const brackets = rows
    .slice(1)
    .map((above, at) => [rows[at]!, above])
    .filter(([below, above]) => qualifies(below!) !== qualifies(above!));
  for (const [bracket, ends] of brackets.entries()) {
    for (let round = 0; round < BISECTIONS; round++) {
      const middle = (ends[0]!.value + ends[1]!.value) / 2;
      const value = isInteger ? Math.floor(middle) : dropRoundingNoise(middle);
      if (ends.some((end) => end.value === value)) break;
      const done = bracket * BISECTIONS + round;
      const roundOptions = subtask(
        options,
        done / (brackets.length * BISECTIONS),
        (done + 1) / (brackets.length * BISECTIONS),
      );
      const row = { value, statistics: await runEnsemble(backend, sceneAt(plan, { value }), roundOptions) };
      ends[qualifies(row) === qualifies(ends[0]!) ? 0 : 1] = row;
      yield row;
    }
  }
}

/** The solution as lines of text, for the page and the command line. */
export function describeSolution(
  { ranges, best, inDoubt, lostAtMost, where, flyingIsLost }: Solution,
  name: string,
): string[] {
  const goal = (verbEnding: string): string => {
    const aims = [
      lostAtMost !== undefined && `lose${verbEnding} at most ${dropRoundingNoise(100 * lostAtMost)}%`,
      where && `meet${verbEnding} ${where}`,
    ];
    return `${aims.filter(Boolean).join(' and ')}, counting those still flying at the end as ${flyingIsLost ? 'lost' : 'safe'}`;
  };
  const number = (value: number): string => String(Number(value.toPrecision(6)));
  const span = ({ from, to }: { from: number; to: number }): string =>
    from === to ? number(from) : `${number(from)} to ${number(to)}`;
  const { value, low, high } = best.lost;
  return [
    ranges.length === 0
      ? `No value of ${name} that was tried ${goal('s')}.`
      : `These values of ${name} ${goal('')}:`,
    ...ranges.map((range) => {
      const openEnds = [range.failsBelow === null && 'below', range.failsAbove === null && 'above'].filter(
        Boolean,
      );
      const confidence = range.sure
        ? `with 95% confidence ${span(range.sure)}`
        : `none with 95% confidence${inDoubt.some((each) => each >= range.from && each <= range.to) ? '' : ': raise the particle count'}`;
      return `  ${span(range)} (${confidence}${openEnds.length > 0 ? `; the range may continue ${openEnds.join(' and ')}` : ''})`;
    }),
    `The smallest loss is ${percent(value)} (${percent(low)} to ${percent(high)}), at ${number(best.value)}.`,
    ...(inDoubt.length > 0
      ? [`The loss is in doubt at ${inDoubt.map(number).join(', ')}: see the warnings.`]
      : []),
  ];
}
