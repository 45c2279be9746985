import type { ForceContext } from '../../scene/forces/definition.ts';
import { activeForces, forceContextOf, type ActiveForce } from '../../scene/forces/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { ForceSample, type Force, type VelocityPredictor } from '../common/force.ts';
import type { Heading, StepLimit } from '../common/step-limit.ts';
import { Vec3 } from '../common/vector.ts';

type CreateForce = (parameters: never, context: ForceContext) => Force;

const modules = import.meta.glob<{ create?: CreateForce }>('./*.ts', { eager: true });
const registered = new Map<string, CreateForce>();

/** Supplies the twin of a force from `registerForce`, and returns the function that removes it again. */
export function registerCpuForce(name: string, create: CreateForce): () => void {
  registered.set(name, create);
  return () => registered.delete(name);
}

function createForce({ name, parameters }: ActiveForce, context: ForceContext): Force {
  const create = modules[`./${name}.ts`]?.create ?? registered.get(name);
  if (!create) throw new Error(`The force ${name} has no implementation on the CPU.`);
  return create(parameters as never, context);
}

/** The sum of a scene's forces. */
export class ForceField {
  /** The time at which the forces are sampled, in s. The step sets it. */
  time = 0;
  private readonly forces: Force[];
  private readonly velocityDependent: Force[];
  /** What each velocity-dependent force has added to the current sample. */
  private readonly contributions: { acceleration: Vec3; dragRate: number }[];

  constructor({ forces, dt }: Pick<Scene, 'forces' | 'dt'>) {
    const context = forceContextOf(forces, dt);
    this.forces = activeForces(forces).map((force) => createForce(force, context));
    this.velocityDependent = this.forces.filter((force) => 'respond' in force);
    this.contributions = this.velocityDependent.map(() => ({ acceleration: new Vec3(), dragRate: 0 }));
  }

  /** Sums the forces that depend on position and time alone, into `sample`. */
  sample(position: Vec3, sample = new ForceSample()): ForceSample {
    sample.resetTo(position);
    for (const force of this.forces) force.addTo?.(sample, this.time);
    return sample;
  }

  /** Adds the velocity-dependent forces to a sample of the others. */
  addResponses(sample: ForceSample, velocity: VelocityPredictor, mass: number): ForceSample {
    const { velocityDependent, contributions, time } = this;
    const { length } = velocityDependent;
    // Each force changes the velocity that the others see. Evaluating all but the last again keeps them second order.
    for (let visit = 0; visit < 2 * length - 1; visit++) {
      const own = contributions[visit % length]!;
      if (visit >= length) {
        sample.acceleration.add(own.acceleration, -1);
        sample.dragRate -= own.dragRate;
      }
      own.acceleration.copy(sample.acceleration);
      own.dragRate = sample.dragRate;
      velocityDependent[visit % length]!.respond!(sample, velocity, mass, time);
      own.acceleration.scale(-1).add(sample.acceleration);
      own.dragRate = sample.dragRate - own.dragRate;
    }
    return sample;
  }

  stepLimit(limit: StepLimit, sample: ForceSample, heading: Heading): void {
    for (const force of this.forces) force.stepLimit?.(limit, sample, heading);
  }

  switches(position: Vec3, time: number, near: Vec3): number[] {
    const values: number[] = [];
    for (const force of this.forces) if (force.switches) values.push(...force.switches(position, time, near));
    return values;
  }

  distanceToDiscontinuity(position: Vec3): number {
    const sample = this.sample(position);
    return Math.min(...this.forces.map((force) => force.distanceToDiscontinuity?.(sample) ?? Infinity));
  }
}
