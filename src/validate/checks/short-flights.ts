import type { Particle } from '../../cpu/common/particle.ts';
import { Vec3 } from '../../cpu/common/vector.ts';
import { CpuSimulation } from '../../cpu/simulation.ts';
import { locateParticle, radiusOf } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { withSimulation } from '../../simulation/backend.ts';
import { FLYING, INVALID } from '../../simulation/fates.ts';
import { runSteps } from '../../simulation/run.ts';
import { judge, lengthScale, errorRatio, ULP, worstOf, type Check, type Deviation } from '../check.ts';
import { runPerturbed, MAX_PERTURBED_RUNS, START_ULPS } from '../perturbed.ts';
import { idsOf, readRows, sampleOf, separation, type ParticleRow } from '../sample.ts';

const SAMPLE_SIZE = 2048;
const SHARE_APART = 0.01;
/** A shadow's nudge need not be in the direction that grows fastest. */
const SHADOW_FACTOR = 4;

/** One particle on the GPU, on the reference, and on the reference from starts nudged by rounding. */
interface Flight {
  start: ParticleRow;
  found: ParticleRow;
  expected: ParticleRow;
  shadows: ParticleRow[];
  /** Set if it is linked: the farthest that a shadow of any sampled particle of its piece has strayed. */
  piece?: Record<'position' | 'velocity', number>;
}

/** What the additions of a flight may lose if every one of them rounds the same way, in m. */
function roundingOf(scene: Scene, steps: number, { start, expected }: Flight): number {
  const reach = Math.max(expected.maxDistance, expected.position.length());
  const path = steps * scene.dt * Math.max(start.velocity.length(), expected.velocity.length());
  return (steps + START_ULPS) * ULP * (lengthScale(scene, reach) + path);
}

function worstMiss(scene: Scene, steps: number, flight: Flight): Deviation {
  const { start, found, expected, shadows, piece } = flight;
  const miss = (
    quantity: string,
    unit: string,
    rounding: number,
    between: (one: ParticleRow, other: ParticleRow) => number,
  ): Deviation => ({
    id: found.id,
    quantity,
    unit,
    error: between(found, expected),
    tolerance:
      rounding + SHADOW_FACTOR * Math.max(...shadows.map((shadow) => between(shadow, expected) || 0)),
  });
  const differenceFrom = (row: ParticleRow): string | undefined =>
    (['fate', 'life', 'stopped'] as const).find((member) => found[member] !== row[member]);
  const mismatch = differenceFrom(expected);
  if (mismatch || expected.fate === INVALID) {
    return {
      id: found.id,
      quantity: mismatch ?? 'fate',
      unit: '',
      error: mismatch && shadows.every(differenceFrom) ? 1 : 0,
      tolerance: 0,
    };
  }

  // What strays anywhere in a piece travels along its links, and they turn each rounding of x into speed.
  const own = roundingOf(scene, steps, flight);
  const rounding = own + SHADOW_FACTOR * (piece?.position ?? 0);
  const jitter = (Math.sqrt(steps) * ULP * lengthScale(scene, expected.maxDistance)) / scene.dt;
  const speedRounding =
    (2 * own) / (steps * scene.dt) + (piece ? jitter + SHADOW_FACTOR * piece.velocity : 0);
  const { position, velocity } = start;
  // A flight through the axis may pass on either side, a whole turn apart.
  const aimedAtAxis =
    Math.abs(position.x * velocity.y - position.y * velocity.x) <= rounding * velocity.length();
  const fromAxis = Math.min(
    Math.hypot(position.x, position.y),
    Math.hypot(expected.position.x, expected.position.y),
  );
  const misses = [
    miss('position', 'm', rounding, (one, other) => separation(one.position, other.position)),
    miss('velocity', 'm/s', speedRounding, (one, other) => separation(one.velocity, other.velocity)),
    miss('greatest distance', 'm', rounding, (one, other) => Math.abs(one.maxDistance - other.maxDistance)),
    miss('turns', 'turns', rounding / (2 * Math.PI * fromAxis), (one, other) => {
      const difference = one.turns - other.turns;
      return Math.abs(difference - (aimedAtAxis ? Math.round(difference) : 0));
    }),
  ];
  if (Number.isFinite(expected.orientation[0])) {
    const radius = radiusOf(scene.bodies[locateParticle(scene.bodies, found.id).bodyIndex]!);
    const apart = (one: ParticleRow, other: ParticleRow): number =>
      Math.hypot(...one.orientation.map((part, at) => part - other.orientation[at]!));
    misses.push(miss('orientation', '', rounding / radius + 4 * steps * ULP, apart));
  }
  if (expected.fate !== FLYING) {
    const speed = Math.max(velocity.length(), expected.velocity.length());
    misses.push(
      miss('fate time', 's', rounding / speed, (one, other) => Math.abs(one.fateTime - other.fateTime)),
    );
  }
  return worstOf(misses)!;
}

function addShadow(flight: Flight, shadow: ParticleRow): void {
  const { shadows, piece, expected } = flight;
  shadows.push(shadow);
  for (const key of ['position', 'velocity'] as const)
    if (piece) piece[key] = Math.max(piece[key], separation(shadow[key], expected[key]) || 0);
}

/** Flies one particle and its piece again, to see whether any of their steps began within `rounding` of a jump. */
function passesJump(scene: Scene, id: number, steps: number, rounding: number): boolean {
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
          const found = await readRows(simulation, sampleOf(simulation, SAMPLE_SIZE));
          const ids = idsOf(found);
          const reference = new CpuSimulation(scene, ids);
          const starts = await readRows(reference);
          await runSteps(reference, steps);
          const expected = await readRows(reference);
          const pieces = new Map(
            reference.population.islands.flatMap(({ particles }) => {
              const piece = { position: 0, velocity: 0 };
              return particles.filter(({ linked }) => linked).map((particle) => [particle, piece] as const);
            }),
          );
          const flights = new Map(
            ids.map((id, slot): [number, Flight] => {
              const piece = pieces.get(reference.particles[slot]!);
              return [
                id,
                { start: starts[slot]!, found: found[slot]!, expected: expected[slot]!, shadows: [], piece },
              ];
            }),
          );
          // One shadow may happen to be nudged in a direction that does not grow.
          for (let shadow = 0, doubtful = ids; shadow < MAX_PERTURBED_RUNS; shadow++) {
            for (const [slot, row] of (await runPerturbed(scene, doubtful, steps, shadow)).entries())
              addShadow(flights.get(doubtful[slot]!)!, row);
            doubtful = doubtful.filter((id) => errorRatio(worstMiss(scene, steps, flights.get(id)!)) > 1);
          }
          const buffers = simulation.partitions.length;
          return judge(
            [...flights.values()].map((flight) => worstMiss(scene, steps, flight)),
            ({ id }) => passesJump(scene, id, steps, roundingOf(scene, steps, flights.get(id)!)),
            SHARE_APART,
            `of ${simulation.count} particles in ${buffers} ${buffers === 1 ? 'buffer' : 'buffers'}, after ${steps} steps`,
          );
        },
        { maxPartitionSize },
      ),
  };
}
