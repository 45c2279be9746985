import type { IdRange } from '../../core/ranges.ts';
import { CpuSimulation } from '../../cpu/simulation.ts';
import { isLinked } from '../../scene/bodies/index.ts';
import { downsized } from '../../scene/downsize.ts';
import { withSimulation } from '../../simulation/backend.ts';
import { runSteps } from '../../simulation/run.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import { judge, notApplicable, worstOf, type Check, type Deviation } from '../check.ts';
import { idsOf, readRows, sampleOf, separation } from '../sample.ts';
import { referenceAt, stepTolerances } from '../step-tolerance.ts';

const PARTICLES = 4096;
/** Later moments find particles in the torus, on the ground and far out. */
const STEPS_BEFORE = [0, 300, 2000];
const SHARE_APART = 0.001;

/** A step needs both ends of every link, so a scene with links is taken whole. */
function closedSample(simulation: Simulation): readonly IdRange[] {
  return simulation.scene.bodies.some(isLinked) ? simulation.partitions : sampleOf(simulation, PARTICLES);
}

/** Gives the reference the GPU's state, and takes one step on both. */
async function compareStep(simulation: Simulation, nearJump: Set<Deviation>): Promise<Deviation[]> {
  const sample = closedSample(simulation);
  const starts = await readRows(simulation, sample);
  const reference = referenceAt(simulation, starts);
  const expectations = await stepTolerances(reference, starts);
  await Promise.all([simulation.step(1), reference.step(1)]);
  const [ends, expectedEnds] = await Promise.all([readRows(simulation, sample), readRows(reference)]);

  return starts.flatMap((start, slot) => {
    const [end, expected] = [ends[slot]!, expectedEnds[slot]!];
    const [ended, shouldEnd] = [end, expected].map(({ stopped, life }) => stopped || life !== start.life);
    const allowed = expectations.get(reference.particles[slot]!);
    // The flights check what happens at a fate.
    if (!allowed || (ended && shouldEnd)) return [];

    const miss = (quantity: 'displacement' | 'position'): Deviation => ({
      id: start.id,
      quantity,
      error: separation(end[quantity], expected[quantity]),
      tolerance: allowed[quantity],
      unit: 'm',
    });
    const worst = worstOf([miss('displacement'), miss('position')])!;
    if (allowed.nearJump) nearJump.add(worst);
    return [worst];
  });
}

/** Whether the reference also stops the particles that the GPU has stopped before its first step. */
async function stopsAreConfirmed(simulation: Simulation): Promise<boolean> {
  simulation.reset();
  const stopped = (await readRows(simulation, closedSample(simulation))).filter((row) => row.stopped);
  const reference = new CpuSimulation(simulation.scene, idsOf(stopped));
  await reference.step(1);
  return (await readRows(reference)).every((row) => row.stopped);
}

export const oneStep: Check = {
  name: 'one step',
  run: (backend, scene) =>
    withSimulation(backend, downsized(scene, PARTICLES), async (simulation) => {
      const misses: Deviation[] = [];
      const nearJump = new Set<Deviation>();
      for (const steps of STEPS_BEFORE) {
        await runSteps(simulation, steps - simulation.steps);
        misses.push(...(await compareStep(simulation, nearJump)));
      }
      if (misses.length === 0 && (await stopsAreConfirmed(simulation)))
        return notApplicable('every particle is pinned or meets its fate within a step');
      return judge(misses, (miss) => nearJump.has(miss), SHARE_APART, 'steps from identical state');
    }),
};
