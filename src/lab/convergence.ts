import { subtask, type TaskOptions } from '../core/task.ts';
import { MIN_ACCURACY } from '../scene/flights.ts';
import { parseScene } from '../scene/parse.ts';
import type { Scene } from '../scene/schema.ts';
import { FATES, FLYING } from '../simulation/fates.ts';
import {
  emptyGroup,
  flightCount,
  type EnsembleStatistics,
  type ExitGroup,
  type GroupStatistics,
  type Measure,
} from '../simulation/statistics.ts';
import { requireEnsembleScene } from './run-ensemble.ts';
import {
  exitsIn,
  summarize,
  overall,
  percent,
  quantileEstimate,
  QUANTILES,
  wilson,
  type Estimate,
} from './statistics.ts';

/** Each quantile's measure, key, description and unit. The maximum has no confidence interval, so it is not checked. */
const CHECKED_QUANTILES: [Measure, keyof typeof QUANTILES, string, string][] = [
  ['flightTime', 'p10', '10th percentile of flight time', 's'],
  ['flightTime', 'median', 'median flight time', 's'],
  ['flightTime', 'p90', '90th percentile of flight time', 's'],
  ['maxDistance', 'median', 'median greatest distance', 'm'],
  ['turns', 'median', 'median turns', ''],
];

/** These measures grow for as long as a flight lasts, so a longer duration changes them however well they converge. */
const GROWING_FIGURES = new Set(['maxDistance.median', 'turns.median']);
/** A flight that does not go round Z has turns that are only rounding, so a change below this does not count. */
const TURNS_RESOLUTION = 0.001;

/** One statistic, before and after the scene is refined. These keys appear in `--json`. */
export interface ConvergenceCheck {
  /** Absent for all flights together. */
  exit?: ExitGroup;
  /** The statistic's name: a fate, an event such as `events.0`, or a quantile such as `flightTime.p10`. */
  figure: string;
  /** With '%', the values are fractions from 0 to 1. */
  unit: string;
  before: Estimate;
  after: number;
  /** Set if the statistic changed by more than the width of its confidence interval. */
  moved: boolean;
  /** Set if `after` is for half the step and the original duration. */
  sameDuration?: true;
}

/**
 * Halves dt and adaptive steps, and multiplies the duration. `stepDamping` and `holdBack` are rescaled to remove as much per second as before.
 */
export function refinedScene(scene: Scene, durationFactor = 2): Scene {
  const halved = (fraction: number): number => 1 - Math.sqrt(1 - fraction);
  const bodies = scene.bodies.map((body) => ({
    ...body,
    stepDamping: halved(body.stepDamping),
    holdBack: halved(body.holdBack),
  }));
  const flights = scene.flights && {
    ...scene.flights,
    accuracy: Math.max(scene.flights.accuracy / 2, MIN_ACCURACY),
  };
  return requireEnsembleScene(
    parseScene({
      ...scene,
      ...(flights && { flights }),
      dt: scene.dt / 2,
      duration: durationFactor * scene.duration,
      bodies,
    }),
  );
}

function compareGroups(
  original: GroupStatistics,
  refined: GroupStatistics,
): Omit<ConvergenceCheck, 'moved'>[] {
  const [before, after] = [summarize(original).shares, summarize(refined).shares];
  return [
    ...FATES.map((fate) => ({ figure: fate, unit: '%', before: before[fate], after: after[fate].value })),
    ...Object.keys({ ...original.events, ...refined.events }).map((event) => {
      const shareIn = (group: GroupStatistics): Estimate =>
        wilson(group.events?.[Number(event)] ?? 0, flightCount(group));
      return {
        figure: `events.${Number(event) - 1}`,
        unit: '%',
        before: shareIn(original),
        after: shareIn(refined).value,
      };
    }),
    ...CHECKED_QUANTILES.flatMap(([measure, key, , unit]) => {
      const [one, other] = [original.measures[measure], refined.measures[measure]];
      if (!one || !other) return [];
      return {
        figure: `${measure}.${key}`,
        unit,
        before: quantileEstimate(one, QUANTILES[key], measure === 'turns' ? TURNS_RESOLUTION : 0),
        after: quantileEstimate(other, QUANTILES[key]).value,
      };
    }),
  ];
}

