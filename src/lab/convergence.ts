import { parseScene } from '../scene/parse.ts';
import type { Scene } from '../scene/schema.ts';
import { FATES } from '../simulation/fates.ts';
import {
  emptyGroup,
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

/** One statistic, before and after the scene is refined. These keys appear in `--json`. */
export interface ConvergenceCheck {
  /** Absent for all flights together. */
  exit?: ExitGroup;
  /** The statistic's name: a fate, or a quantile such as `flightTime.p10`. */
  figure: string;
  /** With '%', the values are fractions from 0 to 1. */
  unit: string;
  before: Estimate;
  after: number;
  /** Set if the statistic changed by more than the width of its confidence interval. */
  moved: boolean;
}

/**
 * Halves dt and doubles the duration. `stepDamping` and `holdBack` are rescaled to remove as much per second as before.
 */
export function refinedScene(scene: Scene): Scene {
  const halved = (fraction: number): number => 1 - Math.sqrt(1 - fraction);
  const bodies = scene.bodies.map((body) => ({
    ...body,
    stepDamping: halved(body.stepDamping),
    holdBack: halved(body.holdBack),
  }));
  return requireEnsembleScene(
    parseScene({ ...scene, dt: scene.dt / 2, duration: 2 * scene.duration, bodies }),
  );
}

function compareGroups(
  original: GroupStatistics,
  refined: GroupStatistics,
): Omit<ConvergenceCheck, 'moved'>[] {
  const [before, after] = [summarize(original).shares, summarize(refined).shares];
  return [
    ...FATES.map((fate) => ({ figure: fate, unit: '%', before: before[fate], after: after[fate].value })),
    ...CHECKED_QUANTILES.flatMap(([measure, key, , unit]) => {
      const [one, other] = [original.measures[measure], refined.measures[measure]];
      if (!one || !other) return [];
      return {
        figure: `${measure}.${key}`,
        unit,
        before: quantileEstimate(one, QUANTILES[key]),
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

export function describeConvergenceCheck({ exit, figure, unit, before, after }: ConvergenceCheck): string {
  const text = (value: number): string =>
    unit === '%' ? percent(value) : `${Number(value.toPrecision(3))} ${unit}`.trim();
  const description =
    CHECKED_QUANTILES.find(([measure, key]) => figure === `${measure}.${key}`)?.[2] ?? figure;
  return `${exit ? `${exit}, ` : ''}${description}: ${text(before.value)} (${text(before.low)} to ${text(before.high)}) became ${text(after)}`;
}

export function describeConvergence(checks: readonly ConvergenceCheck[]): string {
  const moved = checks.filter((each) => each.moved).length;
  return moved === 0
    ? `At half the step and twice the duration, none of ${checks.length} statistics moved by more than its confidence interval.`
    : `At half the step and twice the duration, ${moved} of ${checks.length} statistics moved by more than their confidence intervals. Shorten dt or lengthen the duration before you rely on those.`;
}
