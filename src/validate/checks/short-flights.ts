import { initialStateOf } from '../../cpu/bodies/index.ts';
import type { Particle } from '../../cpu/common/particle.ts';
import { Vec3 } from '../../cpu/common/vector.ts';
import { CpuSimulation } from '../../cpu/simulation.ts';
import { isEmitter, locateParticle, radiusOf } from '../../scene/bodies/index.ts';
import { hasRecord, type Scene } from '../../scene/schema.ts';
import { withSimulation } from '../../simulation/backend.ts';
import { FLYING, INVALID } from '../../simulation/fates.ts';
import { runSteps } from '../../simulation/run.ts';
import {
  judge,
  lengthScale,
  errorRatio,
  roundingLossResult,
  ULP,
  worstOf,
  type Check,
  type Deviation,
} from '../check.ts';
import { runPerturbed, MAX_PERTURBED_RUNS, START_ULPS } from '../perturbed.ts';
import { idsOf, readRows, sampleOf, separation, type ParticleRow } from '../sample.ts';

const SAMPLE_SIZE = 2048;
const EXCUSABLE_FRACTION = 0.01;
/**
 * A safety factor on the divergence of perturbed runs, since a random perturbation need not be the one that grows
 * fastest.
 */
export const DIVERGENCE_FACTOR = 4;
/** The relative error in the tangent map's stretch. The reference takes finite differences, and the GPU derivatives. */
const STRETCH_TOLERANCE = 0.01;

/** The flights with the greatest errors that get a perturbed run at once, as candidates for the worst. */
const CANDIDATES = 32;

/** One particle's start, and its end on the GPU, on the reference, and on the reference from perturbed starts. */
interface Flight {
  start: ParticleRow;
  found: ParticleRow;
  expected: ParticleRow;
  perturbed: ParticleRow[];
  /** Set if the particle is linked: the greatest divergence of a perturbed run, over its island's sampled particles. */
  island?: Record<'position' | 'velocity', number>;
}

/** The rounding error that a flight accumulates if every addition rounds in the same direction, in m. */
function roundingBound(scene: Scene, steps: number, { start, expected }: Flight): number {
  const farthest = Math.max(expected.maxDistance, expected.position.length());
  const pathLength = steps * scene.dt * Math.max(start.velocity.length(), expected.velocity.length());
  return (steps + START_ULPS) * ULP * (lengthScale(scene, farthest) + pathLength);
}

