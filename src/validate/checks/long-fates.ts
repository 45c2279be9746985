import type { Particle } from '../../cpu/common/particle.ts';
import { CpuSimulation } from '../../cpu/simulation.ts';
import { exitOf } from '../../scene/bodies/index.ts';
import { downsized, withOnlyFlights } from '../../scene/downsize.ts';
import type { Scene } from '../../scene/schema.ts';
import { withSimulation } from '../../simulation/backend.ts';
import { FATES } from '../../simulation/fates.ts';
import { runSteps } from '../../simulation/run.ts';
import { notApplicable, type Check } from '../check.ts';
import { runPerturbed, MAX_PERTURBED_RUNS } from '../perturbed.ts';
import { idsOf, readRows, sampleOf, separation, type ParticleRow } from '../sample.ts';

/**
 * The least fraction of running jumps that must have the same fate on both backends. Long flights are chaotic, so not
 * all can.
 */
const AGREEMENT = { atGm100: 0.995, elsewhere: 0.98 };
/** The critical value of McNemar's test, in standard deviations. */
const CRITICAL_Z = 4;
/** A flight is chaotic if a perturbed run ends this far from it, in m. Rounding can then decide its fate. */
const CHAOTIC_SEPARATION = 0.5;
/** The fraction of flights that may differ without being chaotic, such as an escape with an energy of almost 0. */
const UNEXPLAINED_FRACTION = 0.005;

function isRunningJump(scene: Scene, { bodyIndex, index }: Particle): boolean {
  return exitOf(scene.bodies[bodyIndex]!, index) === 'running-jump';
}

/**
 * McNemar's test for each fate: where two correct programs disagree, each is equally likely to be the one with that
 * fate.
 */
function fractionsAgree(found: readonly ParticleRow[], expected: readonly ParticleRow[]): boolean {
  return FATES.every((_, fate) => {
    const only = (one: readonly ParticleRow[], other: readonly ParticleRow[]): number =>
      one.filter((row, slot) => row.fate === fate && other[slot]!.fate !== fate).length;
    const [gained, lost] = [only(found, expected), only(expected, found)];
    return Math.abs(gained - lost) <= CRITICAL_Z * Math.sqrt(gained + lost);
  });
}

/** The flights that are not chaotic: every perturbed run ends near them, with the same fate. */
async function stableAmong(
  scene: Scene,
  steps: number,
  flights: readonly ParticleRow[],
): Promise<readonly ParticleRow[]> {
  let stable = flights;
  for (let run = 0; run < MAX_PERTURBED_RUNS; run++) {
    const perturbed = await runPerturbed(scene, idsOf(stable), steps, run);
    stable = stable.filter(
      ({ fate, position }, slot) =>
        perturbed[slot]!.fate === fate &&
        !(separation(perturbed[slot]!.position, position) > CHAOTIC_SEPARATION),
    );
  }
  return stable;
}

function describeCounts(found: readonly ParticleRow[], expected: readonly ParticleRow[]): string {
  const counts = FATES.flatMap((name, fate) => {
    const [gpu, cpu] = [found, expected].map((rows) => rows.filter((row) => row.fate === fate).length);
    return gpu || cpu ? [`${name} ${gpu}/${cpu}`] : [];
  });
  return `GPU/CPU ${counts.join(', ')}`;
}

export function longFates(particles: number, steps: number): Check {
  return {
    name: 'fates',
    async run(backend, original) {
      // `fates.after` does not change a first life's records, and `stop` is the quickest.
      const scene: Scene = {
        ...downsized(withOnlyFlights(original), particles),
        fates: { ...original.fates!, after: 'stop' },
      };
      const found = await withSimulation(backend, scene, async (simulation) => {
        await runSteps(simulation, steps);
        return readRows(simulation, sampleOf(simulation, particles));
      });
      if (found.length === 0) return notApplicable('the scene has no free particles');
      const ids = idsOf(found);
      const reference = new CpuSimulation(scene, ids);
      await runSteps(reference, steps);
      const expected = (await readRows(reference)).map((row, slot) => ({ ...row, id: ids[slot]! }));

      const agrees = expected.map(({ fate }, slot) => found[slot]!.fate === fate);
      const differing = expected.filter((_, slot) => !agrees[slot]);
      const runningJumps = agrees.filter((_, slot) => isRunningJump(scene, reference.particles[slot]!));
      const agreeingJumps = runningJumps.filter(Boolean).length;
      const needed = Math.floor(
        runningJumps.length * (scene.forces.mobius?.gm === 100 ? AGREEMENT.atGm100 : AGREEMENT.elsewhere),
      );
      // Exact starts may have a symmetry that rounding breaks, so agreeing with a perturbed run is enough.
      const sameFractions =
        fractionsAgree(found, expected) || fractionsAgree(found, await runPerturbed(scene, ids, steps, 0));
      // If the check has failed already, only a few flights are rerun with perturbations, since that is slow.
      const allowed = Math.floor(UNEXPLAINED_FRACTION * ids.length);
      const unexplained = await stableAmong(
        scene,
        steps,
        sameFractions ? differing : differing.slice(0, allowed + 1),
      );

      const worst = unexplained[0] ?? differing[0];
      const notes = [
        `${ids.length - differing.length} of ${ids.length} agree after ${steps} steps`,
        runningJumps.length > 0 &&
          `${agreeingJumps} of ${runningJumps.length} running jumps (${needed} needed)`,
        sameFractions
          ? `${unexplained.length} differ without being chaotic (${allowed} allowed)`
          : 'the fractions of the fates differ significantly',
        describeCounts(found, expected),
      ];
      return {
        passed: agreeingJumps >= needed && sameFractions && unexplained.length <= allowed,
        summary: notes.filter(Boolean).join('; '),
        worst: worst && { id: worst.id, quantity: 'fate', unit: '', error: 1, tolerance: 0 },
      };
    },
  };
}
