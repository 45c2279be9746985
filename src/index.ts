import { summaryByExit } from './io/sweep-file.ts';
import { planSweep, sweep as sweepRows } from './lab/sweep/sweep.ts';
import { toNumbers, toJsonValue, refuse, requireKeys } from './library/arguments.ts';
import { openBackend } from './library/backends.ts';
import { publicSimulation } from './library/facade.ts';
import type { Options, Simulation, SweepOptions, SweepRow } from './library/types.ts';
import { parseScene as parseDocument } from './scene/parse.ts';
import type { Scene, SceneInput } from './scene/schema.ts';

export type {
  Options,
  Particles,
  PositionBuffer,
  Simulation,
  SweepOptions,
  SweepRow,
} from './library/types.ts';
export type { Scene, SceneInput } from './scene/schema.ts';

/** Checks a scene and fills in its defaults. The error has a line for each problem, and says what is allowed. */
export function parseScene(document: unknown): Scene {
  return parseDocument(toJsonValue(document, []));
}

/** Checks a scene and puts its particles at their starts. Call `dispose` when done. */
export async function createSimulation(scene: SceneInput, options: Options = {}): Promise<Simulation> {
  requireKeys('options', options, ['device', 'backend']);
  const checked = parseScene(scene);
  const lease = await openBackend(options);
  try {
    return publicSimulation(await lease.backend.create(checked), lease);
  } catch (error) {
    lease.close();
    throw error;
  }
}

/** Flies the same launches to their fates at each value of the number at `path`, such as `forces.mobius.gm`. */
export async function sweep(
  scene: SceneInput,
  path: string,
  values: ArrayLike<number>,
  options: SweepOptions = {},
): Promise<SweepRow[]> {
  requireKeys('options', options, ['device', 'backend', 'signal', 'onProgress']);
  const { signal, onProgress } = options;
  if (typeof path !== 'string') refuse('path', path, 'text, such as "forces.mobius.gm"');
  if (signal !== undefined && !(signal instanceof AbortSignal))
    refuse('options.signal', signal, 'an AbortSignal');
  if (onProgress !== undefined && typeof onProgress !== 'function')
    refuse('options.onProgress', onProgress, 'a function');
  const plan = planSweep(parseScene(scene), path, toNumbers('values', values));
  signal?.throwIfAborted();
  const lease = await openBackend(options);
  try {
    const rows: SweepRow[] = [];
    for await (const { value, tally } of sweepRows(lease.backend, plan, { signal, onProgress }))
      rows.push({ value, ...summaryByExit(tally) });
    onProgress?.(1);
    return rows;
  } finally {
    lease.close();
  }
}
