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

/** Extremes have no interval, so they are not among these. */
const CHECKED_QUANTILES: [Measure, keyof typeof QUANTILES, string, string][] = [
  ['flightTime', 'p10', '10th percentile of flight time', 's'],
  ['flightTime', 'median', 'median flight time', 's'],
  ['flightTime', 'p90', '90th percentile of flight time', 's'],
  ['maxDistance', 'median', 'median greatest distance', 'm'],
  ['turns', 'median', 'median turns', ''],
];

export interface ConvergenceCheck {
  /** Absent for all flights together. */
  exit?: ExitGroup;
  /** A fate, or a quantile such as `flightTime.p10`. */
  figure: string;
  /** '%' for a share from 0 to 1. */
  unit: string;
  before: Estimate;
  after: number;
  /** By more than the width of its interval. */
  moved: boolean;
}

/** Half the step and twice the duration. A fraction per step is rescaled to take as much per second as before. */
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

function recheckGroup(first: GroupStatistics, second: GroupStatistics): Omit<ConvergenceCheck, 'moved'>[] {
  const [before, after] = [summarize(first).shares, summarize(second).shares];
  return [
    ...FATES.map((fate) => ({ figure: fate, unit: '%', before: before[fate], after: after[fate].value })),
    ...CHECKED_QUANTILES.flatMap(([measure, key, , unit]) => {
      const [one, other] = [first.measures[measure], second.measures[measure]];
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

/** Every figure that has an interval, beside what became of it in the stricter scene. */
export function checkConvergence(first: EnsembleStatistics, second: EnsembleStatistics): ConvergenceCheck[] {
  const exits = exitsIn([first]);
  const byExit = (exits.length > 1 ? exits : []).flatMap((exit) =>
    recheckGroup(first[exit]!, second[exit] ?? emptyGroup()).map((figure) => ({ exit, ...figure })),
  );
  return [...recheckGroup(overall(first), overall(second)), ...byExit].map((figure) => ({
    ...figure,
    moved: Math.abs(figure.after - figure.before.value) > figure.before.high - figure.before.low,
  }));
}

export function describeConvergenceCheck({ exit, figure, unit, before, after }: ConvergenceCheck): string {
  const text = (value: number): string =>
    unit === '%' ? percent(value) : `${Number(value.toPrecision(3))} ${unit}`.trim();
  const words = CHECKED_QUANTILES.find(([measure, key]) => figure === `${measure}.${key}`)?.[2] ?? figure;
  return `${exit ? `${exit}, ` : ''}${words}: ${text(before.value)} (${text(before.low)} to ${text(before.high)}) became ${text(after)}`;
}

export function describeConvergence(rechecks: readonly ConvergenceCheck[]): string {
  const moved = rechecks.filter((each) => each.moved).length;
  return moved === 0
    ? `At half the step and twice the duration, none of ${rechecks.length} figures moved by more than its interval.`
    : `At half the step and twice the duration, ${moved} of ${rechecks.length} figures moved by more than their intervals. Shorten dt or lengthen the duration before you rely on those.`;
}
