import { NO_RESTRAINTS } from '../../scene/bodies/material.ts';
import { downsized, withOnlyFlights } from '../../scene/downsize.ts';
import type { Scene } from '../../scene/schema.ts';
import { withSimulation } from '../../simulation/backend.ts';
import { INVALID } from '../../simulation/fates.ts';
import { runSteps } from '../../simulation/run.ts';
import { notApplicable, errorRatio, ULP, worstOf, type Check, type Deviation } from '../check.ts';
import { readRows, sampleOf, type ParticleRow } from '../sample.ts';

const PARTICLES = 512;
const READINGS = 16;
/** Fewer flights than this have no meaningful median. */
const MIN_FLIGHTS_FOR_MEDIAN = 32;

/**
 * Without the strip's drag every force lies in a plane through the Z axis, so in exact arithmetic the step conserves
 * the Z component of position × displacement.
 */
export function angularMomentum(steps: number): Check {
  return {
    name: 'angular momentum',
    run(backend, original) {
      const { fates: _fates, ...rest } = downsized(withOnlyFlights(original), PARTICLES);
      const bodies = rest.bodies.map((body) => ({ ...body, ...NO_RESTRAINTS }));
      const scene: Scene = {
        ...rest,
        colliders: [],
        bodies,
        forces: { mobius: { ...original.forces.mobius!, surfaceDrag: 0 } },
      };
      const momentum = ({ position: x, displacement: d }: ParticleRow): number =>
        (x.x * d.y - x.y * d.x) / scene.dt;

      return withSimulation(backend, scene, async (simulation) => {
        const sample = sampleOf(simulation, PARTICLES);
        const readings = [await readRows(simulation, sample)];
        for (let reading = 1; reading <= READINGS; reading++) {
          await runSteps(simulation, Math.round((steps * reading) / READINGS) - simulation.steps);
          readings.push(await readRows(simulation, sample));
        }
        const deviations = readings[0]!.flatMap((start, slot): Deviation[] => {
          const flight = readings.map((rows) => rows[slot]!).filter(({ fate }) => fate !== INVALID);
          if (flight.length < 2) return [];
          const largest = Math.max(
            ...flight.map((row) => (row.position.length() * row.displacement.length()) / scene.dt),
          );
          const error = Math.max(...flight.map((row) => Math.abs(momentum(row) - momentum(start))));
          // Each step rounds the position once and the displacement once.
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
        if (deviations.length === 0) return notApplicable('no free particle stays within the finite range');
        const beyond = deviations.filter((deviation) => errorRatio(deviation) > 1).length;
        // Rounding errors mostly cancel, so over N steps the typical flight drifts as √N where the worst case allows N.
        const median = deviations.map(errorRatio).toSorted((one, other) => one - other)[
          deviations.length >> 1
        ]!;
        const typical = median * Math.sqrt(steps);
        return {
          passed: beyond === 0 && (typical <= 1 || deviations.length < MIN_FLIGHTS_FOR_MEDIAN),
          summary: `${deviations.length} flights of ${steps} steps without drag: ${beyond} beyond tolerance; the median drift is ${typical.toFixed(2)} of the random-walk bound`,
          worst: worstOf(deviations),
        };
      });
    },
  };
}
