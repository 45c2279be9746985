import { uniforms } from '../../cpu/common/random.ts';
import { Vec3 } from '../../cpu/common/vector.ts';
import { CpuSimulation } from '../../cpu/simulation.ts';
import { radiusOf } from '../../scene/bodies/index.ts';
import { collidingBodies, MAX_NEIGHBOURS } from '../../scene/collisions.ts';
import { downsized } from '../../scene/downsize.ts';
import { withSimulation } from '../../simulation/backend.ts';
import type { ClockState } from '../../simulation/clock.ts';
import type { Precision } from '../../simulation/columns.ts';
import {
  bytesPerParticle,
  FLAGS,
  SAVED_PRECISION,
  savedRanges,
  savedStateView,
  type SavedState,
} from '../../simulation/saved-state.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import {
  errorRatio,
  judge,
  lengthScale,
  notApplicable,
  ULP,
  worstOf,
  type Check,
  type Deviation,
} from '../check.ts';

const PARTICLES = 2000;
/** The compared steps times the particles. A small scene has every step compared, since its impacts are few. */
const BUDGET = 16_000;
/** An overlap is a difference of coordinates, so their rounding enters every result. */
const COORDINATE_ULPS = 4;
/** The error of a displacement or an impulse, as a fraction of it. */
const RELATIVE_ERROR = 64 * ULP;
/** The GPU keeps a load with 12 bits for each component. */
const LOAD_ERROR = 2 ** -9;
const PERTURBED_RUNS = 4;
/** The GPU knows a nominee by a hash of ten bits, and may so take two impacts at once. */
const EXCUSABLE_FRACTION = 0.0005;

const QUANTITIES = {
  position: 'position',
  motion: 'displacement',
  contactAcceleration: 'kick of the contacts',
};
type Quantity = keyof typeof QUANTITIES;

function savedStates(simulation: Simulation, precision: Precision): Promise<SavedState[]> {
  const { scene } = simulation;
  return Promise.all(
    [...savedRanges(scene.bodies)].map(async (range) => {
      const bytes = new ArrayBuffer(
        range.count * bytesPerParticle(scene, scene.bodies[range.bodyIndex]!, precision),
      );
      const state = savedStateView(bytes, range, scene, precision);
      await simulation.save(state);
      return state;
    }),
  );
}

/** The reference after one step from a saved state. A `run` first moves each particle by a rounding error; an odd one the other way. */
async function stepReference(
  { scene }: Simulation,
  clock: ClockState,
  starts: SavedState[],
  run?: number,
): Promise<CpuSimulation> {
  const reference = new CpuSimulation(scene);
  reference.stepper.colliders.useF32Skin();
  await reference.restore(
    clock,
    (async function* () {
      yield* starts;
    })(),
  );
  for (const { bodyIndex, index, position } of run === undefined ? [] : reference.particles) {
    const [x, y, z] = uniforms({ seed: 0, bodyIndex, index, life: run! >> 1 }, 0);
    position.add(
      new Vec3(x - 0.5, y - 0.5, z - 0.5),
      (-1) ** run! * 2 * COORDINATE_ULPS * ULP * lengthScale(scene, position.length()),
    );
  }
  await reference.step(1);
  return reference;
}

/** Compares the next step. Where rounding alone does not explain an error, perturbed runs measure what the step makes of it. */
async function compareStep(
  simulation: Simulation,
  precision: Precision,
): Promise<{ deviations: Deviation[]; contacts: number }> {
  const { scene } = simulation;
  const { steps, epochStep, epochTime } = simulation.clock;
  const [clock, starts] = [{ steps, epochStep, epochTime }, await savedStates(simulation, precision)];
  const [reference] = await Promise.all([stepReference(simulation, clock, starts), simulation.step(1)]);
  const [actual, expected] = await Promise.all([
    savedStates(simulation, precision),
    savedStates(reference, 64),
  ]);
  const widestReach = 2 * Math.max(...collidingBodies(scene).map(radiusOf));

  const compare = (perturbed: SavedState[][]): Deviation[] =>
    expected.flatMap((state, block) =>
      Array.from({ length: state.contactLoads ? state.count : 0 }, (_, row) => row)
        .filter((row) => !(state.flags[row]! & actual[block]!.flags[row]! & FLAGS.stopped))
        .map((row) => {
          const valueIn = (states: SavedState[], name: Quantity): Vec3 =>
            new Vec3()
              .load(states[block]![name]!, row)
              .scale(name === 'contactAcceleration' ? scene.dt ** 2 : 1);
          const loads = state.contactLoads!.subarray(
            3 * MAX_NEIGHBOURS * row,
            3 * MAX_NEIGHBOURS * (row + 1),
          );
          const load =
            [...loads].reduce((sum, value) => sum + Math.abs(value), 0) * widestReach * scene.dt ** 2;
          const rounding =
            COORDINATE_ULPS * ULP * lengthScale(scene, valueIn(expected, 'position').length()) +
            RELATIVE_ERROR *
              (valueIn(starts, 'motion').length() + valueIn(expected, 'motion').length() + load);
          return worstOf(
            (Object.keys(QUANTITIES) as Quantity[]).map((name) => {
              const errorOf = (states: SavedState[]): number =>
                valueIn(states, name).distanceTo(valueIn(expected, name));
              const tolerance =
                rounding +
                (name === 'contactAcceleration' ? LOAD_ERROR * load : 0) +
                2 * Math.max(0, ...perturbed.map(errorOf));
              return {
                id: state.firstId + row,
                quantity: QUANTITIES[name],
                error: errorOf(actual),
                tolerance,
                unit: 'm',
              };
            }),
          )!;
        }),
    );

  let deviations = compare([]);
  if (deviations.some((deviation) => errorRatio(deviation) > 1)) {
    const runs = Array.from({ length: PERTURBED_RUNS }, async (_, run) =>
      savedStates(await stepReference(simulation, clock, starts, run), 64),
    );
    deviations = compare(await Promise.all(runs));
  }
  return { deviations, contacts: reference.collisionSolver!.contactCount };
}

/** Compares single steps with their collisions, from identical state, spread over the first `steps`. */
export function collisionSteps(steps: number): Check {
  return {
    name: 'collisions',
    run: (backend, scene) =>
      withSimulation(backend, downsized(scene, PARTICLES), async (simulation) => {
        const interval = Math.ceil(Math.min((steps * simulation.count) / BUDGET, steps / 4));
        const compared = [];
        for (let step = 0; step < steps; step += interval) {
          await simulation.step(step - simulation.steps);
          compared.push(await compareStep(simulation, SAVED_PRECISION[backend.kind]));
        }
        const contacts = compared.reduce((sum, each) => sum + each.contacts, 0);
        const deviations = compared.flatMap((each) => each.deviations);
        const result = judge(
          deviations,
          () => true,
          EXCUSABLE_FRACTION,
          `steps from identical state, with ${Math.round(contacts)} contacts`,
        );
        return contacts === 0 && (result.passed || deviations.length === 0)
          ? notApplicable(`no particles touch in the ${compared.length} compared steps`)
          : result;
      }),
  };
}
