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

/** All flights together, and those of each exit. */
export function summaryByExit(
  tally: EnsembleStatistics,
  exits = exitsIn([tally]),
): SummaryStatistics & { exits: Record<string, SummaryStatistics> } {
  const byExit = exits.map((exit) => [exit, summarize(tally[exit] ?? emptyGroup())]);
  return {
    ...summarize(overall(tally)),
    exits: Object.fromEntries(byExit) as Record<string, SummaryStatistics>,
  };
}

/** The tallies themselves are kept only where the result is to be merged or continued. */
export function sweepDocument(
  { backend, adapter, shard, plan, rows }: SweepResult,
  withTallies = shard !== undefined,
): object {
  return {
    ...resultHeader(SWEEP_FORMAT, { backend, adapter }),
    shard,
    ...plan,
    rows: rows.map(({ value, tally }) =>
      withTallies ? { value, tally } : { value, ...summaryByExit(tally) },
    ),
  };
}

type CsvCell = [heading: string, value: number | ''];

function csvCellsOf(figures: SummaryStatistics, prefix: string): CsvCell[] {
  const snake = (name: string): string => name.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const cells: CsvCell[] = [
    ['count', figures.count],
    ...FATES.map((fate): CsvCell => [fate, figures.fates[fate]]),
    ...(['escaped', 'landed', 'flying', 'invalid'] as const).flatMap((fate): CsvCell[] => {
      const { value, low, high } = figures.shares[fate];
      return [
        [`${fate}_share`, value],
        [`${fate}_low`, low],
        [`${fate}_high`, high],
      ];
    }),
    ...MEASURES.flatMap((measure) =>
      (Object.keys(QUANTILES) as (keyof typeof QUANTILES)[]).map((key): CsvCell => [
        `${snake(measure)}_${key}`,
        figures[measure]?.[key] ?? '',
      ]),
    ),
  ];
  return cells.map(([heading, value]) => [prefix + heading, value]);
}

/** No cell holds users' text, so nothing needs quoting. */
export function sweepCsv(result: SweepResult): string {
  const exits = exitsIn(result.rows.map(({ tally }) => tally));
  const table = result.rows.map(({ value, tally }): CsvCell[] => {
    const figures = summaryByExit(tally, exits);
    const byExit = exits.flatMap((exit) => csvCellsOf(figures.exits[exit]!, `${exit.replace('-', '_')}_`));
    return [['value', value], ...csvCellsOf(figures, ''), ...byExit];
  });
  const lines = [
    table[0]!.map(([heading]) => heading),
    ...table.map((cells) => cells.map(([, value]) => value)),
  ].map((line) => line.join());
  if (result.shard) lines.push(SHARD_TRAILER + JSON.stringify(sweepDocument(result)));
  return `${lines.join('\n')}\n`;
}

const flights = z.int().min(0);
const bin = z.string().refine((key) => /^\d+$/.test(key) && Number(key) < BINS.count);
const histogram = z.object({ least: z.number(), most: z.number(), bins: z.record(bin, flights) });
const group = z.object({
  fates: z.array(flights).length(FATES.length),
  measures: z.partialRecord(z.enum(MEASURES), histogram),
});
const sweepSchema = z.object({
  ...resultHeaderFields,
  path: z.string(),
  values: z.array(z.number()),
  rows: z.array(z.object({ value: z.number(), tally: z.partialRecord(z.enum(EXIT_GROUPS), group) })),
});

/** Reads a document that has its tallies. It may lack the last rows. */
export function readSweep(document: unknown): SweepResult {
  const { backend, adapter, shard, scene, path, values, rows } = parseResult(sweepSchema, document);
  if (rows.some(({ value }, at) => value !== values[at]))
    throw new Error('found a damaged result: its rows are not its values');
  return { backend, adapter, shard, plan: planSweep(parseScene(scene), path, values), rows };
}
