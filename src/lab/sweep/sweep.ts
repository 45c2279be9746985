import { InputError } from '../../core/errors.ts';
import type { TaskOptions } from '../../core/task.ts';
import { isLinked, particleCount } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Backend } from '../../simulation/backend.ts';
import type { EnsembleStatistics } from '../../simulation/statistics.ts';
import { runEnsemble, requireEnsembleScene } from '../run-ensemble.ts';
import { parameterOf, withValues } from '../parameter.ts';
import { MAX_SWEEP_VALUES } from '../ranges.ts';
import { UNSHARDED, type Shard } from '../shard.ts';
import { checkConvergence, refinedScene, type ConvergenceCheck } from '../convergence.ts';
import { runConcurrently } from './concurrent.ts';

export interface SweepPlan {
  scene: Scene;
  path: string;
  values: number[];
}

export interface SweepRow {
  value: number;
  tally: EnsembleStatistics;
}

export function sceneAtValue({ scene, path }: Pick<SweepPlan, 'scene' | 'path'>, value: number): Scene {
  return requireEnsembleScene(withValues(scene, [parameterOf(scene, path).path, value]));
}

/**
 * Checks everything, so that no sweep fails halfway for its input. The path comes back in its full form.
 * `spaced` values were not typed one by one, and are rounded if the field is a whole number.
 */
export function planSweep(scene: Scene, path: string, given: number[], spaced = false): SweepPlan {
  const values = spaced && parameterOf(scene, path).isInteger ? [...new Set(given.map(Math.round))] : given;
  if (values.length === 0 || values.length > MAX_SWEEP_VALUES)
    throw new InputError(`${path}: found ${values.length} values; allowed: from 1 to ${MAX_SWEEP_VALUES}`);
  const plan = { scene, path: parameterOf(scene, path).path.join('.'), values };
  for (const value of values) sceneAtValue(plan, value);
  return plan;
}

/** A linked body is simulated whole, and there may be room for only one. */
async function overlapFor(backend: Backend, { scene: { bodies } }: SweepPlan): Promise<number> {
  return bodies.some(isLinked)
    ? 1
    : ((await backend.ensembleRunner()).concurrency?.(particleCount(bodies)) ?? 1);
}

/** Yields each value's row as it is finished, from the value at index `first` on. Every value has the same launches. */
export async function* sweep(
  backend: Backend,
  plan: SweepPlan,
  watch: TaskOptions = {},
  { shard = UNSHARDED, first = 0 }: { shard?: Shard; first?: number } = {},
): AsyncGenerator<SweepRow> {
  const jobs = plan.values.slice(first).map((value, at) => async (part: TaskOptions) => ({
    value,
    tally: await runEnsemble(backend, sceneAtValue(plan, value), part, shard, first + at),
  }));
  yield* runConcurrently(jobs, await overlapFor(backend, plan), watch);
}

/** Flies each row again at half the step and twice the duration. */
export async function checkSweepConvergence(
  backend: Backend,
  plan: SweepPlan,
  rows: readonly SweepRow[],
  watch: TaskOptions = {},
): Promise<{ value: number; rechecks: ConvergenceCheck[] }[]> {
  const jobs = rows.map(({ value, tally }) => async (part: TaskOptions) => ({
    value,
    rechecks: checkConvergence(
      tally,
      await runEnsemble(backend, refinedScene(sceneAtValue(plan, value)), part),
    ),
  }));
  const checks = [];
  for await (const check of runConcurrently(jobs, await overlapFor(backend, plan), watch)) checks.push(check);
  return checks;
}
