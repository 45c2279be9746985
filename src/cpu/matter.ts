import { massOf, radiusOf } from '../scene/bodies/index.ts';
import type { Restraints } from '../scene/bodies/material.ts';
import type { Scene } from '../scene/schema.ts';
import { startOf } from './bodies/index.ts';
import { Field, type ForceSum, type Pace } from './field.ts';
import type { LifeKey } from './random.ts';
import { Vec3 } from './vector.ts';
import { advanceDisplacement } from './verlet.ts';

/** The forces on one particle in one life: the field, and what depends on its mass, tether and velocity. */
export class Matter {
  readonly restraints: Restraints;
  /** The life's start, if the particle is tethered. */
  readonly anchor: Vec3 | undefined;
  readonly radius: number;
  private readonly mass: number;
  private readonly forces: ForceSum;
  private readonly dt: number;
  private readonly pace: Pace;

  constructor(scene: Scene, forces: ForceSum, key: LifeKey) {
    const body = scene.bodies[key.bodyIndex]!;
    const { stepDamping, holdBack, elasticity } = body;
    this.restraints = { stepDamping, holdBack, elasticity };
    this.anchor = elasticity > 0 ? startOf(scene, forces, key).position : undefined;
    this.radius = radiusOf(body);
    this.mass = massOf(body, key.index);
    this.forces = forces;
    this.dt = scene.dt;
    this.pace = { drift: new Vec3(), lead: scene.dt / 2 };
  }

  fieldAtVelocity(position: Vec3, velocity: Vec3, field = new Field()): Field {
    return this.fieldOn(position, { drift: velocity, lead: 0 }, field);
  }

  /** For a particle in flight, whose velocity is known only through its last displacement. */
  fieldAfterStep(position: Vec3, displacement: Vec3, field = new Field()): Field {
    this.pace.drift.copy(displacement).scale(1 / this.dt);
    return this.fieldOn(position, this.pace, field);
  }

  /** Turns the last displacement into the next. */
  advance(displacement: Vec3, field: Field): Vec3 {
    const { stepDamping, holdBack } = this.restraints;
    return advanceDisplacement(displacement.scale(1 - stepDamping), field, this.dt).scale(1 - holdBack);
  }

  private fieldOn(position: Vec3, pace: Pace, field: Field): Field {
    const { push } = this.forces.sample(position, field);
    const rate = this.restraints.elasticity / this.mass;
    if (this.anchor) push.add(position, -rate).add(this.anchor, rate);
    return this.forces.addResponses(field, pace, this.mass);
  }
}
