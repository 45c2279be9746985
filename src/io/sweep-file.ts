import * as z from 'zod';
import { summarizeGroups } from '../lab/rounding-sensitivity.ts';
import {
  eventShares,
  exitsIn,
  overall,
  QUANTILES,
  type SummaryByExit,
  type SummaryStatistics,
} from '../lab/statistics.ts';
import { snakeCase } from '../lab/sweep/quantities.ts';
import {
  planSweep,
  pointsOf,
  sceneAt,
  type SweepPlan,
  type SweepPoint,
  type SweepRow,
} from '../lab/sweep/sweep.ts';
import { ensembleWarnings } from '../lab/warnings.ts';
import type { Warning } from '../scene/warnings/remedies.ts';
import { eventKey } from '../scene/fates.ts';
import type { Scene } from '../scene/schema.ts';
import { parseScene } from '../scene/parse.ts';
import { FATES } from '../simulation/fates.ts';
import { HIGHEST_BIN, LAST_CLAMPED_BIN, LOWEST_BIN, type Histogram } from '../simulation/histogram.ts';
import {
  emptyGroup,
  EXIT_GROUPS,
  flightCount,
  MEASURES,
  type EnsembleStatistics,
  type GroupStatistics,
} from '../simulation/statistics.ts';
import {
  parseResult,
  resultHeaderFields,
  resultHeader,
  SHARD_TRAILER,
  type ResultSource,
} from './result-header.ts';

export const SWEEP_FORMAT = 'halftwist-sweep';

export interface SweepResult extends ResultSource {
  plan: SweepPlan;
  rows: SweepRow[];
}

/** Summarises all flights together, and under `exits` those of each exit. */
export function summaryByExit(
  statistics: EnsembleStatistics,
  scene: Scene,
  exits = exitsIn([statistics]),
): SummaryByExit {
  const byExit = exits.map((exit) => {
    const group = statistics[exit] ?? emptyGroup();
    return [exit, { ...summarizeGroups([group]), ...eventShares(group, scene) }];
  });
  return {
    ...summarizeGroups(Object.values(statistics)),
    ...eventShares(overall(statistics), scene),
    exits: Object.fromEntries(byExit) as Record<string, SummaryStatistics>,
  };
}

/** A row as the JSON and the library give it. */
export function summarizeRow(
  plan: SweepPlan,
  { statistics, summary, ...point }: SweepRow,
): SummaryByExit & SweepPoint & { warnings: Warning[] } {
  return {
    ...point,
    ...(summary ?? summaryByExit(statistics, plan.scene)),
    warnings: ensembleWarnings([{ label: '', scene: () => sceneAt(plan, point), statistics, summary }]),
  };
}

/**
 * A sweep's JSON. Its rows hold summaries, or, where the file is to be merged or resumed, the raw counts and
 * histograms under the key `tally`.
 */
export function sweepDocument(
  { backend, adapter, shard, plan, rows }: SweepResult,
  withRawStatistics = shard !== undefined,
): object {
  return {
    ...resultHeader(SWEEP_FORMAT, { backend, adapter }),
    shard,
    ...plan,
    rows: rows.map((row) =>
      withRawStatistics
        ? { value: row.value, secondValue: row.secondValue, tally: row.statistics }
        : summarizeRow(plan, row),
    ),
  };
}

type CsvCell = [heading: string, value: number | ''];

const FRACTION_ORDER = ['escaped', 'landed', 'flying', 'invalid'] as const;

function statisticsCells(summary: SummaryStatistics): CsvCell[] {
  return [
    ['count', summary.count],
    ...FATES.map((fate): CsvCell => [fate, summary.fates[fate]]),
    ...FRACTION_ORDER.flatMap((fate): CsvCell[] => {
      const { value, low, high } = summary.shares[fate];
      return [
        [`${fate}_share`, value],
        [`${fate}_low`, low],
        [`${fate}_high`, high],
      ];
    }),
    ...MEASURES.flatMap((measure) =>
      (Object.keys(QUANTILES) as (keyof typeof QUANTILES)[]).map((key): CsvCell => [
        `${snakeCase(measure)}_${key}`,
        summary[measure]?.[key] ?? '',
      ]),
    ),
  ];
}

function accuracyCells({ stepTooLong, roundingLoss, roundingSensitive }: SummaryStatistics): CsvCell[] {
  return [
    ['step_too_long', stepTooLong ?? ''],
    ['rounding_loss', roundingLoss ?? ''],
    ...FRACTION_ORDER.map((fate): CsvCell => [
      `${fate}_rounding_sensitive`,
      roundingSensitive ? Number(roundingSensitive.includes(fate)) : '',
    ]),
  ];
}