/** Compares each statistic that has a confidence interval with its value in the refined scene, overall and by exit. */
export function checkConvergence(
  original: EnsembleStatistics,
  refined: EnsembleStatistics,
): ConvergenceCheck[] {
  const exits = exitsIn([original]);
  const byExit = (exits.length > 1 ? exits : []).flatMap((exit) =>
    compareGroups(original[exit]!, refined[exit] ?? emptyGroup()).map((figure) => ({ exit, ...figure })),
  );
  return [...compareGroups(overall(original), overall(refined)), ...byExit].map((figure) => ({
    ...figure,
    moved: Math.abs(figure.after - figure.before.value) > figure.before.high - figure.before.low,
  }));
}

/**
 * Repeats an ensemble through `run`, which gets the factor for `refinedScene`, and compares the statistics. If some
 * flights outlast the duration and the distance or the turns move, those two are compared at the original duration.
 */
export async function runConvergenceCheck(
  original: EnsembleStatistics,
  run: (durationFactor: number, options: TaskOptions) => Promise<EnsembleStatistics>,
  options: TaskOptions = {},
): Promise<{ refined: EnsembleStatistics; rechecks: ConvergenceCheck[] }> {
  const anyFlying = overall(original).fates[FLYING]! > 0;
  const refined = await run(2, subtask(options, 0, anyFlying ? 2 / 3 : 1));
  const rechecks = checkConvergence(original, refined);
  const grows = ({ figure }: ConvergenceCheck): boolean => GROWING_FIGURES.has(figure);
  if (!anyFlying || !rechecks.some((each) => grows(each) && each.moved)) return { refined, rechecks };
  const repeated = checkConvergence(original, await run(1, subtask(options, 2 / 3, 1))).filter(grows);
  return {
    refined,
    rechecks: rechecks.map((check) => {
      const found = repeated.find(({ exit, figure }) => exit === check.exit && figure === check.figure);
      return found ? { ...found, sameDuration: true } : check;
    }),
  };
}

export function describeConvergenceCheck({
  exit,
  figure,
  unit,
  before,
  after,
  sameDuration,
}: ConvergenceCheck): string {
  const text = (value: number): string =>
    unit === '%' ? percent(value) : `${Number(value.toPrecision(3))} ${unit}`.trim();
  const description =
    CHECKED_QUANTILES.find(([measure, key]) => figure === `${measure}.${key}`)?.[2] ?? figure;
  return `${exit ? `${exit}, ` : ''}${description}: ${text(before.value)} (${text(before.low)} to ${text(before.high)}) became ${text(after)}${sameDuration ? ' at the same duration' : ''}`;
}

function describeConvergence(checks: readonly ConvergenceCheck[]): string {
  const moved = checks.filter((each) => each.moved).length;
  const exception = checks.some(({ sameDuration }) => sameDuration)
    ? ' Distance and turns were compared at the same duration, since they grow while a flight lasts.'
    : '';
  return moved === 0
    ? `At half the step and twice the duration, none of ${checks.length} statistics moved by more than its confidence interval.${exception}`
    : `At half the step and twice the duration, ${moved} of ${checks.length} statistics moved by more than their confidence intervals. Shorten dt or lengthen the duration before you rely on those.${exception}`;
}

/** The check of one ensemble. These keys appear in `--json`. */
export interface TrustCheck {
  rechecks: ConvergenceCheck[];
  /** The reasons not to rely on the ensemble even if nothing moved, from `doubtsAbout`. */
  doubts: string[];
}

export function passes({ rechecks, doubts }: TrustCheck): boolean {
  return doubts.length === 0 && rechecks.every(({ moved }) => !moved);
}

/** The statistics that moved and the doubts, each after its label, and the verdict on all the checks. */
export function describeTrust(checks: readonly (TrustCheck & { label: string })[]): {
  moved: string[];
  doubts: string[];
  verdict: string;
} {
  const doubts = checks.flatMap((check) => check.doubts.map((doubt) => check.label + doubt));
  const failure =
    doubts.length > 0 ? ' The check fails on its doubts, since two wrong results can agree.' : '';
  return {
    moved: checks.flatMap(({ label, rechecks }) =>
      rechecks.filter((each) => each.moved).map((each) => label + describeConvergenceCheck(each)),
    ),
    doubts,
    verdict: describeConvergence(checks.flatMap(({ rechecks }) => rechecks)) + failure,
  };
}
