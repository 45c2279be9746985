import { InputError } from '../core/errors.ts';
import { subtask, type TaskOptions } from '../core/task.ts';
import { bodySize, isLinked, particleCount } from '../scene/bodies/index.ts';
import { parseScene } from '../scene/parse.ts';
import type { Scene } from '../scene/schema.ts';
import type { Backend } from '../simulation/backend.ts';
import { readBlocks } from '../simulation/blocks.ts';
import { MAX_STEPS } from '../simulation/clock.ts';
import { runSteps, stepsFor } from '../simulation/run.ts';
import { mergeStatistics, statisticsOf, type EnsembleStatistics } from '../simulation/statistics.ts';
import { shardRange, UNSHARDED, type Shard } from './shard.ts';

/** Refuses a scene in which there would be no flights to tell apart. */
export function requireEnsembleScene(scene: Scene): Scene {
  if (!scene.fates) {
    throw new InputError(
      'fates: found nothing, so no flight can land or escape; allowed: a scene with fates. Add "fates": {} to the scene, pass --set fates={}, or switch Fates on in the panel.',
    );
  }
  if (particleCount(scene.bodies) === 0)
    throw new InputError('bodies: found no particles; allowed: at least one');
  const steps = stepsFor(scene.duration, scene.dt);
  if (steps > MAX_STEPS)
    throw new InputError(`duration: found ${steps} steps of dt; allowed: at most ${MAX_STEPS}`);
  return scene;
}

/** Linked particles never stop, so they are simulated as usual, alone and for the whole duration. */
async function tallyLinked(
  backend: Backend,
  scene: Scene,
  bodyIndex: number,
  { signal, onProgress }: TaskOptions,
): Promise<EnsembleStatistics> {
  const bodies = scene.bodies.map((body, index) =>
    index === bodyIndex ? body : { type: 'points', positions: [] },
  );
  const simulation = await backend.create(parseScene({ ...scene, bodies }));
  try {
    await runSteps(simulation, stepsFor(scene.duration, scene.dt), (share) => {
      signal?.throwIfAborted();
      onProgress?.(share);
    });
    let tally: EnsembleStatistics = {};
    for await (const block of readBlocks(simulation))
      tally = mergeStatistics([tally, statisticsOf(block, scene.bodies[bodyIndex]!, block.firstId)]);
    return tally;
  } finally {
    simulation.dispose();
  }
}

/**
 * Flies every particle's first life. A shard takes its share of each body's launches. A linked body cannot be
 * shared out, and goes whole to the shard that `turn` picks.
 */
export async function runEnsemble(
  backend: Backend,
  scene: Scene,
  watch: TaskOptions = {},
  shard: Shard = UNSHARDED,
  turn = 0,
): Promise<EnsembleStatistics> {
  const flyer = await backend.ensembleRunner();
  const total = particleCount(scene.bodies);
  const tallies: EnsembleStatistics[] = [];
  let done = 0;
  for (const [bodyIndex, body] of scene.bodies.entries()) {
    const part = subtask(watch, done / total, (done += bodySize(body)) / total);
    const { first: firstIndex, count } = shardRange(shard, bodySize(body));
    if (!isLinked(body)) tallies.push(await flyer.statistics(scene, { bodyIndex, firstIndex, count }, part));
    else if ((turn + bodyIndex) % shard.of === shard.index)
      tallies.push(await tallyLinked(backend, scene, bodyIndex, part));
  }
  return mergeStatistics(tallies);
}
