// Rebuilds a sweep's rows from the summaries that its JSON and its CSV hold.
import type * as z from 'zod';
import type { SummaryByExit, SummaryStatistics } from '../../lab/statistics.ts';
import { describePoint, pointsOf, type SweepPlan, type SweepRow } from '../../lab/sweep/sweep.ts';
import { eventNamesOf } from '../../scene/fates.ts';
import type { Scene } from '../../scene/schema.ts';
import { FATES } from '../../simulation/fates.ts';
import { countEvent, emptyGroup, flightCount, type GroupStatistics } from '../../simulation/statistics.ts';
import { parseResult } from '../result-header.ts';
import { pointSchema, summarySchema } from './results.ts';

const rowsSchema = pointSchema.extend(summarySchema.shape).array();

function countsOf(summary: SummaryStatistics, scene: Scene): GroupStatistics {
  const group: GroupStatistics = {
    ...emptyGroup(),
    fates: FATES.map((fate) => summary.fates[fate]),
    stepTooLong: summary.stepTooLong ?? 0,
    roundingLoss: summary.roundingLoss ?? 0,
    unchecked: summary.stepTooLong === null ? summary.count : 0,
  };
  for (const [index, name] of eventNamesOf(scene).entries())
    countEvent(group, index + 1, summary.events?.[name]?.count ?? 0);
  return group;
}

function rowOf({ value, secondValue, ...rest }: z.output<typeof rowsSchema>[number], scene: Scene): SweepRow {
  const summary = rest as SummaryByExit;
  const groups = Object.entries(Object.keys(summary.exits).length > 0 ? summary.exits : { other: summary });
  const statistics = Object.fromEntries(groups.map(([exit, each]) => [exit, countsOf(each, scene)]));
  const point = { value, ...(secondValue !== undefined && { secondValue }) };
  const flights = Object.values(statistics).reduce((sum, group) => sum + flightCount(group), 0);
  if (flights !== summary.count || flightCount(countsOf(summary, scene)) !== summary.count)
    throw new Error(
      `found a damaged result: the fates at ${describePoint(point)} do not add up to its count`,
    );
  return { ...point, statistics, summary };
}

/** The rows of the plan's values come first, and then any that solving added. */
export function readSummaryRows(plan: SweepPlan, document: unknown): SweepRow[] {
  const rows = parseResult(rowsSchema, document).map((row) => rowOf(row, plan.scene));
  const byPoint = new Map(rows.map((row) => [describePoint(row), row]));
  const planned = pointsOf(plan).map((point) => {
    const row = byPoint.get(describePoint(point));
    if (row) return row;
    throw new Error(
      `found no row for the value ${describePoint(point)}, so the file is damaged or of another sweep`,
    );
  });
  const isPlanned = new Set(planned.map(describePoint));
  return [...planned, ...(plan.second ? [] : rows.filter((row) => !isPlanned.has(describePoint(row))))];
}
