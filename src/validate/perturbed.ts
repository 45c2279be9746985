import { uniforms } from '../cpu/common/random.ts';
import { CpuSimulation } from '../cpu/simulation.ts';
import { Vec3 } from '../cpu/common/vector.ts';
import type { Scene } from '../scene/schema.ts';
import { runSteps } from '../simulation/run.ts';
import { lengthScale, ULP } from './check.ts';
import { readRows, type ParticleRow } from './sample.ts';

/** A bound on the rounding error of a generated starting position. */
export const START_ULPS = 64;
export const MAX_PERTURBED_RUNS = 8;
/** The index of a random draw that no body uses. */
const PERTURBATION_DRAW = 15;

/**
 * Runs the reference from starts that are perturbed by the size of a rounding error, each in its own random direction,
 * to measure how much the dynamics amplify errors. An odd-numbered `run` has the opposite perturbations to the one
 * before.
 */
export async function runPerturbed(
  scene: Scene,
  ids: readonly number[],
  steps: number,
  run: number,
): Promise<ParticleRow[]> {
  if (ids.length === 0) return [];
  const simulation = new CpuSimulation(scene, ids);
  simulation.stepper.colliders.useF32Skin();
  for (const particle of simulation.population.all) {
    const { seed, bodyIndex, index, position } = particle;
    const [x, y, z] = uniforms({ seed, bodyIndex, index, life: run >> 1 }, PERTURBATION_DRAW);
    if (particle.emitted) simulation.stepper.spawn(particle);
    const direction = new Vec3(x - 0.5, y - 0.5, z - 0.5);
    const size = START_ULPS * ULP * lengthScale(scene, position.length());
    particle.perturbation = direction.scale(((run % 2 === 0 ? 1 : -1) * size) / direction.length());
    if (particle.emitted) particle.makeAbsent(0);
    else simulation.stepper.spawn(particle);
  }
  await runSteps(simulation, steps);
  return readRows(simulation);
}
