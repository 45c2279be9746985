// The text that the laboratory's commands print.
import type { MapResult } from '../../io/map-file.ts';
import type { SweepResult } from '../../io/sweep-file.ts';
import {
  describeConvergence,
  describeConvergenceCheck,
  type ConvergenceCheck,
} from '../../lab/convergence.ts';
import { basinMetricsOf, describeBasins } from '../../lab/map/basins.ts';
import { describeFixedLaunch } from '../../lab/map/plan.ts';
import { exitsIn, overall, percent, summarize, type Estimate, type Quantiles } from '../../lab/statistics.ts';
import {
  emptyGroup,
  statisticsOf,
  type EnsembleStatistics,
  type GroupStatistics,
} from '../../simulation/statistics.ts';
import { formatTable } from './output.ts';

/** A table with a line for each row's statistics, and under it one for each exit if there are several. */
export function statisticsTable(
  heading: string,
  rows: readonly { label: string; statistics: EnsembleStatistics }[],
): string {
  const exits = exitsIn(rows.map(({ statistics }) => statistics));
  const anyInvalid = rows.some(({ statistics }) => summarize(overall(statistics)).fates.invalid > 0);
  const formatFraction = ({ value, low, high }: Estimate): string =>
    `${percent(value).padStart(6)} (${percent(low).slice(0, -1)}–${percent(high).slice(0, -1)})`;
  const number = (value?: number): string =>
    value === undefined ? '' : String(Number(value.toPrecision(3)));
  const formatQuantiles = (quantiles: Quantiles | null): string =>
    quantiles ? `${number(quantiles.median)} (${number(quantiles.p10)}–${number(quantiles.p90)})` : '';
  const line = (label: string, group: GroupStatistics): string[] => {
    const { count, shares, flightTime, maxDistance, turns } = summarize(group);
    const fates = [shares.escaped, shares.landed, shares.flying, ...(anyInvalid ? [shares.invalid] : [])];
    return [
      label,
      String(count),
      ...fates.map(formatFraction),
      formatQuantiles(flightTime),
      number(maxDistance?.median),
      number(turns?.median),
    ];
  };
  return `${formatTable([
    [
      heading,
      'flights',
      'escaped',
      'landed',
      'flying',
      ...(anyInvalid ? ['invalid'] : []),
      'time (s)',
      'distance (m)',
      'turns',
    ],
    ...rows.flatMap(({ label, statistics }) => [
      line(label, overall(statistics)),
      ...(exits.length > 1 ? exits : []).map((exit) => line(`  ${exit}`, statistics[exit] ?? emptyGroup())),
    ]),
  ])}\nPercentages have 95% confidence intervals. Time, distance and turns are medians; the time also shows its 10th and 90th percentiles.`;
}

export function sweepTable({ plan, rows }: SweepResult): string {
  return statisticsTable(
    plan.path,
    rows.map(({ value, statistics }) => ({ label: String(value), statistics })),
  );
}

export function mapTable({ plan, outcomes, shard }: MapResult): string {
  const { scene, size } = plan;
  const table = statisticsTable('map', [
    { label: `${size} × ${size}`, statistics: statisticsOf(outcomes, scene.bodies[0]!, 0) },
  ]);
  const notes = [describeFixedLaunch(plan), shard ? '' : describeBasins(basinMetricsOf(outcomes.fate, size))];
  return [table, ...notes.filter(Boolean).map((note) => `${note}.`)].join('\n');
}

/** Lists the statistics that changed in the convergence check, each after its label, and then the verdict. */
export function trustReport(checks: readonly { label: string; rechecks: ConvergenceCheck[] }[]): string {
  const moved = checks.flatMap(({ label, rechecks }) =>
    rechecks.filter((each) => each.moved).map((each) => `MOVED  ${label}${describeConvergenceCheck(each)}`),
  );
  return [...moved, describeConvergence(checks.flatMap(({ rechecks }) => rechecks))].join('\n');
}
