import { InputError } from '../../core/errors.ts';
import { subtask, type TaskOptions } from '../../core/task.ts';
import type { Backend } from '../../simulation/backend.ts';
import { ESCAPED, FLYING, INVALID } from '../../simulation/fates.ts';
import type { EnsembleStatistics } from '../../simulation/statistics.ts';
import { runEnsemble } from '../run-ensemble.ts';
import { parameterOf } from '../parameter.ts';
import { dropRoundingNoise } from '../ranges.ts';
import { overall, percent, wilson, type Estimate } from '../statistics.ts';
import { sceneAtValue, type SweepPlan, type SweepRow } from './sweep.ts';

/** Each edge of a range is found to 1/32 of the sweep's spacing. */
const BISECTIONS = 5;

export interface LossTarget {
  /** A share, from 0 to 1. */
  lostAtMost: number;
  /** Whether a flight that is still out at the end is lost. */
  flyingIsLost: boolean;
}

export interface QualifyingRange {
  /** Both are values that were flown and qualify. */
  from: number;
  to: number;
  /** The nearest values flown that do not qualify; null where the range runs to the end of the search. */
  failsBelow: number | null;
  failsAbove: number | null;
  /** The part in which the whole 95% interval qualifies, if any: its longest unbroken run. */
  sure: { from: number; to: number } | null;
}

export interface Solution extends LossTarget {
  ranges: QualifyingRange[];
  /** The value flown that loses least. */
  best: { value: number; lost: Estimate };
}

export function requireTarget(target: LossTarget): LossTarget {
  if (target.lostAtMost >= 0 && target.lostAtMost <= 1) return target;
  throw new InputError(
    `found a loss of ${dropRoundingNoise(100 * target.lostAtMost)}%; allowed: from 0% to 100%`,
  );
}

/** An invalid flight has no known fate, and so cannot count as saved. */
export function lostFraction(tally: EnsembleStatistics, { flyingIsLost }: LossTarget): Estimate {
  const { fates } = overall(tally);
  const lost = fates[ESCAPED]! + fates[INVALID]! + (flyingIsLost ? fates[FLYING]! : 0);
  return wilson(
    lost,
    fates.reduce((sum, count) => sum + count),
  );
}

function inOrder(rows: readonly SweepRow[]): SweepRow[] {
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

export function solutionOf(unordered: readonly SweepRow[], target: LossTarget): Solution {
  const rows = inOrder(unordered).map(({ value, tally }) => ({ value, lost: lostFraction(tally, target) }));
  const ranges = runsOf(rows.map(({ lost }) => lost.value <= target.lostAtMost)).map(([first, last]) => {
    const inside = rows.slice(first, last + 1);
    const [sure] = runsOf(inside.map(({ lost }) => lost.high <= target.lostAtMost))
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
    best: rows.reduce((best, row) => (row.lost.value < best.lost.value ? row : best)),
  };
}

/** Yields further rows that close in on every crossing of the target between two neighbouring values. */
export async function* bisectCrossings(
  backend: Backend,
  plan: SweepPlan,
  swept: readonly SweepRow[],
  target: LossTarget,
  watch: TaskOptions = {},
): AsyncGenerator<SweepRow> {
  const { isInteger: whole } = parameterOf(plan.scene, plan.path);
  const qualifies = ({ tally }: SweepRow): boolean => lostFraction(tally, target).value <= target.lostAtMost;
  const rows = inOrder(swept);
  const edges = rows
    .slice(1)
    .map((above, at) => [rows[at]!, above])
    .filter(([below, above]) => qualifies(below!) !== qualifies(above!));
  for (const [edge, ends] of edges.entries()) {
    for (let round = 0; round < BISECTIONS; round++) {
      const middle = (ends[0]!.value + ends[1]!.value) / 2;
      const value = whole ? Math.floor(middle) : dropRoundingNoise(middle);
      if (ends.some((end) => end.value === value)) break;
      const done = edge * BISECTIONS + round;
      const part = subtask(
        watch,
        done / (edges.length * BISECTIONS),
        (done + 1) / (edges.length * BISECTIONS),
      );
      const row = { value, tally: await runEnsemble(backend, sceneAtValue(plan, value), part) };
      ends[qualifies(row) === qualifies(ends[0]!) ? 0 : 1] = row;
      yield row;
    }
  }
}

/** In sentences, for the page and the command line. */
export function describeSolution(
  { ranges, best, lostAtMost, flyingIsLost }: Solution,
  name: string,
): string[] {
  const goal = `at most ${dropRoundingNoise(100 * lostAtMost)}%, counting flights that are still out as ${flyingIsLost ? 'lost' : 'safe'}`;
  const number = (value: number): string => String(Number(value.toPrecision(6)));
  const span = ({ from, to }: { from: number; to: number }): string =>
    from === to ? number(from) : `${number(from)} to ${number(to)}`;
  const { value, low, high } = best.lost;
  return [
    ranges.length === 0
      ? `No value of ${name} that was tried loses ${goal}.`
      : `These values of ${name} lose ${goal}:`,
    ...ranges.map((range) => {
      const open = [range.failsBelow === null && 'below', range.failsAbove === null && 'above'].filter(
        Boolean,
      );
      const sureness = range.sure
        ? `with 95% confidence ${span(range.sure)}`
        : 'none with 95% confidence: fly more launches';
      return `  ${span(range)} (${sureness}${open.length > 0 ? `; it may go on ${open.join(' and ')}` : ''})`;
    }),
    `The least lost is ${percent(value)} (${percent(low)} to ${percent(high)}), at ${number(best.value)}.`,
  ];
}
