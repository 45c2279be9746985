import * as z from 'zod';
import { chunks } from '../core/ranges.ts';
import { basinMetricsOf, basinsOf } from '../lab/map/basins.ts';
import { cellsOf, mapStatistics, mapWarnings } from '../lab/map/map.ts';
import { planMap, valueAlong, type MapPlan } from '../lab/map/plan.ts';
import { UNSHARDED } from '../lab/shard.ts';
import { eventShares, summarize, overall } from '../lab/statistics.ts';
import { isIndex } from '../scene/bodies/common.ts';
import { eventsOf } from '../scene/fates.ts';
import { longList } from '../scene/long-list.ts';
import { parseScene } from '../scene/parse.ts';
import type { Scene } from '../scene/schema.ts';
import { FATES, type Fate } from '../simulation/fates.ts';
import {
  ACCURACY_FLAGS,
  emptyOutcomes,
  OUTCOME_COLUMNS,
  optionalOutcomesOf,
  outcomeEntries,
  UNCHECKED,
  type AccuracyFlag,
  type Outcomes,
} from '../simulation/outcomes.ts';
import {
  parseResult,
  resultHeaderFields,
  resultHeader,
  SHARD_TRAILER,
  type ResultSource,
} from './result-header.ts';
import { formatFloat32 } from './write/csv.ts';

export const MAP_FORMAT = 'halftwist-map';
export const MAP_CSV_HEADER = ['column,row,x,y', ...OUTCOME_COLUMNS.map(({ file }) => file!.name)].join();
/** The outcome's columns that follow the fate. */
const REAL_COLUMNS = OUTCOME_COLUMNS.filter(({ type }) => type === 'real').map(({ name }) => name);
const FLAG_HEADINGS: Record<AccuracyFlag, string> = {
  stepTooLong: 'step_too_long',
  roundingLoss: 'rounding_loss',
};
const CELLS_PER_CHUNK = 16_384;

export interface MapResult extends ResultSource {
  plan: MapPlan;
  /** One outcome per cell, in order. A shard has only its own cells. */
  outcomes: Outcomes;
}

function csvHeader(scene: Scene, flags: readonly AccuracyFlag[]): string {
  const optional = optionalOutcomesOf(scene).map(({ file }) => file!.name);
  return [MAP_CSV_HEADER, ...optional, ...flags.map((flag) => FLAG_HEADINGS[flag])].join();
}

/** A map's JSON without the grid. Of the statistics, a shard has only the accuracy counts. */
export function mapSummary({ backend, adapter, shard, plan, outcomes }: MapResult): object {
  const statistics = mapStatistics(plan, outcomes);
  const summary = summarize(overall(statistics));
  return {
    ...resultHeader(MAP_FORMAT, { backend, adapter }),
    shard,
    ...plan,
    ...(shard
      ? { stepTooLong: summary.stepTooLong, roundingLoss: summary.roundingLoss }
      : {
          ...summary,
          ...eventShares(overall(statistics), plan.scene),
          ...basinMetricsOf(basinsOf(plan, outcomes), plan.size),
        }),
    warnings: mapWarnings(plan, outcomes, statistics, shard),
  };
}

/** A file has the flags of each flight only if some flight has one. */
function flagsToWrite(outcomes: Outcomes): readonly AccuracyFlag[] {
  return ACCURACY_FLAGS.some((flag) => outcomes[flag].includes(1)) ? ACCURACY_FLAGS : [];
}

function formatFlag(value: number, missing: string): string {
  return value === UNCHECKED ? missing : String(value);
}

function formatReal(value: number, missing: string): string {
  return Number.isNaN(value) ? missing : formatFloat32(value);
}

/** `extra` has further keys, which go before the grid. */
export function* mapJson(result: MapResult, extra: object = {}): Generator<string> {
  yield `${JSON.stringify({ ...mapSummary(result), ...extra }).slice(0, -1)},"grid":{`;
  const columns = [
    ...[...OUTCOME_COLUMNS, ...optionalOutcomesOf(result.plan.scene)].map(({ name }) => name),
    ...flagsToWrite(result.outcomes),
  ];
  for (const [index, column] of columns.entries()) {
    const [values, format] = [result.outcomes[column]!, column in FLAG_HEADINGS ? formatFlag : formatReal];
    yield `${index === 0 ? '' : ','}\n"${column}":[`;
    for (const { firstId, count } of chunks({ firstId: 0, count: values.length }, CELLS_PER_CHUNK))
      yield (
        (firstId > 0 ? ',' : '') +
        Array.from(values.subarray(firstId, firstId + count), (value) => format(value, 'null')).join()
      );
    yield ']';
  }
  yield '}}\n';
}