function worstDeviation(scene: Scene, steps: number, flight: Flight): Deviation {
  const { start, found, expected, perturbed, island } = flight;
  const compare = (
    quantity: string,
    unit: string,
    rounding: number,
    distance: (one: ParticleRow, other: ParticleRow) => number,
  ): Deviation => ({
    id: found.id,
    quantity,
    unit,
    error: distance(found, expected),
    tolerance:
      rounding + DIVERGENCE_FACTOR * Math.max(0, ...perturbed.map((row) => distance(row, expected) || 0)),
  });
  const differenceFrom = (row: ParticleRow): string | undefined =>
    (['fate', 'life', 'stopped', 'event', 'absent'] as const).find(
      (member) => !Object.is(found[member], row[member]),
    );
  const mismatch = differenceFrom(expected);
  if (mismatch || expected.fate === INVALID || expected.absent) {
    return {
      id: found.id,
      quantity: mismatch ?? 'fate',
      unit: '',
      error: mismatch && perturbed.every(differenceFrom) ? 1 : 0,
      tolerance: 0,
    };
  }

  // An error anywhere in an island travels along its links, which also turn each rounding of a position into velocity.
  const ownRounding = roundingBound(scene, steps, flight);
  const rounding = ownRounding + DIVERGENCE_FACTOR * (island?.position ?? 0);
  const jitter = (Math.sqrt(steps) * ULP * lengthScale(scene, expected.maxDistance)) / scene.dt;
  const speedRounding =
    (2 * ownRounding) / (steps * scene.dt) + (island ? jitter + DIVERGENCE_FACTOR * island.velocity : 0);
  const { position, velocity } = start;
  const body = scene.bodies[locateParticle(scene.bodies, found.id).bodyIndex]!;
  // A flight through the axis may pass on either side, a whole turn apart.
  const aimedAtAxis =
    Math.abs(position.x * velocity.y - position.y * velocity.x) <= rounding * velocity.length();
  const fromAxis = Math.min(
    Math.hypot(position.x, position.y),
    Math.hypot(expected.position.x, expected.position.y),
  );
  const deviations = [
    compare('position', 'm', rounding, (one, other) => separation(one.position, other.position)),
    compare('velocity', 'm/s', speedRounding, (one, other) => separation(one.velocity, other.velocity)),
    compare('greatest distance', 'm', rounding, (one, other) =>
      Math.abs(one.maxDistance - other.maxDistance),
    ),
    compare('turns', 'turns', rounding / (2 * Math.PI * fromAxis), (one, other) => {
      const difference = one.turns - other.turns;
      return Math.abs(difference - (aimedAtAxis ? Math.round(difference) : 0));
    }),
  ];
  if (Number.isFinite(expected.orientation[0])) {
    const radius = radiusOf(body);
    const quaternionDistance = (one: ParticleRow, other: ParticleRow): number =>
      Math.hypot(...one.orientation.map((part, at) => part - other.orientation[at]!));
    deviations.push(compare('orientation', '', rounding / radius + 4 * steps * ULP, quaternionDistance));
  }
  const speed = Math.max(velocity.length(), expected.velocity.length());
  if (hasRecord(scene, 'energy')) {
    const size = Math.abs(expected.energy) + Math.abs(start.energy) + speed ** 2;
    const energyRounding = (steps + START_ULPS) * ULP * size + (speed + speedRounding) * speedRounding;
    for (const key of ['energy', 'energyError'] as const)
      deviations.push(
        compare(key === 'energy' ? key : 'energy error', 'm²/s²', energyRounding, (one, other) =>
          Math.abs(one[key] - other[key]),
        ),
      );
  }
  if (hasRecord(scene, 'lyapunov')) {
    // A later life's age is unknown, and may be a single step.
    const age =
      expected.life > 0 || isEmitter(body)
        ? scene.dt
        : expected.stopped
          ? Math.max(expected.fateTime, scene.dt)
          : steps * scene.dt;
    const exponentDistance = ({ lyapunov: one }: ParticleRow, { lyapunov: other }: ParticleRow): number =>
      Object.is(one, other) ? 0 : Math.abs(one - other);
    deviations.push(compare('Lyapunov exponent', '1/s', STRETCH_TOLERANCE / age, exponentDistance));
  }
  if (expected.fate !== FLYING) {
    deviations.push(
      compare('fate time', 's', rounding / speed, (one, other) => Math.abs(one.fateTime - other.fateTime)),
    );
  }
  return worstOf(deviations)!;
}

/** What the tolerances need of the start of an emitted particle's present life. */
function birthOf({ scene, stepper, particles }: CpuSimulation, slot: number, row: ParticleRow): ParticleRow {
  const start = initialStateOf(scene, stepper.forces, particles[slot]!);
  return { ...row, ...start, energy: row.energy - row.energyError };
}

function addPerturbedRun(flight: Flight, row: ParticleRow): void {
  const { perturbed, island, expected } = flight;
  perturbed.push(row);
  for (const key of ['position', 'velocity'] as const)
    if (island) island[key] = Math.max(island[key], separation(row[key], expected[key]) || 0);
}

/**
 * Perturbed runs only widen a tolerance. So a free flight needs none if it passes without them and cannot be the worst,
 * and most are spared. The flights of an island share their divergence, and always get one.
 */
