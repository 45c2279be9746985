// Runs the laboratory's studies for laboratory.ts, and gives their results the library's form.
import { subtask, type TaskOptions } from '../core/task.ts';
import { summarizeRow } from '../io/sweep-file.ts';
import { aim, aimWarnings, type AimProblem } from '../lab/aim/aim.ts';
import { BURIED_TARGET, unburiedTarget } from '../lab/aim/buried-target.ts';
import { basinMetricsOf, basinsOf } from '../lab/map/basins.ts';
import { mapStatistics, mapWarnings, runMap } from '../lab/map/map.ts';
import { planMap, valueAlong } from '../lab/map/plan.ts';
import type { Axis } from '../lab/ranges.ts';
import { eventShares, overall, summarize } from '../lab/statistics.ts';
import { solveSweep } from '../lab/sweep/solve-sweep.ts';
import { conditionFor, type Target } from '../lab/sweep/solve.ts';
import {
  planSweep,
  sceneAt,
  sweep,
  sweepWarnings,
  type SweepPlan,
  type SweepRow as RawRow,
} from '../lab/sweep/sweep.ts';
import type { Scene } from '../scene/schema.ts';
import { diagnoseScene } from '../scene/warnings/index.ts';
import type { Backend } from '../simulation/backend.ts';
import type { AimSolution, FateMap, Solution, SweepRow } from './laboratory-types.ts';
import type { Task } from './task.ts';

/** The runs that bisecting typically takes, which decide its part of the progress. */
const TYPICAL_BISECTIONS = 5;

function checkedPlan({ reporter }: Task, scene: Scene, path: string, values: number[]): SweepPlan {
  const plan = planSweep(scene, path, values);
  for (const value of plan.values) {
    const warnings = diagnoseScene(sceneAt(plan, { value }));
    reporter.report(
      warnings.map((each) => ({ ...each, message: `At ${plan.path} = ${value}: ${each.message}` })),
    );
  }
  return plan;
}

async function allRows(backend: Backend, plan: SweepPlan, progress: TaskOptions): Promise<RawRow[]> {
  const rows = [];
  for await (const row of sweep(backend, plan, progress)) rows.push(row);
  return rows;
}

function reportedRows({ reporter }: Task, plan: SweepPlan, rows: readonly RawRow[]): SweepRow[] {
  reporter.report(sweepWarnings(plan, rows));
  return rows.map((row) => summarizeRow(plan, row));
}

export async function sweepRows(
  task: Task,
  scene: Scene,
  path: string,
  values: number[],
): Promise<SweepRow[]> {
  const plan = checkedPlan(task, scene, path, values);
  return reportedRows(task, plan, await task.run((backend, progress) => allRows(backend, plan, progress)));
}

export async function solveFor(
  task: Task,
  scene: Scene,
  path: string,
  values: number[],
  target: Target,
): Promise<Solution> {
  const plan = checkedPlan(task, scene, path, values);
  // A mistake in the condition is found before the sweep, and not after it.
  conditionFor(target, scene);
  const split = values.length / (values.length + TYPICAL_BISECTIONS);
  const { solution, rows } = await task.run(async (backend, progress) => {
    const swept = await allRows(backend, plan, subtask(progress, 0, split));
    return solveSweep(backend, plan, swept, target, subtask(progress, split, 1));
  });
  const { ranges, best, inDoubt } = solution;
  return { ranges, best, inDoubt, rows: reportedRows(task, plan, rows) };
}

export async function fateMap(task: Task, scene: Scene, x: Axis, y: Axis, size: number): Promise<FateMap> {
  const plan = planMap(scene, x, y, size);
  task.reporter.report(diagnoseScene(plan.scene));
  const grid = await task.run((backend, progress) => runMap(backend, plan, progress));
  const statistics = mapStatistics(plan, grid);
  const warnings = mapWarnings(plan, grid, statistics);
  task.reporter.report(warnings);
  const valuesAlong = (axis: Axis): number[] =>
    Array.from({ length: size }, (_, at) => valueAlong(axis, size, at));
  return {
    size,
    x: valuesAlong(x),
    y: valuesAlong(y),
    grid,
    ...summarize(overall(statistics)),
    ...eventShares(overall(statistics), plan.scene),
    ...basinMetricsOf(basinsOf(plan, grid), size),
    warnings,
  };
}

export async function launches(task: Task, scene: Scene, problem: AimProblem): Promise<AimSolution[]> {
  const surface = unburiedTarget(scene, problem);
  if (surface) task.reporter.note('buriedTarget', `${BURIED_TARGET} Try [${surface.join(', ')}].`);
  const hits = await task.run((backend, progress) => aim(backend, scene, problem, progress));
  task.reporter.report(aimWarnings(scene, problem, hits));
  return hits;
}
