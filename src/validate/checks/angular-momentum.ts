import { NO_RESTRAINTS } from '../../scene/bodies/material.ts';
import { downsized, withoutLinkedBodies } from '../../scene/downsize.ts';
import type { Scene } from '../../scene/schema.ts';
import { withSimulation } from '../../simulation/backend.ts';
import { INVALID } from '../../simulation/fates.ts';
import { runSteps } from '../../simulation/run.ts';
import { notApplicable, errorRatio, ULP, worstOf, type Check, type Deviation } from '../check.ts';
import { readRows, sampleOf, type ParticleRow } from '../sample.ts';

const MOMENTUM_PARTICLES = 512;
const MOMENTUM_LOOKS = 16;
/** Fewer flights than this have no meaningful median. */
const LEAST_FOR_MEDIAN = 32;

/** Without the strip's drag every force lies in a plane through Z, so the step conserves x × d exactly. */
export function angularMomentum(steps: number): Check {
  return {
    name: 'angular momentum',
    run(backend, whole) {
      const { fates: _fates, ...rest } = downsized(withoutLinkedBodies(whole), MOMENTUM_PARTICLES);
      const bodies = rest.bodies.map((body) => ({ ...body, ...NO_RESTRAINTS }));
      const scene: Scene = {
        ...rest,
        colliders: [],
        bodies,
        forces: { mobius: { ...whole.forces.mobius!, surfaceDrag: 0 } },
      };
      const momentum = ({ position: x, displacement: d }: ParticleRow): number =>
        (x.x * d.y - x.y * d.x) / scene.dt;

      return withSimulation(backend, scene, async (simulation) => {
        const sample = sampleOf(simulation, MOMENTUM_PARTICLES);
        const looks = [await readRows(simulation, sample)];
        for (let look = 1; look <= MOMENTUM_LOOKS; look++) {
          await runSteps(simulation, Math.round((steps * look) / MOMENTUM_LOOKS) - simulation.steps);
          looks.push(await readRows(simulation, sample));
        }
        const misses = looks[0]!.flatMap((start, slot): Deviation[] => {
          const flight = looks.map((rows) => rows[slot]!).filter(({ fate }) => fate !== INVALID);
          if (flight.length < 2) return [];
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
        if (misses.length === 0) return notApplicable('no free particle stays within the finite range');
        const beyond = misses.filter((miss) => errorRatio(miss) > 1).length;
        // Roundings mostly cancel, so the typical flight drifts as √N where the worst case allows N.
        const median = misses.map(errorRatio).toSorted((one, other) => one - other)[misses.length >> 1]!;
        const typical = median * Math.sqrt(steps);
        return {
          passed: beyond === 0 && (typical <= 1 || misses.length < LEAST_FOR_MEDIAN),
          summary: `${misses.length} flights of ${steps} steps without drag: ${beyond} beyond tolerance; the median uses ${typical.toFixed(2)} of a random walk's`,
          worst: worstOf(misses),
        };
      });
    },
  };
}
