import * as z from 'zod';
import { exitsIn, summarize, overall, QUANTILES, type SummaryStatistics } from '../lab/statistics.ts';
import { planSweep, type SweepPlan, type SweepRow } from '../lab/sweep/sweep.ts';
import { parseScene } from '../scene/parse.ts';
import { FATES } from '../simulation/fates.ts';
import {
  BINS,
  emptyGroup,
  EXIT_GROUPS,
  MEASURES,
  type EnsembleStatistics,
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
  exits = exitsIn([statistics]),
): SummaryStatistics & { exits: Record<string, SummaryStatistics> } {
  const byExit = exits.map((exit) => [exit, summarize(statistics[exit] ?? emptyGroup())]);
  return {
    ...summarize(overall(statistics)),
    exits: Object.fromEntries(byExit) as Record<string, SummaryStatistics>,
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
    rows: rows.map(({ value, statistics }) =>
      withRawStatistics ? { value, tally: statistics } : { value, ...summaryByExit(statistics) },
    ),
  };
}

type CsvCell = [heading: string, value: number | ''];

function csvCellsOf(summary: SummaryStatistics, prefix: string): CsvCell[] {
  const snakeCase = (name: string): string =>
    name.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const cells: CsvCell[] = [
    ['count', summary.count],
    ...FATES.map((fate): CsvCell => [fate, summary.fates[fate]]),
    ...(['escaped', 'landed', 'flying', 'invalid'] as const).flatMap((fate): CsvCell[] => {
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
  return cells.map(([heading, value]) => [prefix + heading, value]);
}

/** A sweep's CSV. No cell holds text from a scene, so nothing needs quoting. */
export function sweepCsv(result: SweepResult): string {
  const exits = exitsIn(result.rows.map(({ statistics }) => statistics));
  const table = result.rows.map(({ value, statistics }): CsvCell[] => {
    const summary = summaryByExit(statistics, exits);
    const byExit = exits.flatMap((exit) => csvCellsOf(summary.exits[exit]!, `${exit.replace('-', '_')}_`));
    return [['value', value], ...csvCellsOf(summary, ''), ...byExit];
  });
  const lines = [
    table[0]!.map(([heading]) => heading),
    ...table.map((cells) => cells.map(([, value]) => value)),
  ].map((line) => line.join());
  if (result.shard) lines.push(SHARD_TRAILER + JSON.stringify(sweepDocument(result)));
  return `${lines.join('\n')}\n`;
}

const flightCount = z.int().min(0);
const bin = z.string().refine((key) => /^\d+$/.test(key) && Number(key) < BINS.count);
const histogram = z.object({ least: z.number(), most: z.number(), bins: z.record(bin, flightCount) });
const group = z.object({
  fates: z.array(flightCount).length(FATES.length),
  measures: z.partialRecord(z.enum(MEASURES), histogram),
});
const sweepSchema = z.object({
  ...resultHeaderFields,
  path: z.string(),
  values: z.array(z.number()),
  rows: z.array(
    z
      .object({ value: z.number(), tally: z.partialRecord(z.enum(EXIT_GROUPS), group) })
      .transform(({ value, tally }) => ({ value, statistics: tally })),
  ),
});

/** Reads a sweep's JSON that has raw statistics. An interrupted sweep lacks its last rows. */
export function readSweep(document: unknown): SweepResult {
  const { backend, adapter, shard, scene, path, values, rows } = parseResult(sweepSchema, document);
  if (rows.some(({ value }, index) => value !== values[index]))
    throw new Error('found a damaged result: its rows do not match its list of values');
  return { backend, adapter, shard, plan: planSweep(parseScene(scene), path, values), rows };
}
