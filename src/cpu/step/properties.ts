import { massOf, radiusOf, type Body } from '../../scene/bodies/index.ts';
import type { Restraints } from '../../scene/bodies/material.ts';
import type { Scene } from '../../scene/schema.ts';
import { stepThroughFluid } from '../common/fluid-drag.ts';
import { ForceSample, type VelocityPredictor } from '../common/force.ts';
import type { Particle } from '../common/particle.ts';
import { Vec3 } from '../common/vector.ts';
import { advanceDisplacement, type StepSize } from '../common/verlet.ts';
import type { ForceField } from '../forces/index.ts';

/** One particle's mass, radius, tether and per-step damping, and the forces that act on it given those. */
export class ParticleProperties {
  readonly restraints: Restraints;
  /** Where the tether is tied, if the particle has one. */
  anchor: Vec3 | undefined;
  mass = NaN;
  readonly radius: number;
  readonly forces: ForceField;
  private contactAcceleration: readonly number[] | undefined;
  private readonly body: Body;
  private readonly step: StepSize;
  private readonly predictor: VelocityPredictor;

  constructor(scene: Scene, forces: ForceField, step: StepSize, particle: Particle) {
    this.body = scene.bodies[particle.bodyIndex]!;
    const { stepDamping, holdBack, elasticity } = this.body;
    this.restraints = { stepDamping, holdBack, elasticity };
    this.radius = radiusOf(this.body);
    this.forces = forces;
    this.step = step;
    this.predictor = { base: new Vec3(), leadTime: NaN };
    this.select(particle);
  }

  /** Switches to another particle of the same body, so that stepping an island allocates nothing. */
  select({ anchor, index, accumulated }: Particle): this {
    this.contactAcceleration = accumulated?.contactAcceleration;
    this.anchor = this.restraints.elasticity > 0 ? anchor : undefined;
    this.mass = massOf(this.body, index);
    return this;
  }

  forcesAtVelocity(position: Vec3, velocity: Vec3, sample = new ForceSample()): ForceSample {
    return this.forcesOn(position, { base: velocity, leadTime: 0 }, sample);
  }

  /** The forces at the time when the step that has just been taken began. */
  forcesAStepAgo(position: Vec3, velocity: Vec3): ForceSample {
    const { time } = this.forces;
    this.forces.time -= this.step.dt;
    const sample = this.forcesAtVelocity(position, velocity);
    this.forces.time = time;
    return sample;
  }

  /** The forces on a moving particle, whose velocity is known only through its last displacement. */
  forcesFromDisplacement(position: Vec3, displacement: Vec3, sample = new ForceSample()): ForceSample {
    this.predictor.base.copy(displacement).scale(1 / this.step.dt);
    this.predictor.leadTime = this.step.dt / 2;
    return this.forcesOn(position, this.predictor, sample);
  }

  /** Turns the last displacement into the next, as it would be without links and colliders. */
  predict(displacement: Vec3, sample: ForceSample): Vec3 {
    const { stepDamping, holdBack } = this.restraints;
    return advanceDisplacement(displacement.scale(1 - stepDamping), sample, this.step.dt).scale(1 - holdBack);
  }

  /** The same for a free particle that flies through a fluid, whose move, written to `shift`, differs from its displacement. */
  predictInFluid(displacement: Vec3, sample: ForceSample, shift: Vec3): void {
    const { stepDamping, holdBack } = this.restraints;
    stepThroughFluid(displacement.scale(1 - stepDamping), sample, this.step.dt, shift);
    displacement.scale(1 - holdBack);
    shift.scale(1 - holdBack);
  }

  private forcesOn(position: Vec3, velocity: VelocityPredictor, sample: ForceSample): ForceSample {
    const { acceleration } = this.forces.sample(position, sample);
    if (this.contactAcceleration) acceleration.add(new Vec3().load(this.contactAcceleration, 0));
    const rate = this.restraints.elasticity / this.mass;
    if (this.anchor) {
      acceleration.add(position, -rate).add(this.anchor, rate);
      sample.localPotential += (rate * position.distanceTo(this.anchor) ** 2) / 2;
    }
    return this.forces.addResponses(sample, velocity, this.mass);
  }
}