function eventCells({ events = {} }: SummaryStatistics): CsvCell[] {
  return Object.entries(events).flatMap(([name, { count, value, low, high }]) =>
    Object.entries({ '': count, _share: value, _low: low, _high: high }).map(([suffix, cell]): CsvCell => [
      eventKey(name) + suffix,
      cell,
    ]),
  );
}

/**
 * A sweep's CSV. Its only text from a scene is a PLAIN_NAME, so nothing needs quoting. The accuracy columns are
 * left out if no flight was checked, so that shards without them merge to the table that they always gave.
 */
export function sweepCsv(result: SweepResult): string {
  const exits = exitsIn(result.rows.map(({ statistics }) => statistics));
  const anyChecked = result.rows.some(({ statistics }) =>
    Object.values(statistics).some((group) => group.unchecked < flightCount(group)),
  );
  const table = result.rows.map(({ value, secondValue, statistics, summary: given }): CsvCell[] => {
    const summary = { ...summaryByExit(statistics, result.plan.scene, exits), ...given };
    const cells = [statisticsCells, ...(anyChecked ? [accuracyCells] : []), eventCells].flatMap((cellsOf) => [
      ...cellsOf(summary),
      ...exits.flatMap((exit) =>
        cellsOf(summary.exits[exit]!).map(([heading, cell]): CsvCell => [
          `${exit.replace('-', '_')}_${heading}`,
          cell,
        ]),
      ),
    ]);
    return [
      ['value', value],
      ...(secondValue === undefined ? [] : [['second_value', secondValue] as CsvCell]),
      ...cells,
    ];
  });
  const lines = [
    table[0]!.map(([heading]) => heading),
    ...table.map((cells) => cells.map(([, value]) => value)),
  ].map((line) => line.join());
  if (result.shard) lines.push(SHARD_TRAILER + JSON.stringify(sweepDocument(result)));
  return `${lines.join('\n')}\n`;
}

const count = z.int().min(0);
const bin = z
  .string()
  .refine((key) => /^-?\d+$/.test(key) && Number(key) >= LOWEST_BIN && Number(key) <= HIGHEST_BIN);
const histogram = z.object({
  least: z.number(),
  most: z.number(),
  bins: z.record(bin, count),
  openBelow: z.literal(true).optional(),
  openAbove: z.literal(true).optional(),
});
const firstGroupFields = {
  fates: z.array(count).length(FATES.length),
  measures: z.partialRecord(z.enum(MEASURES), histogram),
};

/** The first shards had no accuracy counts, and clamped their histograms to a narrower range of bins. */
function migrateGroup({ fates, measures }: Pick<GroupStatistics, 'fates' | 'measures'>): GroupStatistics {
  const opened = Object.entries(measures).map(([measure, clamped]): [string, Histogram] => [
    measure,
    {
      ...clamped,
      ...(0 in clamped.bins && { openBelow: true }),
      ...(LAST_CLAMPED_BIN in clamped.bins && { openAbove: true }),
    },
  ]);
  return { ...emptyGroup(), fates, measures: Object.fromEntries(opened), unchecked: flightCount({ fates }) };
}

const group = z.union([
  z.object({
    ...firstGroupFields,
    stepTooLong: count,
    roundingLoss: count,
    perturbation: z.object({ transitions: z.array(count).length(FATES.length ** 2), diverged: count }),
    unchecked: count,
    events: z.record(z.string().regex(/^[1-9]\d?$/), count).optional(),
  }),
  z.strictObject(firstGroupFields).transform(migrateGroup),
]);
/** An ensemble's raw counts and histograms. */
export const tallySchema = z.partialRecord(z.enum(EXIT_GROUPS), group);
const sweepSchema = z.object({
  ...resultHeaderFields,
  path: z.string(),
  values: z.array(z.number()),
  second: z.object({ path: z.string(), values: z.array(z.number()) }).optional(),
  rows: z.array(
    z
      .object({
        value: z.number(),
        secondValue: z.number().optional(),
        tally: tallySchema,
      })
      .transform(({ tally, ...point }) => ({ ...point, statistics: tally })),
  ),
});

/** Reads a sweep's JSON that has raw statistics. An interrupted sweep lacks its last rows. */
export function readSweep(document: unknown): SweepResult {
  const { backend, adapter, shard, scene, path, values, second, rows } = parseResult(sweepSchema, document);
  const plan = planSweep(parseScene(scene), path, values, false, second);
  const points = pointsOf(plan);
  if (
    rows.some(
      ({ value, secondValue }, index) =>
        value !== points[index]?.value || secondValue !== points[index].secondValue,
    )
  )
    throw new Error('found a damaged result: its rows do not match its list of values');
  return { backend, adapter, shard, plan, rows };
}
