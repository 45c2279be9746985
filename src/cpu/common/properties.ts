import { massOf, radiusOf, type Body } from '../../scene/bodies/index.ts';
import type { Restraints } from '../../scene/bodies/material.ts';
import type { Scene } from '../../scene/schema.ts';
import { ForceSample, type ForceField, type VelocityPredictor } from './field.ts';
import type { Particle } from './particle.ts';
import { Vec3 } from './vector.ts';
import { advanceDisplacement } from './verlet.ts';

/** The forces on one particle in one life: the field, and what depends on its mass, tether and velocity. */
export class ParticleProperties {
  readonly restraints: Restraints;
  /** Set if the particle is tethered. */
  anchor: Vec3 | undefined;
  mass = NaN;
  readonly radius: number;
  private readonly body: Body;
  private readonly forces: ForceField;
  private readonly dt: number;
  private readonly pace: VelocityPredictor;

  constructor(scene: Scene, forces: ForceField, particle: Particle) {
    this.body = scene.bodies[particle.bodyIndex]!;
    const { stepDamping, holdBack, elasticity } = this.body;
    this.restraints = { stepDamping, holdBack, elasticity };
    this.radius = radiusOf(this.body);
    this.forces = forces;
    this.dt = scene.dt;
    this.pace = { base: new Vec3(), leadTime: scene.dt / 2 };
    this.become(particle);
  }

  /** Turns to another particle of the same body. */
  become({ anchor, index }: Particle): this {
    this.anchor = this.restraints.elasticity > 0 ? anchor : undefined;
    this.mass = massOf(this.body, index);
    return this;
  }

  fieldAtVelocity(position: Vec3, velocity: Vec3, field = new ForceSample()): ForceSample {
    return this.fieldOn(position, { base: velocity, leadTime: 0 }, field);
  }

  /** At the start of the step that has just been taken. */
  fieldAStepAgo(position: Vec3, velocity: Vec3): ForceSample {
    const { time } = this.forces;
    this.forces.time -= this.dt;
    const field = this.fieldAtVelocity(position, velocity);
    this.forces.time = time;
    return field;
  }

  /** For a particle in flight, whose velocity is known only through its last displacement. */
  fieldAfterStep(position: Vec3, displacement: Vec3, field = new ForceSample()): ForceSample {
    this.pace.base.copy(displacement).scale(1 / this.dt);
    return this.fieldOn(position, this.pace, field);
  }

  /** Turns the last displacement into the next. */
  advance(displacement: Vec3, field: ForceSample): Vec3 {
    const { stepDamping, holdBack } = this.restraints;
    return advanceDisplacement(displacement.scale(1 - stepDamping), field, this.dt).scale(1 - holdBack);
  }

  private fieldOn(position: Vec3, pace: VelocityPredictor, field: ForceSample): ForceSample {
    const { acceleration: push } = this.forces.sample(position, field);
    const rate = this.restraints.elasticity / this.mass;
    if (this.anchor) push.add(position, -rate).add(this.anchor, rate);
    return this.forces.addResponses(field, pace, this.mass);
  }
}