export function* mapCsv(result: MapResult): Generator<string> {
  const { plan, shard, outcomes } = result;
  const { size } = plan;
  const cells = cellsOf(size, shard ?? UNSHARDED);
  const [xs, ys] = [plan.x, plan.y].map((axis) =>
    Array.from({ length: size }, (_, index) => valueAlong(axis, size, index)),
  );
  const flags = flagsToWrite(outcomes);
  const optional = optionalOutcomesOf(plan.scene).map(({ name, file }) => ({
    name,
    labels: file!.labels?.(plan.scene),
  }));
  yield `${csvHeader(plan.scene, flags)}\n`;
  for (const { firstId, count } of chunks({ firstId: 0, count: cells.length }, CELLS_PER_CHUNK)) {
    let lines = '';
    for (let index = firstId; index < firstId + count; index++) {
      const [column, row] = [cells[index]! % size, Math.floor(cells[index]! / size)];
      const cellsAfterFate = REAL_COLUMNS.map((name) => formatReal(outcomes[name]![index]!, ''));
      for (const { name, labels } of optional)
        cellsAfterFate.push(labels?.[outcomes[name]![index]!] ?? formatReal(outcomes[name]![index]!, ''));
      const flagCells = flags.map((flag) => `,${formatFlag(outcomes[flag][index]!, '')}`);
      lines += `${column},${row},${xs![column]},${ys![row]},${FATES[outcomes.fate[index]!]},${cellsAfterFate.join()}${flagCells.join('')}\n`;
    }
    yield lines;
  }
  if (shard) yield `${SHARD_TRAILER}${JSON.stringify(mapSummary(result))}\n`;
}

type GridColumns = Record<string, unknown[]>;

/** Parses the lines of a shard's CSV into the `grid` that its JSON form would have. */
export function gridOfCsv(lines: readonly string[], document: unknown): GridColumns {
  const {
    size,
    shard = UNSHARDED,
    scene: stored,
  } = parseResult(z.object({ size: z.int(), shard: resultHeaderFields.shard, scene: z.unknown() }), document);
  const scene = parseScene(stored);
  const hasFlags = lines[0] === csvHeader(scene, ACCURACY_FLAGS);
  if (lines[0] !== csvHeader(scene, []) && !hasFlags)
    throw new Error(`found a damaged result: its first line is not ${csvHeader(scene, [])}`);
  const optional = optionalOutcomesOf(scene);
  const labels = new Map<string, readonly string[] | undefined>(
    optional.map(({ name, file }) => [name, file!.labels?.(scene)]),
  );
  const numberColumns = [...REAL_COLUMNS, ...labels.keys(), ...(hasFlags ? ACCURACY_FLAGS : [])];
  const grid: GridColumns = Object.fromEntries(['fate', ...numberColumns].map((name) => [name, []]));
  for (const [index, line] of lines.slice(1).entries()) {
    const [cellColumn, cellRow, , , fate, ...numberCells] = line.split(',');
    if (
      numberCells.length !== numberColumns.length ||
      Number(cellRow) * size + Number(cellColumn) !== shard.index + index * shard.of
    )
      throw new Error(`found a damaged result, in line ${index + 2}`);
    grid.fate!.push(FATES.indexOf(fate as Fate));
    for (const [column, name] of numberColumns.entries()) {
      const cell = numberCells[column]!;
      grid[name]!.push(labels.get(name)?.indexOf(cell) ?? (cell === '' ? null : Number(cell)));
    }
  }
  return grid;
}

const axis = z.object({ path: z.string(), from: z.number(), to: z.number() });
const reals = longList(z.number().nullable(), (value) => value === null || Number.isFinite(value));
const isFate = (value: unknown): boolean => typeof value === 'number' && value in FATES;
const flagList = longList(z.literal([0, 1]), (value) => value === 0 || value === 1).optional();
const mapSchema = z.object({
  ...resultHeaderFields,
  x: axis,
  y: axis,
  size: z.int(),
  // The first shards have no accuracy counts.
  stepTooLong: z.int().min(0).optional(),
  grid: z.object({
    stepTooLong: flagList,
    roundingLoss: flagList,
    event: longList(z.int().min(0), isIndex).optional(),
    lyapunov: reals.optional(),
    fate: longList(z.int().min(0).lt(FATES.length), isFate),
    ...(Object.fromEntries(REAL_COLUMNS.map((name) => [name, reals])) as Record<
      Exclude<keyof Outcomes, 'fate' | 'event' | 'lyapunov' | AccuracyFlag>,
      typeof reals
    >),
  }),
});

export function readMap(document: unknown): MapResult {
  const { backend, adapter, shard, scene, x, y, size, stepTooLong, grid } = parseResult(mapSchema, document);
  const plan = planMap(parseScene(scene), x, y, size);
  const outcomes = emptyOutcomes(cellsOf(size, shard ?? UNSHARDED).length, plan.scene);
  if (grid.event?.some((event) => event > eventsOf(plan.scene).length))
    throw new Error('found a damaged result, at grid.event');
  for (const [column, filled] of outcomeEntries(outcomes)) {
    const values = grid[column];
    if (!values && column in FLAG_HEADINGS) filled.fill(stepTooLong === undefined ? UNCHECKED : 0);
    else if (values?.length === filled.length) filled.set(values.map((value) => value ?? NaN));
    else
      throw new Error(
        `found a damaged result: ${values?.length ?? 0} flights where there should be ${outcomes.fate.length}`,
      );
  }
  return { backend, adapter, shard, plan, outcomes };
}
