import { uniforms } from '../cpu/common/random.ts';
import { CpuSimulation } from '../cpu/simulation.ts';
import { Vec3 } from '../cpu/common/vector.ts';
import type { Scene } from '../scene/schema.ts';
import { runSteps } from '../simulation/run.ts';
import { lengthScale, ULP } from './check.ts';
import { readRows, type ParticleRow } from './sample.ts';

/** The rounding of a generated start. */
export const START_ULPS = 64;
export const MAX_PERTURBED_RUNS = 8;
/** One that no body uses. */
const NUDGE_DRAW = 15;

/**
 * Flies the reference from starts that are nudged by rounding, each in a direction of its own, to measure how much
 * the field amplifies errors. An odd-numbered shadow is nudged the opposite way to the one before it.
 */
export async function runPerturbed(
  scene: Scene,
  ids: readonly number[],
  steps: number,
  shadow: number,
): Promise<ParticleRow[]> {
  if (ids.length === 0) return [];
  const simulation = new CpuSimulation(scene, ids);
  for (const particle of simulation.population.all) {
    const { seed, bodyIndex, index, position } = particle;
    const [x, y, z] = uniforms({ seed, bodyIndex, index, life: shadow >> 1 }, NUDGE_DRAW);
    const direction = new Vec3(x - 0.5, y - 0.5, z - 0.5);
    const size = START_ULPS * ULP * lengthScale(scene, position.length());
    particle.perturbation = direction.scale(((shadow % 2 === 0 ? 1 : -1) * size) / direction.length());
    simulation.stepper.spawn(particle);
  }
  await runSteps(simulation, steps);
  return readRows(simulation);
}
