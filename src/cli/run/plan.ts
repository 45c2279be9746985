import { basename } from 'node:path';
import { InputError, messageOf } from '../../core/errors.ts';
import { describeOtherOrigin } from '../../io/checkpoint-origin.ts';
import { openCheckpoint, type Checkpoint } from '../../io/checkpoint.ts';
import { readParticles } from '../../io/particles.ts';
import { parquetThread } from '../../node/parquet-thread.ts';
import { isGenerated, particleCount } from '../../scene/bodies/index.ts';
import { firstDifference } from '../../scene/difference.ts';
import { withBody, withCount } from '../../scene/edit.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Backend } from '../../simulation/backend.ts';
import { MAX_STEPS } from '../../simulation/clock.ts';
import { stepsFor } from '../../simulation/run.ts';
import { openInput } from '../support/input-file.ts';
import type { SceneOptions } from '../support/options.ts';
import { printStderr } from '../support/output.ts';
import { editedScene, openScene } from '../support/scene-input.ts';

export interface RunPlanOptions extends SceneOptions {
  time?: number;
  steps?: number;
  particles?: string;
  resume?: string;
}

/** The scene of a run, and its first and last steps. */
export interface RunPlan {
  scene: Scene;
  resumed: Checkpoint | undefined;
  firstStep: number;
  lastStep: number;
  /** What the provenance records about `--particles` and `--resume`. */
  inputs: { particlesFrom?: string; resumedAt?: number };
}

/** The scene fields that may differ from a checkpoint's, since no step depends on them. */
const KEYS_IGNORED_ON_RESUME = ['$schema', 'name', 'description', 'duration', 'view'];

async function withParticlesOf(path: string, scene: Scene): Promise<Scene> {
  const { body, warnings } = await readParticles(path, openInput(path), parquetThread);
  for (const warning of warnings) printStderr(`warning: ${warning}`);
  return withBody(scene, body);
}

function loadCheckpoint(path: string): Promise<Checkpoint> {
  return openCheckpoint(openInput(path)).catch((error: unknown) => {
    throw new InputError(`${path}: ${messageOf(error)}`);
  });
}

/**
 * Returns the requested scene, after checking that it matches the checkpoint's. Without `--count`, it takes the saved
 * count.
 */
function resumedScene(saved: Scene, requested: Scene, { resume, count }: RunPlanOptions): Scene {
  const total = particleCount(saved.bodies);
  const listed = particleCount(requested.bodies.filter((body) => !isGenerated(body)));
  const takesSavedCount = count === undefined && requested.bodies.some(isGenerated) && total >= listed;
  const scene =
    takesSavedCount && particleCount(requested.bodies) !== total ? withCount(requested, total) : requested;
  const difference = firstDifference(saved, scene, KEYS_IGNORED_ON_RESUME);
  if (difference === undefined) return scene;
  throw new InputError(
    `${resume}: found a checkpoint of another scene, which differs in ${difference}; allowed: the scene and options of the saved run, or --resume without a scene`,
  );
}

function lastStepOf(scene: Scene, { steps, time }: RunPlanOptions, checkpoint?: Checkpoint): number {
  // The page can change dt during a run, so the time is counted from the last such change.
  const { epochStep = 0, epochTime = 0 } = checkpoint?.clock ?? {};
  const last = steps ?? epochStep + stepsFor((time ?? scene.duration) - epochTime, scene.dt);
  if (last > MAX_STEPS)
    throw new InputError(`The run would take ${last} steps; allowed: at most ${MAX_STEPS}`);
  if (checkpoint && last < checkpoint.steps)
    throw new InputError(
      `The run would end at step ${last}; allowed: the checkpoint's step ${checkpoint.steps} or later. --time and --steps count from the start of the first run.`,
    );
  return last;
}

export async function planRun(source: string | undefined, options: RunPlanOptions): Promise<RunPlan> {
  const { particles, resume } = options;
  const checkpoint = resume === undefined ? undefined : await loadCheckpoint(resume);
  const opened = source === undefined ? checkpoint?.scene : await openScene(source);
  if (!opened)
    throw new InputError(
      'found no scene; allowed: a file, a name that `halftwist scenes` lists, or --resume',
    );
  const requested = editedScene(
    particles === undefined ? opened : await withParticlesOf(particles, opened),
    options,
  );
  const scene = checkpoint ? resumedScene(checkpoint.scene, requested, options) : requested;
  return {
    scene,
    resumed: checkpoint,
    firstStep: checkpoint?.steps ?? 0,
    lastStep: lastStepOf(scene, options, checkpoint),
    inputs: { particlesFrom: particles && basename(particles), resumedAt: checkpoint?.steps },
  };
}

export function warnIfSavedElsewhere(checkpoint: Checkpoint, backend: Backend): void {
  const origin = describeOtherOrigin(checkpoint, backend);
  if (origin) printStderr(`warning: the checkpoint is ${origin}.`);
}
