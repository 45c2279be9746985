import type { Particle } from '../../cpu/common/particle.ts';
import { CpuSimulation } from '../../cpu/simulation.ts';
import { exitOf } from '../../scene/bodies/index.ts';
import { downsized, withoutLinkedBodies } from '../../scene/downsize.ts';
import type { Scene } from '../../scene/schema.ts';
import { withSimulation } from '../../simulation/backend.ts';
import { FATES } from '../../simulation/fates.ts';
import { runSteps } from '../../simulation/run.ts';
import { notApplicable, type Check } from '../check.ts';
import { runPerturbed, MAX_PERTURBED_RUNS } from '../perturbed.ts';
import { idsOf, readRows, sampleOf, separation, type ParticleRow } from '../sample.ts';

/** Long flights are chaotic, so the share of running jumps with the same fate is what is bounded. */
const AGREEMENT = { atGm100: 0.995, elsewhere: 0.98 };
/** In standard deviations. */
const SHARE_LIMIT = 4;
/** A shadow that ends this far from its flight, in m, shows that rounding can decide the fate. */
const CHAOTIC_SEPARATION = 0.5;
/** Of all flights: those that may differ although no shadow does, such as an escape with E all but 0. */
const SHARE_UNEXPLAINED = 0.005;

function isRunningJump(scene: Scene, { bodyIndex, index }: Particle): boolean {
  return exitOf(scene.bodies[bodyIndex]!, index) === 'running-jump';
}

/** McNemar's test: where two correct programs disagree, each is as likely as the other to hold the fate. */
function sharesAgree(found: readonly ParticleRow[], expected: readonly ParticleRow[]): boolean {
  return FATES.every((_, fate) => {
    const only = (one: readonly ParticleRow[], other: readonly ParticleRow[]): number =>
      one.filter((row, slot) => row.fate === fate && other[slot]!.fate !== fate).length;
    const [gained, lost] = [only(found, expected), only(expected, found)];
    return Math.abs(gained - lost) <= SHARE_LIMIT * Math.sqrt(gained + lost);
  });
}

/** Those of the reference's flights that every shadow follows to the same end. */
async function stableAmong(
  scene: Scene,
  steps: number,
  flights: readonly ParticleRow[],
): Promise<readonly ParticleRow[]> {
  let stable = flights;
  for (let shadow = 0; shadow < MAX_PERTURBED_RUNS; shadow++) {
    const shadows = await runPerturbed(scene, idsOf(stable), steps, shadow);
    stable = stable.filter(
      ({ fate, position }, slot) =>
        shadows[slot]!.fate === fate && !(separation(shadows[slot]!.position, position) > CHAOTIC_SEPARATION),
    );
  }
  return stable;
}

function describeShares(found: readonly ParticleRow[], expected: readonly ParticleRow[]): string {
  const shares = FATES.flatMap((name, fate) => {
    const [gpu, cpu] = [found, expected].map((rows) => rows.filter((row) => row.fate === fate).length);
    return gpu || cpu ? [`${name} ${gpu}/${cpu}`] : [];
  });
  return `GPU/CPU ${shares.join(', ')}`;
}

export function longFates(particles: number, steps: number): Check {
  return {
    name: 'fates',
    async run(backend, whole) {
      // The records are the same whatever follows a fate, and stopping is the quickest.
      const scene: Scene = {
        ...downsized(withoutLinkedBodies(whole), particles),
        fates: { ...whole.fates!, after: 'stop' },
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
      const jumps = agrees.filter((_, slot) => isRunningJump(scene, reference.particles[slot]!));
      const agreeingJumps = jumps.filter(Boolean).length;
      const needed = Math.floor(
        jumps.length * (scene.forces.mobius?.gm === 100 ? AGREEMENT.atGm100 : AGREEMENT.elsewhere),
      );
      // Exact starts may have a symmetry that no rounded ones have, so nudged ones get a say.
      const sameShares =
        sharesAgree(found, expected) || sharesAgree(found, await runPerturbed(scene, ids, steps, 0));
      // A few are enough to fail, and tracing many would take long.
      const allowed = Math.floor(SHARE_UNEXPLAINED * ids.length);
      const unexplained = await stableAmong(
        scene,
        steps,
        sameShares ? differing : differing.slice(0, allowed + 1),
      );

      const worst = unexplained[0] ?? differing[0];
      const notes = [
        `${ids.length - differing.length} of ${ids.length} agree after ${steps} steps`,
        jumps.length > 0 && `${agreeingJumps} of ${jumps.length} running jumps (${needed} needed)`,
        sameShares
          ? `${unexplained.length} differ without being chaotic (${allowed} allowed)`
          : 'the shares differ',
        describeShares(found, expected),
      ];
      return {
        passed: agreeingJumps >= needed && sameShares && unexplained.length <= allowed,
        summary: notes.filter(Boolean).join('; '),
        worst: worst && { id: worst.id, quantity: 'fate', unit: '', error: 1, tolerance: 0 },
      };
    },
  };
}
