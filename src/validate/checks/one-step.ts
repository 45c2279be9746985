import type { IdRange } from '../../core/ranges.ts';
import { CpuSimulation } from '../../cpu/simulation.ts';
import { isLinked } from '../../scene/bodies/index.ts';
import { downsized } from '../../scene/downsize.ts';
import { withSimulation, type Backend } from '../../simulation/backend.ts';
import { runSteps } from '../../simulation/run.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import { hasCostlySteps, judge, notApplicable, worstOf, type Check, type Deviation } from '../check.ts';
import { idsOf, readRows, readStepStarts, sampleOf, separation } from '../sample.ts';
import { referenceAt, stepTolerances } from '../step-tolerance.ts';

const PARTICLES = 4096;
/** The steps at which the comparison is made. The later ones find particles in the torus, on the ground and far out. */
const COMPARED_STEPS = { cheap: [0, 300, 2000], costly: [0, 300, 800] };
const EXCUSABLE_FRACTION = 0.001;

/** A step needs both ends of every link, so a scene with links is taken whole. */
function sampleWithWholeIslands(simulation: Simulation): readonly IdRange[] {
  return simulation.scene.bodies.some(isLinked) ? simulation.partitions : sampleOf(simulation, PARTICLES);
}

/** Gives the reference the GPU's state, and takes one step on both. */
async function compareStep(
  backend: Backend,
  simulation: Simulation,
  nearDiscontinuity: Set<Deviation>,
): Promise<Deviation[]> {
  const sample = sampleWithWholeIslands(simulation);
  const starts = await readStepStarts(backend, simulation, sample);
  const reference = referenceAt(simulation, starts);
  const tolerances = await stepTolerances(reference, starts);
  await Promise.all([simulation.step(1), reference.step(1)]);
  const [ends, expectedEnds] = await Promise.all([readRows(simulation, sample), readRows(reference)]);

  return starts.flatMap((start, slot) => {
    const [end, expected] = [ends[slot]!, expectedEnds[slot]!];
    const [ended, shouldEnd] = [end, expected].map(({ stopped, life }) => stopped || life !== start.life);
    const allowed = tolerances.get(reference.particles[slot]!);
    // The short flights check what happens at a fate.
    if (!allowed || (ended && shouldEnd)) return [];

    const deviation = (quantity: 'displacement' | 'position'): Deviation => ({
      id: start.id,
      quantity,
      error: separation(end[quantity], expected[quantity]),
      tolerance: allowed[quantity],
      unit: 'm',
    });
    const worst = worstOf([deviation('displacement'), deviation('position')])!;
    if (allowed.nearDiscontinuity) nearDiscontinuity.add(worst);
    return [worst];
  });
}

/** Whether the reference also stops the particles that the GPU has stopped before its first step. */
async function stopsAreConfirmed(simulation: Simulation): Promise<boolean> {
  simulation.reset();
  const stopped = (await readRows(simulation, sampleWithWholeIslands(simulation))).filter(
    (row) => row.stopped && !row.absent,
  );
  const reference = new CpuSimulation(simulation.scene, idsOf(stopped));
  await reference.step(1);
  return (await readRows(reference)).every((row) => row.stopped);
}

/** Compares one step from identical state, after each of these step counts. */
export function oneStepAfter(stepCounts: readonly number[], particles = PARTICLES): Check {
  return {
    name: 'one step',
    run: (backend, scene) =>
      withSimulation(backend, downsized(scene, particles), async (simulation) => {
        const deviations: Deviation[] = [];
        const nearDiscontinuity = new Set<Deviation>();
        for (const steps of stepCounts) {
          await runSteps(simulation, steps - simulation.steps);
          deviations.push(...(await compareStep(backend, simulation, nearDiscontinuity)));
        }
        if (deviations.length === 0 && (await stopsAreConfirmed(simulation)))
          return notApplicable('every particle is pinned or meets its fate within a step');
        return judge(
          deviations,
          (deviation) => nearDiscontinuity.has(deviation),
          EXCUSABLE_FRACTION,
          'steps from identical state',
        );
      }),
  };
}

export const oneStep: Check = {
  name: 'one step',
  run: (backend, scene) =>
    oneStepAfter(COMPARED_STEPS[hasCostlySteps(scene) ? 'costly' : 'cheap']).run(backend, scene),
};
