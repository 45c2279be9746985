import { chunks, type IdRange } from '../../core/ranges.ts';
import { subtask, type TaskOptions } from '../../core/task.ts';
import type { Backend } from '../../simulation/backend.ts';
import type { SceneGrid } from '../../simulation/ensemble.ts';
import {
  ACCURACY_FLAGS,
  emptyOutcomes,
  outcomeEntries,
  scatter,
  type Outcomes,
} from '../../simulation/outcomes.ts';
import { statisticsOf, type EnsembleStatistics } from '../../simulation/statistics.ts';
import { UNSHARDED, type Shard } from '../shard.ts';
import { basinMetricsOf, basinsOf, withStart, type BasinMetrics } from './basins.ts';
import { runConcurrently } from '../concurrent.ts';
import { refinedScene, runConvergenceCheck, type TrustCheck } from '../convergence.ts';
import { doubtsAbout, warningsOf } from '../warnings.ts';
import type { Warning } from '../../scene/warnings/remedies.ts';
import { gridOf, type MapPlan } from './plan.ts';

/** The first pass of a progressive map has about this many flights a side. */
const FIRST_PASS_SIDE = 16;

/** A shard's cells. They are interleaved with the other shards', which spreads the long flights evenly. */
export function cellsOf(size: number, { index, of }: Shard): Uint32Array {
  return Uint32Array.from({ length: Math.ceil((size * size - index) / of) }, (_, at) => index + at * of);
}

/** The outcomes of a shard's cells, in order. */
export async function runMap(
  backend: Backend,
  plan: MapPlan,
  options: TaskOptions = {},
  shard: Shard = UNSHARDED,
): Promise<Outcomes> {
  return (await backend.ensembleRunner()).outcomes(gridOf(plan), cellsOf(plan.size, shard), options);
}

/** Divides a shard's cells into pieces of whole rows, each large enough that waiting for its last flight costs little. */
export function mapPieces(
  { kind, hardware }: Backend,
  { size }: MapPlan,
  shard: Shard = UNSHARDED,
): IdRange[] {
  const flights = hardware ? 2 ** 21 : kind === 'gpu' ? 2 ** 14 : 2 ** 8;
  const count = Math.ceil((size * size - shard.index) / shard.of);
  return [...chunks({ firstId: 0, count }, size * Math.ceil(flights / size))];
}

/** Fills in `outcomes` piece by piece, from the one at index `first` on, and yields the number finished after each. */
export async function* runMapPieces(
  backend: Backend,
  plan: MapPlan,
  outcomes: Outcomes,
  options: TaskOptions,
  { shard = UNSHARDED, first = 0 }: { shard?: Shard; first?: number },
): AsyncGenerator<number> {
  const [grid, runner, cells] = [gridOf(plan), await backend.ensembleRunner(), cellsOf(plan.size, shard)];
  const jobs = mapPieces(backend, plan, shard)
    .slice(first)
    .map(({ firstId, count }, at) => async (jobOptions: TaskOptions) => {
      const part = await runner.outcomes(grid, cells.subarray(firstId, firstId + count), jobOptions);
      scatter(part, outcomes, (row) => firstId + row);
      return first + at + 1;
    });
  // A second piece fills the GPU while the first waits for its longest flights.
  yield* runConcurrently(jobs, backend.kind === 'gpu' ? 2 : 1, options);
}

/** A pixel without a start is no flight, and is left out. */
export function mapStatistics(plan: MapPlan, outcomes: Outcomes): EnsembleStatistics {
  return statisticsOf(withStart(plan, outcomes), plan.scene.bodies[0]!, 0);
}

export interface MapSummary {
  basins: BasinMetrics;
  statistics: EnsembleStatistics;
}

export function summarizeMap(plan: MapPlan, outcomes: Outcomes): MapSummary {
  return {
    basins: basinMetricsOf(basinsOf(plan, outcomes), plan.size),
    statistics: mapStatistics(plan, outcomes),
  };
}

/** The warnings' advice is for the scene of the last flagged flight. */
export function mapWarnings(
  plan: MapPlan,
  outcomes: Outcomes,
  statistics: EnsembleStatistics,
  { index, of }: Shard = UNSHARDED,
): Warning[] {
  const cell = index + of * Math.max(0, ...ACCURACY_FLAGS.map((flag) => outcomes[flag].lastIndexOf(1)));
  return warningsOf(() => gridOf(plan).sceneAt(cell % plan.size, Math.floor(cell / plan.size)), statistics);
}

/** Runs the whole map again with half the step and twice the duration, and compares the statistics. */
export async function checkMapConvergence(
  backend: Backend,
  plan: MapPlan,
  outcomes: Outcomes,
  options: TaskOptions = {},
): Promise<TrustCheck> {
  const [grid, runner, statistics] = [
    gridOf(plan),
    await backend.ensembleRunner(),
    mapStatistics(plan, outcomes),
  ];
  const run = async (durationFactor: number, task: TaskOptions): Promise<EnsembleStatistics> => {
    const refinedGrid: SceneGrid = {
      ...grid,
      sceneAt: (column, row) => refinedScene(grid.sceneAt(column, row), durationFactor),
    };
    return mapStatistics(plan, await runner.outcomes(refinedGrid, cellsOf(plan.size, UNSHARDED), task));
  };
  const { rechecks } = await runConvergenceCheck(statistics, run, options);
  return { rechecks, doubts: doubtsAbout(statistics) };
}

/**
 * Yields the whole map after each pass, at twice the resolution of the last, and runs no cell twice. Until `stride` is
 * 1, each flight's outcome fills a square of that many cells a side.
 */
export async function* runMapProgressively(
  backend: Backend,
  plan: MapPlan,
  options: TaskOptions = {},
): AsyncGenerator<{ stride: number; outcomes: Outcomes }> {
  const { size } = plan;
  const [grid, runner] = [gridOf(plan), await backend.ensembleRunner()];
  const outcomes = emptyOutcomes(size * size, plan.scene);
  const firstStride = 2 ** Math.max(0, Math.floor(Math.log2(size / FIRST_PASS_SIDE)));
  const cornerOf = (cell: number, stride: number): number =>
    cell - ((cell % size) % stride) - size * (Math.floor(cell / size) % stride);
  const all = cellsOf(size, UNSHARDED);
  let done = 0;
  for (let stride = firstStride; stride >= 1; stride /= 2) {
    const isNew = (cell: number): boolean =>
      cornerOf(cell, stride) === cell && (stride === firstStride || cornerOf(cell, 2 * stride) !== cell);
    const cells = all.filter(isNew);
    const passOptions = subtask(options, done / all.length, (done += cells.length) / all.length);
    scatter(await runner.outcomes(grid, cells, passOptions), outcomes, (row) => cells[row]!);
    for (const [, values] of outcomeEntries(outcomes)) {
      for (let cell = 0; stride > 1 && cell < values.length; cell++)
        values[cell] = values[cornerOf(cell, stride)]!;
    }
    yield { stride, outcomes };
  }
}
