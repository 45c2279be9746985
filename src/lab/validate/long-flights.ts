import type { Particle } from '../../cpu/particle.ts';
import { CpuSimulation } from '../../cpu/simulation.ts';
import { exitOf } from '../../scene/bodies/edge-launch.ts';
import { NO_RESTRAINTS } from '../../scene/bodies/material.ts';
import type { Scene } from '../../scene/schema.ts';
import { runSteps } from '../../simulation/run.ts';
import { FATES, INVALID } from '../../simulation/simulation.ts';
import { severity, ULP, worstOf, type Check, type Miss } from './check.ts';
import { idsOf, readRows, sampleOf, thinned, withSimulation, type Row } from './sample.ts';

/** Long flights are chaotic, so the share of running jumps with the same fate is what is bounded. */
const AGREEMENT = { atGm100: 0.995, elsewhere: 0.98 };
/** In standard deviations. A correct GPU fails by chance about once in 15,000 runs. */
const SHARE_LIMIT = 4;
const MOMENTUM_PARTICLES = 512;
const MOMENTUM_LOOKS = 16;

function isRunningJump(scene: Scene, { bodyIndex, index }: Particle): boolean {
  const body = scene.bodies[bodyIndex]!;
  return body.type === 'edge-launch' && exitOf(body, index) === 'running-jump';
}

/** McNemar's test: where two correct programs disagree, each is as likely as the other to hold the fate. */
function sharesAgree(found: readonly Row[], expected: readonly Row[], fate: number): boolean {
  const only = (one: readonly Row[], other: readonly Row[]): number =>
    one.filter((row, slot) => row.fate === fate && other[slot]!.fate !== fate).length;
  const [gained, lost] = [only(found, expected), only(expected, found)];
  return Math.abs(gained - lost) <= SHARE_LIMIT * Math.sqrt(gained + lost);
}

export function longFates(particles: number, steps: number): Check {
  return {
    name: 'fates',
    async run(backend, whole) {
      // The records are the same whatever follows a fate, and stopping is the quickest.
      const scene: Scene = { ...thinned(whole, particles), fates: { ...whole.fates!, after: 'stop' } };
      const found = await withSimulation(backend, scene, async (simulation) => {
        await runSteps(simulation, steps);
        return readRows(simulation, sampleOf(simulation, particles));
      });
      const reference = new CpuSimulation(scene, idsOf(found));
      await runSteps(reference, steps);
      const expected = await readRows(reference);

      const agrees = (slot: number): boolean => found[slot]!.fate === expected[slot]!.fate;
      const slots = found.map((_, slot) => slot);
      const jumps = slots.filter((slot) => isRunningJump(scene, reference.particles[slot]!));
      const needed = Math.floor(
        jumps.length * (scene.forces.mobius?.gm === 100 ? AGREEMENT.atGm100 : AGREEMENT.elsewhere),
      );
      const agreeingJumps = jumps.filter(agrees).length;
      const shares = FATES.flatMap((name, fate) => {
        const [gpu, cpu] = [found, expected].map((rows) => rows.filter((row) => row.fate === fate).length);
        return gpu || cpu ? [`${name} ${gpu}/${cpu}`] : [];
      });
      const differing = slots.find((slot) => !agrees(slot));
      const notes = [
        `${slots.filter(agrees).length} of ${slots.length} agree after ${steps} steps`,
        jumps.length > 0 && `${agreeingJumps} of ${jumps.length} running jumps (${needed} needed)`,
        `GPU/CPU ${shares.join(', ')}`,
        differing !== undefined &&
          `the first to differ is particle ${found[differing]!.id}, ${FATES[found[differing]!.fate]} for ${FATES[expected[differing]!.fate]}`,
      ];
      return {
        passed: agreeingJumps >= needed && FATES.every((_, fate) => sharesAgree(found, expected, fate)),
        summary: notes.filter(Boolean).join('; '),
      };
    },
  };
}

/** Without the strip's drag every force lies in a plane through Z, so the step conserves x × d exactly. */
export function angularMomentum(steps: number): Check {
  return {
    name: 'angular momentum',
    run(backend, whole) {
      const { fates: _fates, ...rest } = thinned(whole, MOMENTUM_PARTICLES);
      const bodies = rest.bodies.map((body) => ({ ...body, ...NO_RESTRAINTS }));
      const scene: Scene = {
        ...rest,
        bodies,
        forces: { mobius: { ...whole.forces.mobius!, surfaceDrag: 0 } },
      };
      const momentum = ({ position: x, displacement: d }: Row): number => (x.x * d.y - x.y * d.x) / scene.dt;

      return withSimulation(backend, scene, async (simulation) => {
        const sample = sampleOf(simulation, MOMENTUM_PARTICLES);
        const looks = [await readRows(simulation, sample)];
        for (let look = 1; look <= MOMENTUM_LOOKS; look++) {
          await runSteps(simulation, Math.round((steps * look) / MOMENTUM_LOOKS) - simulation.steps);
          looks.push(await readRows(simulation, sample));
        }
        const misses = looks[0]!.flatMap((start, slot): Miss[] => {
          const flight = looks.map((rows) => rows[slot]!).filter(({ fate }) => fate !== INVALID);
          const largest = Math.max(
            ...flight.map((row) => (row.position.length() * row.displacement.length()) / scene.dt),
          );
          const error = Math.max(...flight.map((row) => Math.abs(momentum(row) - momentum(start))));
          // Each step rounds x once and d once.
          return [
            {
              id: start.id,
              quantity: 'angular momentum',
              unit: 'm²/s',
              error,
              tolerance: 2 * steps * ULP * largest,
            },
          ];
        });
        const beyond = misses.filter((miss) => severity(miss) > 1).length;
        return {
          passed: beyond === 0,
          summary: `${misses.length} flights of ${steps} steps without drag: ${beyond} beyond tolerance`,
          worst: worstOf(misses),
        };
      });
    },
  };
}