async function addNeededRuns(scene: Scene, steps: number, flights: readonly Flight[]): Promise<void> {
  const ratioOf = (flight: Flight): number => errorRatio(worstDeviation(scene, steps, flight));
  // A perturbation may happen not to grow, so flights that are still beyond tolerance get further runs.
  const addRuns = async (chosen: Flight[]): Promise<void> => {
    for (let run = 0, failing = chosen; run < MAX_PERTURBED_RUNS; run++) {
      const ids = failing.map(({ found }) => found.id);
      for (const [slot, row] of (await runPerturbed(scene, ids, steps, run)).entries())
        addPerturbedRun(failing[slot]!, row);
      failing = failing.filter((flight) => ratioOf(flight) > 1);
    }
  };
  const ratios = flights.map(ratioOf);
  const least = Math.min(1, Float64Array.from(ratios).toSorted().at(-CANDIDATES) ?? 0);
  const candidates = flights.filter(({ island }, at) => island !== undefined || ratios[at]! >= least);
  await addRuns(candidates);
  const worstPassing = Math.max(0, ...candidates.map(ratioOf).filter((ratio) => ratio <= 1));
  await addRuns(flights.filter(({ perturbed }, at) => perturbed.length === 0 && ratios[at]! > worstPassing));
}

/**
 * Reruns one particle and its island, to see whether any of their steps came within `rounding` metres of a
 * discontinuity.
 */
function passesDiscontinuity(scene: Scene, id: number, steps: number, rounding: number): boolean {
  const reference = new CpuSimulation(scene, [id]);
  const { stepper, population } = reference;
  const { radius } = stepper.propertiesOf(population.all[0]!);
  const isNear = ({ position, displacement, stop }: Particle): boolean =>
    !stop &&
    [position, new Vec3().copy(position).add(displacement)].some(
      (point) => stepper.distanceToDiscontinuity(point, radius) < rounding,
    );
  for (let step = 0; step <= steps; step++) {
    if (population.all.some(isNear)) return true;
    void reference.step(1);
  }
  return false;
}

/** Runs the whole scene on the GPU and a sample of it on the CPU, and compares particle by particle. */
export function shortFlights(steps: number, maxPartitionSize?: number): Check {
  return {
    name: 'short flights',
    run: (backend, scene) =>
      withSimulation(
        backend,
        scene,
        async (simulation) => {
          await runSteps(simulation, steps);
          // The tolerances allow for the worst rounding, and so would pass a particle that rounding holds still.
          const loss = await roundingLossResult(simulation);
          if (loss) return loss;
          const found = await readRows(simulation, sampleOf(simulation, SAMPLE_SIZE));
          const ids = idsOf(found);
          const reference = new CpuSimulation(scene, ids);
          reference.stepper.colliders.useF32Skin();
          const starts = await readRows(reference);
          await runSteps(reference, steps);
          const expected = await readRows(reference);
          const islands = new Map(
            reference.population.islands.flatMap(({ particles }) => {
              const island = { position: 0, velocity: 0 };
              return particles.filter(({ linked }) => linked).map((particle) => [particle, island] as const);
            }),
          );
          const flights = new Map(
            ids.map((id, slot): [number, Flight] => {
              const island = islands.get(reference.particles[slot]!);
              return [
                id,
                {
                  start: starts[slot]!.absent ? birthOf(reference, slot, expected[slot]!) : starts[slot]!,
                  found: found[slot]!,
                  expected: expected[slot]!,
                  perturbed: [],
                  island,
                },
              ];
            }),
          );
          await addNeededRuns(scene, steps, [...flights.values()]);
          const buffers = simulation.partitions.length;
          return judge(
            [...flights.values()].map((flight) => worstDeviation(scene, steps, flight)),
            ({ id }) => passesDiscontinuity(scene, id, steps, roundingBound(scene, steps, flights.get(id)!)),
            EXCUSABLE_FRACTION,
            `of ${simulation.count} particles in ${buffers} ${buffers === 1 ? 'buffer' : 'buffers'}, after ${steps} steps`,
          );
        },
        { maxPartitionSize },
      ),
  };
}
