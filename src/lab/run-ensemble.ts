import { InputError } from '../core/errors.ts';
import { subtask, type TaskOptions } from '../core/task.ts';
import { bodySize, isEmitter, particleCount, type Body } from '../scene/bodies/index.ts';
import { collides, collidingBodies, isCoupled } from '../scene/collisions.ts';
import { parseScene } from '../scene/parse.ts';
import type { Scene } from '../scene/schema.ts';
import type { Backend } from '../simulation/backend.ts';
import { MAX_STEPS } from '../simulation/clock.ts';
import { sampleStride } from '../simulation/perturbation.ts';
import { runSteps, stepsFor } from '../simulation/run.ts';
import { savedRanges } from '../simulation/saved-state.ts';
import { mergeStatistics, statisticsOf, type EnsembleStatistics } from '../simulation/statistics.ts';
import { shardRange, UNSHARDED, type Shard } from './shard.ts';

/** Refuses an emitter, since the laboratory's flights all start at time 0 and last until their fate. */
export function refuseEmitter(body: Body, index: number): void {
  if (!isEmitter(body)) return;
  throw new InputError(
    `bodies.${body.name ?? index}: found an emitter, whose particles come and go; allowed in the laboratory: bodies whose particles all start at once, such as a gun or a cloud`,
  );
}

/** Refuses a scene that cannot run as an ensemble: one with an emitter, without fates or particles, or with too many steps. */
export function requireEnsembleScene(scene: Scene): Scene {
  scene.bodies.forEach(refuseEmitter);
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

/** Particles that links or collisions couple are simulated as usual, without the other bodies and for the whole duration. */
async function runTogether(
  backend: Backend,
  scene: Scene,
  coupled: readonly Body[],
  { signal, onProgress }: TaskOptions,
): Promise<EnsembleStatistics> {
  const bodies = scene.bodies.map((body) =>
    coupled.includes(body) ? body : { type: 'points', positions: [] },
  );
  const simulation = await backend.create(parseScene({ ...scene, bodies }));
  try {
    await runSteps(simulation, stepsFor(scene.duration, scene.dt), (fraction) => {
      signal?.throwIfAborted();
      onProgress?.(fraction);
    });
    let statistics: EnsembleStatistics = {};
    for (const { bodyIndex, ...range } of savedRanges(simulation.scene.bodies)) {
      const firstIndex = range.firstId - particleCount(simulation.scene.bodies.slice(0, bodyIndex));
      const block = statisticsOf(await simulation.read(range), scene.bodies[bodyIndex]!, firstIndex);
      statistics = mergeStatistics([statistics, block]);
    }
    return statistics;
  } finally {
    simulation.dispose();
  }
}

/**
 * Runs every particle to its first fate, and reduces the results to statistics. A shard takes its range of each body's
 * particles. A linked body, or all that collide, cannot be split, and go to one shard, round-robin from `shardOffset`. Unless
 * `unperturbed` is set, a sample of the free particles is also run from perturbed starts.
 */
export async function runEnsemble(
  backend: Backend,
  scene: Scene,
  options: TaskOptions & { unperturbed?: boolean } = {},
  shard: Shard = UNSHARDED,
  shardOffset = 0,
): Promise<EnsembleStatistics> {
  const runner = await backend.ensembleRunner();
  const total = particleCount(scene.bodies);
  const stride = options.unperturbed ? undefined : sampleStride(total);
  const perBody: EnsembleStatistics[] = [];
  let done = 0;
  for (const [bodyIndex, body] of scene.bodies.entries()) {
    const coupled = collides(body, scene) ? collidingBodies(scene) : [body];
    if (body !== coupled[0]) continue;
    const bodyOptions = subtask(options, done / total, (done += particleCount(coupled)) / total);
    const { first: firstIndex, count } = shardRange(shard, bodySize(body));
    if (!isCoupled(body, scene))
      perBody.push(
        // No statistic needs a record.
        await runner.statistics(
          { ...scene, records: undefined },
          { bodyIndex, firstIndex, count, sampleStride: stride },
          bodyOptions,
        ),
      );
    else if ((shardOffset + bodyIndex) % shard.of === shard.index)
      perBody.push(await runTogether(backend, scene, coupled, bodyOptions));
  }
  return mergeStatistics(perBody);
}
