import { Vec3 } from '../../cpu/common/vector.ts';
import { CpuSimulation } from '../../cpu/simulation.ts';
import { hasFlights, locateParticle } from '../../scene/bodies/index.ts';
import { downsized } from '../../scene/downsize.ts';
import { sceneCost } from '../../scene/cost.ts';
import type { Scene } from '../../scene/schema.ts';
import { withSimulation } from '../../simulation/backend.ts';
import { INVALID } from '../../simulation/fates.ts';
import { runSteps } from '../../simulation/run.ts';
import {
  errorRatio,
  judge,
  lengthScale,
  notApplicable,
  roundingLossResult,
  ULP,
  worstOf,
  type Check,
  type Deviation,
} from '../check.ts';
import { MAX_PERTURBED_RUNS, runPerturbed } from '../perturbed.ts';
import { readRows, sampleOf, separation, type ParticleRow } from '../sample.ts';
import { DIVERGENCE_FACTOR } from './short-flights.ts';

const PARTICLES = 64;
const COMPARED_PARTICLES = 4;
/** The budget in particle-steps, which leaves a scene of a few particles its whole duration. */
const BUDGET = 2 ** 26;
/** The error allowed in extended precision, as a fraction of the path's length and of the greatest speed. */
const TOLERANCE = 0.001;
/** The path's length is summed over this many chords. */
const CHORDS = 16;

interface Flight {
  start: ParticleRow;
  end: ParticleRow;
}

/** A difference in the distance moved, in which the rounding of the start itself cancels. */
function travelError(one: Flight, other: Flight): number {
  const travelOf = ({ start, end }: Flight): Vec3 => new Vec3().copy(end.position).add(start.position, -1);
  return separation(travelOf(one), travelOf(other));
}

function velocityError(one: Flight, other: Flight): number {
  return separation(one.end.velocity, other.end.velocity);
}

async function runReference(scene: Scene, id: number, steps: number): Promise<ParticleRow[]> {
  const reference = new CpuSimulation(scene, [id]);
  const path = await readRows(reference);
  for (let chord = 1; chord <= CHORDS; chord++) {
    await runSteps(reference, Math.round((steps * chord) / CHORDS) - reference.steps);
    path.push(...(await readRows(reference)));
  }
  return path;
}

/** Compares a free particle's flight with the reference's. `maxRuns` perturbed runs may show it to be chaotic. */
async function compare(scene: Scene, steps: number, found: Flight, maxRuns: number): Promise<Deviation> {
  const { id } = found.end;
  const path = await runReference(scene, id, steps);
  const expected = { start: path[0]!, end: path.at(-1)! };
  const length = path
    .slice(1)
    .reduce((sum, row, at) => sum + separation(row.position, path[at]!.position), 0);
  const speed = Math.max(length / (steps * scene.dt), ...path.map(({ velocity }) => velocity.length()));
  const readingError = 2 * ULP * lengthScale(scene, expected.end.position.length());
  const perturbed: Flight[] = [];
  const deviation = (
    quantity: string,
    unit: string,
    allowed: number,
    errorOf: typeof travelError,
  ): Deviation => ({
    id,
    quantity,
    unit,
    error: errorOf(found, expected),
    tolerance:
      allowed + DIVERGENCE_FACTOR * Math.max(0, ...perturbed.map((each) => errorOf(each, expected) || 0)),
  });
  for (let run = 0; ; run++) {
    const worst = worstOf([
      deviation('distance moved', 'm', TOLERANCE * length + readingError, travelError),
      deviation('velocity', 'm/s', TOLERANCE * speed, velocityError),
    ])!;
    if (errorRatio(worst) <= 1 || run === maxRuns) return worst;
    const [[start], [end]] = [
      await runPerturbed(scene, [id], 0, run),
      await runPerturbed(scene, [id], steps, run),
    ];
    perturbed.push({ start: start!, end: end! });
  }
}

/**
 * Looks for rounding errors that build up over many steps, which the tolerances of short flights allow. Single precision
 * must flag no particle. Extended precision must follow the reference to 0.1%.
 */
export function accumulatedRounding(maxSteps: number): Check {
  return {
    name: 'accumulated rounding',
    run: (backend, original) =>
      withSimulation(backend, downsized(original, PARTICLES), async (simulation) => {
        const { scene } = simulation;
        const steps = Math.min(maxSteps, Math.ceil(BUDGET / sceneCost(scene)));
        const sample = sampleOf(simulation, PARTICLES);
        const starts = await readRows(simulation, sample);
        await runSteps(simulation, steps);
        const flights = (await readRows(simulation, sample))
          .map((end, slot) => ({ start: starts[slot]!, end }))
          .filter(({ end: { id, life, fate } }) => {
            const body = scene.bodies[locateParticle(scene.bodies, id).bodyIndex]!;
            return life === 0 && fate !== INVALID && hasFlights(body);
          });

        const loss = await roundingLossResult(simulation);
        if (loss) {
          const flagged = flights.find(({ end }) => end.roundingLoss);
          const worst = flagged && (await compare(scene, steps, flagged, 0));
          return { ...loss, worst };
        }
        if (scene.precision !== 'extended')
          return {
            passed: true,
            summary: `none of ${simulation.count} particles lost motion to rounding in ${steps} steps`,
          };
        if (flights.length === 0) return notApplicable('no free particle is in its first life');
        const stride = Math.ceil(flights.length / COMPARED_PARTICLES);
        const deviations: Deviation[] = [];
        for (const flight of flights.filter((_, at) => at % stride === 0))
          deviations.push(await compare(scene, steps, flight, MAX_PERTURBED_RUNS));
        return judge(deviations, () => false, 0, `flights of ${steps} steps in extended precision`);
      }),
  };
}
