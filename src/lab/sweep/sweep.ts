import { InputError } from '../../core/errors.ts';
import type { TaskOptions } from '../../core/task.ts';
import { particleCount } from '../../scene/bodies/index.ts';
import { isCoupled } from '../../scene/collisions.ts';
import type { Path } from '../../scene/json-schema.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Backend } from '../../simulation/backend.ts';
import type { EnsembleStatistics } from '../../simulation/statistics.ts';
import { runEnsemble, requireEnsembleScene } from '../run-ensemble.ts';
import { parameterOf, withValues } from '../parameter.ts';
import { MAX_SWEEP_VALUES } from '../ranges.ts';
import type { SummaryByExit } from '../statistics.ts';
import { UNSHARDED, type Shard } from '../shard.ts';
import { refinedScene, runConvergenceCheck, type TrustCheck } from '../convergence.ts';
import { doubtsAbout, ensembleWarnings } from '../warnings.ts';
import type { Warning } from '../../scene/warnings/remedies.ts';
import { runConcurrently } from '../concurrent.ts';

export interface SweepAxis {
  path: string;
  values: number[];
}

export interface SweepPlan extends SweepAxis {
  scene: Scene;
  /** A second number to vary. Each of its values is run with each of the first's. */
  second?: SweepAxis | undefined;
}

export interface SweepPoint {
  value: number;
  secondValue?: number | undefined;
}

export interface SweepRow extends SweepPoint {
  statistics: EnsembleStatistics;
  /**
   * Set in a row from a file without histograms. Its `statistics` have only counts, and this has the quantiles and says
   * what rounding decides.
   */
  summary?: SummaryByExit | undefined;
}

/** In the order of the rows, in which the first number changes fastest. */
export function pointsOf({ values, second }: SweepPlan): SweepPoint[] {
  if (!second) return values.map((value) => ({ value }));
  return second.values.flatMap((secondValue) => values.map((value) => ({ value, secondValue })));
}

export function describePoint({ value, secondValue }: SweepPoint): string {
  return secondValue === undefined ? String(value) : `${value}, ${secondValue}`;
}

export function describePaths({ path, second }: SweepPlan): string {
  return second ? `${path}, ${second.path}` : path;
}

/** The scene with a point's values. */
export function withPoint(
  scene: Scene,
  { path, second }: Omit<SweepPlan, 'scene'>,
  { value, secondValue }: SweepPoint,
): Scene {
  const settings = [[path, value], ...(second ? [[second.path, secondValue]] : [])] as [string, number][];
  return withValues(
    scene,
    ...settings.map(([each, number]): [Path, number] => [parameterOf(scene, each).path, number]),
  );
}

export function sceneAt(plan: SweepPlan, point: SweepPoint): Scene {
  return requireEnsembleScene(withPoint(plan.scene, plan, point));
}

function axisOf(scene: Scene, path: string, given: number[], spaced: boolean): SweepAxis {
  const parameter = parameterOf(scene, path);
  return {
    path: parameter.path.join('.'),
    values: spaced && parameter.isInteger ? [...new Set(given.map(Math.round))] : given,
  };
}

/**
 * Validates the scene at every point, so that bad input cannot fail a sweep halfway. The plan has the paths' full form.
 * `spaced` values come from FROM:TO:COUNT, and are rounded if the field takes only whole numbers.
 */
export function planSweep(
  scene: Scene,
  path: string,
  given: number[],
  spaced = false,
  second?: SweepAxis & { spaced?: boolean },
): SweepPlan {
  const plan: SweepPlan = { scene, ...axisOf(scene, path, given, spaced) };
  if (second) plan.second = axisOf(scene, second.path, second.values, second.spaced ?? false);
  if (plan.second?.path === plan.path)
    throw new InputError(`${path}: found it twice; allowed: two different numbers of the scene`);
  const count = plan.values.length * (plan.second?.values.length ?? 1);
  if (count === 0 || count > MAX_SWEEP_VALUES)
    throw new InputError(`${path}: found ${count} values; allowed: from 1 to ${MAX_SWEEP_VALUES}`);
  for (const point of pointsOf(plan)) sceneAt(plan, point);
  return plan;
}

/** A linked or colliding body cannot run in batches, and the memory budget may hold only one copy of it. */
async function concurrencyFor(backend: Backend, { scene }: SweepPlan): Promise<number> {
  const { bodies } = scene;
  return bodies.some((body) => isCoupled(body, scene))
    ? 1
    : ((await backend.ensembleRunner()).concurrency?.(particleCount(bodies)) ?? 1);
}

/** Yields each value's row in order, from the value at index `first` on. Every value uses the same random draws. */
export async function* sweep(
  backend: Backend,
  plan: SweepPlan,
  options: TaskOptions = {},
  { shard = UNSHARDED, first = 0 }: { shard?: Shard; first?: number } = {},
): AsyncGenerator<SweepRow> {
  const jobs = pointsOf(plan)
    .slice(first)
    .map((point, at) => async (jobOptions: TaskOptions) => ({
      ...point,
      statistics: await runEnsemble(backend, sceneAt(plan, point), jobOptions, shard, first + at),
    }));
  yield* runConcurrently(jobs, await concurrencyFor(backend, plan), options);
}

export function sweepWarnings(plan: SweepPlan, rows: readonly SweepRow[]): Warning[] {
  return ensembleWarnings(
    rows.map(({ statistics, summary, ...point }) => ({
      summary,
      label: `${describePaths(plan)} = ${describePoint(point)}`,
      scene: () => sceneAt(plan, point),
      statistics,
    })),
  );
}

/** Runs each row again with half the step and twice the duration, and compares the statistics. */
export async function checkSweepConvergence(
  backend: Backend,
  plan: SweepPlan,
  rows: readonly SweepRow[],
  options: TaskOptions = {},
): Promise<(TrustCheck & SweepPoint)[]> {
  const jobs = rows.map(({ statistics, ...point }) => async (jobOptions: TaskOptions) => {
    const scene = sceneAt(plan, point);
    const { rechecks } = await runConvergenceCheck(
      statistics,
      (durationFactor, task) =>
        runEnsemble(backend, refinedScene(scene, durationFactor), { ...task, unperturbed: true }),
      jobOptions,
    );
    return { ...point, rechecks, doubts: doubtsAbout(statistics) };
  });
  const checks = [];
  for await (const check of runConcurrently(jobs, await concurrencyFor(backend, plan), options))
    checks.push(check);
  return checks;
}
