import * as z from 'zod';
import { chunks } from '../core/ranges.ts';
import { basinMetricsOf } from '../lab/map/basins.ts';
import { cellsOf } from '../lab/map/map.ts';
import { planMap, valueAlong, type MapPlan } from '../lab/map/plan.ts';
import { UNSHARDED } from '../lab/shard.ts';
import { summarize, overall } from '../lab/statistics.ts';
import { longList } from '../scene/long-list.ts';
import { parseScene } from '../scene/parse.ts';
import { FATES, type Fate } from '../simulation/fates.ts';
import { emptyOutcomes, OUTCOME_COLUMNS, type Outcomes } from '../simulation/outcomes.ts';
import { statisticsOf } from '../simulation/statistics.ts';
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
const CELLS_PER_CHUNK = 16_384;

export interface MapResult extends ResultSource {
  plan: MapPlan;
  /** One outcome per cell, in order. A shard has only its own cells. */
  outcomes: Outcomes;
}

/** A map's JSON without the grid. A shard has no statistics, since they need every cell. */
export function mapSummary({ backend, adapter, shard, plan, outcomes }: MapResult): object {
  const statistics = shard
    ? {}
    : {
        ...summarize(overall(statisticsOf(outcomes, plan.scene.bodies[0]!, 0))),
        ...basinMetricsOf(outcomes.fate, plan.size),
      };
  return { ...resultHeader(MAP_FORMAT, { backend, adapter }), shard, ...plan, ...statistics };
}

function formatReal(value: number, missing: string): string {
  return Number.isNaN(value) ? missing : formatFloat32(value);
}

export function* mapJson(result: MapResult): Generator<string> {
  yield `${JSON.stringify(mapSummary(result)).slice(0, -1)},"grid":{`;
  for (const [index, { name: column }] of OUTCOME_COLUMNS.entries()) {
    const values = result.outcomes[column];
    yield `${index === 0 ? '' : ','}\n"${column}":[`;
    for (const { firstId, count } of chunks({ firstId: 0, count: values.length }, CELLS_PER_CHUNK))
      yield (
        (firstId > 0 ? ',' : '') +
        Array.from(values.subarray(firstId, firstId + count), (value) => formatReal(value, 'null')).join()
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
  yield `${MAP_CSV_HEADER}\n`;
  for (const { firstId, count } of chunks({ firstId: 0, count: cells.length }, CELLS_PER_CHUNK)) {
    let lines = '';
    for (let index = firstId; index < firstId + count; index++) {
      const [column, row] = [cells[index]! % size, Math.floor(cells[index]! / size)];
      const realCells = REAL_COLUMNS.map((name) => formatReal(outcomes[name][index]!, ''));
      lines += `${column},${row},${xs![column]},${ys![row]},${FATES[outcomes.fate[index]!]},${realCells.join()}\n`;
    }
    yield lines;
  }
  if (shard) yield `${SHARD_TRAILER}${JSON.stringify(mapSummary(result))}\n`;
}

type GridColumns = Record<keyof Outcomes, unknown[]>;

/** Parses the lines of a shard's CSV into the `grid` that its JSON form would have. */
export function gridOfCsv(lines: readonly string[], document: unknown): GridColumns {
  const { size, shard = UNSHARDED } = parseResult(
    z.object({ size: z.int(), shard: resultHeaderFields.shard }),
    document,
  );
  if (lines[0] !== MAP_CSV_HEADER)
    throw new Error(`found a damaged result: its first line is not ${MAP_CSV_HEADER}`);
  const grid = Object.fromEntries(OUTCOME_COLUMNS.map(({ name }) => [name, [] as unknown[]])) as GridColumns;
  for (const [index, line] of lines.slice(1).entries()) {
    const [cellColumn, cellRow, , , fate, ...realCells] = line.split(',');
    if (
      realCells.length !== REAL_COLUMNS.length ||
      Number(cellRow) * size + Number(cellColumn) !== shard.index + index * shard.of
    )
      throw new Error(`found a damaged result, in line ${index + 2}`);
    grid.fate.push(FATES.indexOf(fate as Fate));
    for (const [column, cell] of realCells.entries())
      grid[REAL_COLUMNS[column]!].push(cell === '' ? null : Number(cell));
  }
  return grid;
}

const axis = z.object({ path: z.string(), from: z.number(), to: z.number() });
const reals = longList(z.number().nullable(), (value) => value === null || Number.isFinite(value));
const isFate = (value: unknown): boolean => typeof value === 'number' && value in FATES;
const mapSchema = z.object({
  ...resultHeaderFields,
  x: axis,
  y: axis,
  size: z.int(),
  grid: z.object({
    fate: longList(z.int().min(0).lt(FATES.length), isFate),
    ...(Object.fromEntries(REAL_COLUMNS.map((name) => [name, reals])) as Record<
      Exclude<keyof Outcomes, 'fate'>,
      typeof reals
    >),
  }),
});

export function readMap(document: unknown): MapResult {
  const { backend, adapter, shard, scene, x, y, size, grid } = parseResult(mapSchema, document);
  const plan = planMap(parseScene(scene), x, y, size);
  const outcomes = emptyOutcomes(cellsOf(size, shard ?? UNSHARDED).length);
  for (const { name: column } of OUTCOME_COLUMNS) {
    if (grid[column].length !== outcomes.fate.length)
      throw new Error(
        `found a damaged result: ${grid[column].length} flights where there should be ${outcomes.fate.length}`,
      );
    outcomes[column].set(grid[column].map((value) => value ?? NaN));
  }
  return { backend, adapter, shard, plan, outcomes };
}
