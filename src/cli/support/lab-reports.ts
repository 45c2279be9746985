// The text that the laboratory's commands print.
import { formatTable } from '../../core/text-table.ts';
import type { MapResult } from '../../io/map-file.ts';
import type { SweepResult } from '../../io/sweep-file.ts';
import { describeTrust, type TrustCheck } from '../../lab/convergence.ts';
import { basinMetricsOf, basinsOf, describeBasins, describeMissingStarts } from '../../lab/map/basins.ts';
import { mapStatistics, mapWarnings } from '../../lab/map/map.ts';
import { describeFixedLaunch } from '../../lab/map/plan.ts';
import { roundingSensitiveFates } from '../../lab/rounding-sensitivity.ts';
import {
  eventShares,
  exitsIn,
  overall,
  percent,
  summarize,
  type Estimate,
  type Quantiles,
} from '../../lab/statistics.ts';
import { describePaths, describePoint } from '../../lab/sweep/sweep.ts';
import { eventNamesOf } from '../../scene/fates.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Warning } from '../../scene/warnings/remedies.ts';
import { ACCURACY_FLAGS } from '../../simulation/outcomes.ts';
import {
  emptyGroup,
  mergeGroups,
  type EnsembleStatistics,
  type GroupStatistics,
} from '../../simulation/statistics.ts';
import { printStderr } from './output.ts';

const FLAG_HEADINGS = { stepTooLong: 'step too long', roundingLoss: 'rounding loss' };
const SENSITIVITY_NOTE = '\n* Rounding decides this fraction, so its interval does not hold.';

export function printWarnings(warnings: readonly Warning[]): void {
  for (const { message } of warnings) printStderr(`warning: ${message}`);
}

/** A table with a line for each row's statistics, and under it one for each exit if there are several. An accuracy flag has a column if its count is not always 0. */
export function statisticsTable(
  heading: string,
  rows: readonly { label: string; statistics: EnsembleStatistics }[],
  scene: Scene,
): string {
  const exits = exitsIn(rows.map(({ statistics }) => statistics));
  const anyInvalid = rows.some(({ statistics }) => summarize(overall(statistics)).fates.invalid > 0);
  const flags = ACCURACY_FLAGS.filter((flag) =>
    rows.some(({ statistics }) => summarize(overall(statistics))[flag] !== 0),
  );
  const fates = (['escaped', 'landed', 'flying', 'invalid'] as const).slice(0, anyInvalid ? 4 : 3);
  let anySensitive = false;
  const formatFraction = ({ value, low, high }: Estimate): string =>
    `${percent(value).padStart(6)} (${percent(low).slice(0, -1)}–${percent(high).slice(0, -1)})`;
  const number = (value?: number): string =>
    value === undefined ? '' : String(Number(value.toPrecision(3)));
  const formatQuantiles = (quantiles: Quantiles | null): string =>
    quantiles ? `${number(quantiles.median)} (${number(quantiles.p10)}–${number(quantiles.p90)})` : '';
  const line = (label: string, groups: GroupStatistics[]): string[] => {
    const summary = summarize(mergeGroups(groups));
    const { events = {} } = eventShares(mergeGroups(groups), scene);
    const { count, shares, flightTime, maxDistance, turns } = summary;
    const sensitive = roundingSensitiveFates(groups);
    anySensitive ||= sensitive.length > 0;
    return [
      label,
      String(count),
      ...fates.map((fate) => formatFraction(shares[fate]) + (sensitive.includes(fate) ? '*' : '')),
      ...Object.values(events).map(formatFraction),
      formatQuantiles(flightTime),
      number(maxDistance?.median),
      number(turns?.median),
      ...flags.map((flag) => String(summary[flag] ?? 'unknown')),
    ];
  };
  return `${formatTable([
    [
      heading,
      'flights',
      ...fates,
      ...eventNamesOf(scene),
      'time (s)',
      'distance (m)',
      'turns',
      ...flags.map((flag) => FLAG_HEADINGS[flag]),
    ],
    ...rows.flatMap(({ label, statistics }) => [
      line(label, Object.values(statistics)),
      ...(exits.length > 1 ? exits : []).map((exit) => line(`  ${exit}`, [statistics[exit] ?? emptyGroup()])),
    ]),
  ])}\nPercentages have 95% confidence intervals. Time, distance and turns are medians; the time also shows its 10th and 90th percentiles.${anySensitive ? SENSITIVITY_NOTE : ''}`;
}

export function sweepTable({ plan, rows }: SweepResult): string {
  return statisticsTable(
    describePaths(plan),
    rows.map((row) => ({ label: describePoint(row), statistics: row.statistics })),
    plan.scene,
  );
}

export function mapTable({ plan, outcomes, shard }: MapResult): string {
  const { size } = plan;
  const statistics = mapStatistics(plan, outcomes);
  const table = statisticsTable('map', [{ label: `${size} × ${size}`, statistics }], plan.scene);
  const notes = [
    describeMissingStarts(outcomes.fate.length, statistics),
    describeFixedLaunch(plan),
    shard ? '' : describeBasins(basinMetricsOf(basinsOf(plan, outcomes), size)),
  ];
  return [table, ...notes.filter(Boolean).map((note) => `${note}.`)].join('\n');
}

export function printMapWarnings({ plan, outcomes, shard }: MapResult): void {
  printWarnings(mapWarnings(plan, outcomes, mapStatistics(plan, outcomes), shard));
}

/** Lists the statistics that changed in the convergence check and the doubts, and then the verdict. */
export function trustReport(checks: readonly (TrustCheck & { label: string })[]): string {
  const { moved, doubts, verdict } = describeTrust(checks);
  return [...moved.map((line) => `MOVED  ${line}`), ...doubts.map((line) => `DOUBT  ${line}`), verdict].join(
    '\n',
  );
}
