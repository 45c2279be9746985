import { InputError, messageOf } from '../../core/errors.ts';
import { Vec3 } from '../../cpu/common/vector.ts';
import { ForceField } from '../../cpu/forces/index.ts';
import { observerOf, type ObservedState } from '../../cpu/formula/evaluate.ts';
import { bisect } from '../../cpu/formula/path.ts';
import { wholeEnergy } from '../../cpu/step/escape.ts';
import { isCoupled } from '../../scene/collisions.ts';
import { observablesOf, type Observables } from '../../scene/formula/observable.ts';
import { usesAny } from '../../scene/formula/parse.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Backend } from '../../simulation/backend.ts';
import type { CrossingListener, SectionRecorder } from '../../simulation/section.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import type { Snapshot } from '../../simulation/snapshot.ts';

/** `label` names the formula in the message of a mistake. */
export function sectionFormulaOf(text: string, { forces }: Scene, label: string): Observables {
  try {
    return observablesOf([text], forces);
  } catch (error) {
    throw new InputError(`${label}: ${messageOf(error)}`);
  }
}

/** Reads the particles after every step, and interpolates in f64. It serves the CPU, and any scene with links. */
function readingRecorder(
  simulation: Simulation,
  formula: Observables,
  listener: CrossingListener,
): SectionRecorder {
  const { scene } = simulation;
  const [observe, forces] = [observerOf(formula, scene.forces), new ForceField(scene)];
  const valueOf = (state: ObservedState): number => observe(state)[0]!;
  const usesEnergy = usesAny(formula.expressions[0]!, ['energy']);
  const stateOf = (snapshot: Snapshot, row: number, now: number, withEnergy: boolean): ObservedState => {
    const [position, velocity] = [
      new Vec3().load(snapshot.position, row),
      new Vec3().load(snapshot.velocity, row),
    ];
    const time = (forces.time = snapshot.stopped[row] ? snapshot.fateTime[row]! : now);
    const energy =
      snapshot.energy?.[row] ?? (withEnergy ? wholeEnergy(forces.sample(position), velocity) : NaN);
    return { position, velocity, time, energy };
  };
  const read = async (): Promise<{ snapshot: Snapshot; time: number; values: number[] }> => {
    const [snapshot, { time }] = [await simulation.read(), simulation];
    return {
      snapshot,
      time,
      values: Array.from(snapshot.fate, (_, row) => valueOf(stateOf(snapshot, row, time, usesEnergy))),
    };
  };
  return {
    async step(steps): Promise<void> {
      let before = await read();
      for (let left = steps; left > 0; left--) {
        if (!before.snapshot.stopped.includes(0) && !before.snapshot.absent) return simulation.step(left);
        await simulation.step(1);
        const [after, rows] = [await read(), [] as number[]];
        for (const [id, value] of after.values.entries()) {
          if (!(before.values[id]! < 0 && value >= 0) || before.snapshot.life[id] !== after.snapshot.life[id])
            continue;
          const [start, end] = [before, after].map(({ snapshot, time }) => stateOf(snapshot, id, time, true));
          const { time, position, velocity, energy } = bisect(start!, end!, (state) => !(valueOf(state) < 0));
          rows.push(id, time, position.x, position.y, position.z, velocity.x, velocity.y, velocity.z, energy);
        }
        if (rows.length > 0) listener(Float64Array.from(rows));
        before = after;
      }
    },
    dispose() {},
  };
}

/** Until it is disposed of, the simulation's scene must not change, and only the recorder may step it. */
export async function recordSection(
  backend: Backend,
  simulation: Simulation,
  formula: Observables,
  listener: CrossingListener,
): Promise<SectionRecorder> {
  const runner = await backend.ensembleRunner();
  return runner.sectionRecorder &&
    simulation.count > 0 &&
    !simulation.scene.bodies.some((body) => isCoupled(body, simulation.scene))
    ? runner.sectionRecorder(simulation, formula, listener)
    : readingRecorder(simulation, formula, listener);
}

/** What `runSteps` needs, to step a simulation through a recorder. */
export function steppedBy(
  recorder: SectionRecorder,
  simulation: Simulation,
): Pick<Simulation, 'scene' | 'efficientSteps' | 'step' | 'countFates'> {
  const { scene, efficientSteps } = simulation;
  return {
    scene,
    efficientSteps,
    step: (steps) => recorder.step(steps),
    countFates: () => simulation.countFates(),
  };
}
