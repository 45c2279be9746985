import { summarizeRow } from './io/sweep-file.ts';
import { planSweep, sceneAt, sweep as sweepRows, sweepWarnings } from './lab/sweep/sweep.ts';
import { toNumbers, toJsonValue, refuse, requireKeys } from './library/arguments.ts';
import { openBackend } from './library/backends.ts';
import { publicSimulation } from './library/facade.ts';
import type { Options, Simulation, SweepOptions, SweepRow } from './library/types.ts';
import { WarningReporter } from './library/warning-reporter.ts';
import { parseScene as parseDocument } from './scene/parse.ts';
import type { Scene, SceneInput } from './scene/schema.ts';
import { diagnoseScene } from './scene/warnings/index.ts';

export type {
  Accuracy,
  Options,
  Particles,
  PositionBuffer,
  Simulation,
  SweepOptions,
  SweepRow,
} from './library/types.ts';
export type { Warning } from './scene/warnings/remedies.ts';
export type { Scene, SceneInput } from './scene/schema.ts';

/** Validates a scene and fills in its defaults. Throws an `InputError` with a line for each problem. */
export function parseScene(document: unknown): Scene {
  return parseDocument(toJsonValue(document, []));
}

/** Validates a scene and creates its simulation, at step 0. Call `dispose` on the simulation when done. */
export async function createSimulation(scene: SceneInput, options: Options = {}): Promise<Simulation> {
  requireKeys('options', options, ['device', 'backend', 'onWarning']);
  const reporter = new WarningReporter(options);
  const parsed = parseScene(scene);
  reporter.report(diagnoseScene(parsed));
  const handle = await openBackend(options);
  try {
    return publicSimulation(await handle.backend.create(parsed), handle, reporter);
  } catch (error) {
    handle.close();
    throw error;
  }
}

/**
 * Runs a parameter sweep. For each of `values`, it sets the scene's number at `path`, such as `forces.mobius.gm`,
 * simulates every particle until its fate or the scene's `duration`, and returns a row of statistics. Every value
 * uses the same random seed.
 */
export async function sweep(
  scene: SceneInput,
  path: string,
  values: ArrayLike<number>,
  options: SweepOptions = {},
): Promise<SweepRow[]> {
  requireKeys('options', options, ['device', 'backend', 'signal', 'onProgress', 'onWarning']);
  const reporter = new WarningReporter(options);
  const { signal, onProgress } = options;
  if (typeof path !== 'string') refuse('path', path, 'text, such as "forces.mobius.gm"');
  if (signal !== undefined && !(signal instanceof AbortSignal))
    refuse('options.signal', signal, 'an AbortSignal');
  if (onProgress !== undefined && typeof onProgress !== 'function')
    refuse('options.onProgress', onProgress, 'a function');
  const plan = planSweep(parseScene(scene), path, toNumbers('values', values));
  signal?.throwIfAborted();
  for (const value of plan.values) {
    const warnings = diagnoseScene(sceneAt(plan, { value }));
    reporter.report(
      warnings.map((each) => ({ ...each, message: `At ${plan.path} = ${value}: ${each.message}` })),
    );
  }
  const handle = await openBackend(options);
  try {
    const rows = [];
    for await (const row of sweepRows(handle.backend, plan, { signal, onProgress })) rows.push(row);
    onProgress?.(1);
    reporter.report(sweepWarnings(plan, rows));
    return rows.map((row) => summarizeRow(plan, row));
  } finally {
    handle.close();
  }
}
