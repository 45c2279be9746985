import { ForceField } from '../../cpu/forces/index.ts';
import { energy } from '../../cpu/step/escape.ts';
import { isEmitter, locateParticle } from '../../scene/bodies/index.ts';
import { downsized } from '../../scene/downsize.ts';
import { allowsEscape } from '../../scene/forces/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { withSimulation } from '../../simulation/backend.ts';
import { readBlocks } from '../../simulation/blocks.ts';
import { FATES, INVALID } from '../../simulation/fates.ts';
import { runSteps } from '../../simulation/run.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import { judge, lengthScale, ULP, worstOf, type Check, type Deviation } from '../check.ts';
import { readRows, sampleOf, separation, type ParticleRow } from '../sample.ts';

const PARTICLES = 3000;
const STEPS = 400;
const EXCUSABLE_FRACTION = 0.001;
/** The same bound as for one step, since the velocity and the energy come from the same evaluation of the field. */
const ROUNDING_ULPS = 64;

async function fateCountsMatchState(simulation: Simulation): Promise<boolean> {
  const { fates, moving } = await simulation.countFates();
  const { bodies } = simulation.scene;
  let unaccounted = moving;
  for await (const { firstId, fate, stopped, absent } of readBlocks(simulation)) {
    for (const [row, code] of fate.entries()) {
      if (!absent?.[row]) fates[FATES[code]!]--;
      if (!stopped[row] || isEmitter(bodies[locateParticle(bodies, firstId + row).bodyIndex]!)) unaccounted--;
    }
  }
  return unaccounted === 0 && Object.values(fates).every((left) => left === 0);
}

/**
 * Checks the `unbound` flag, which sets a particle's colour. If it is wrong, the error is the energy's distance from
 * zero.
 */
function unboundDeviation(
  scene: Scene,
  forces: ForceField,
  { id, position, velocity, unbound }: ParticleRow,
): Deviation {
  const field = forces.sample(position);
  const expected = allowsEscape(scene.forces) ? energy(field, velocity) : -Infinity;
  const energyScale =
    velocity.dot(velocity) -
    4 * field.externalPotential +
    field.attraction.length() * lengthScale(scene, position.length());
  const error = unbound === expected > 0 ? 0 : Math.abs(expected);
  return {
    id,
    quantity: 'energy behind the bound or unbound colour',
    unit: 'm²/s²',
    error,
    tolerance: ROUNDING_ULPS * ULP * energyScale,
  };
}

/** Checks what comparing trajectories does not: the fate counts, the `unbound` flag, and a change of dt. */
export const bookkeeping: Check = {
  name: 'bookkeeping',
  run: (backend, original) =>
    withSimulation(backend, downsized(original, PARTICLES), async (simulation) => {
      const { scene } = simulation;
      await runSteps(simulation, STEPS);
      const forces = Object.assign(new ForceField(scene), { time: simulation.time });
      const countsMatch = await fateCountsMatchState(simulation);
      const sample = sampleOf(simulation, PARTICLES);
      const before = await readRows(simulation, sample);
      simulation.update({ ...scene, dt: 0.7 * scene.dt });
      const after = await readRows(simulation, sample);

      const positions = new Map(before.map(({ id, position }) => [id, position]));
      const deviations = before.flatMap((row, slot) => {
        if (row.stopped || row.fate === INVALID) return [];
        const { id, velocity, displacement } = row;
        const velocityDeviation = {
          id,
          quantity: 'velocity after a change of dt',
          unit: 'm/s',
          error: separation(velocity, after[slot]!.velocity),
          tolerance:
            ROUNDING_ULPS *
            ULP *
            (velocity.length() +
              // Under the direct solver, the new displacement holds half a step of the forces that links balanced in the old.
              Math.max(
                displacement.length(),
                scene.linkSolver === 'direct' ? after[slot]!.displacement.length() : 0,
              ) /
                scene.dt +
              (scene.forces.drag ? Math.hypot(...scene.forces.drag.wind) : 0)),
        };
        return [worstOf([velocityDeviation, unboundDeviation(scene, forces, row)])!];
      });
      const nearDiscontinuity = ({ id }: Deviation): boolean =>
        forces.distanceToDiscontinuity(positions.get(id)!) <
        ROUNDING_ULPS * ULP * lengthScale(scene, positions.get(id)!.length());
      // With every particle stopped, only the fate counts are checked. The short flights check the stops themselves.
      const result =
        deviations.length === 0
          ? { passed: true, summary: 'no particle still moves, so no colour or velocity was compared' }
          : judge(
              deviations,
              nearDiscontinuity,
              EXCUSABLE_FRACTION,
              'particles checked for their colour and a change of dt',
            );
      const countsSummary = countsMatch
        ? 'the fate counts match the state'
        : 'the fate counts differ from the state';
      return {
        ...result,
        passed: result.passed && countsMatch,
        summary: `${result.summary}; ${countsSummary}`,
      };
    }),
};
