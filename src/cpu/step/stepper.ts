import { isRestrained, pinsOf } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Clock } from '../../simulation/clock.ts';
import { FLYING, INVALID } from '../../simulation/fates.ts';
import { initialStateOf } from '../bodies/index.ts';
import { ForceField, type ForceSample } from '../common/field.ts';
import type { FateEvent, Particle } from '../common/particle.ts';
import { ParticleProperties } from '../common/properties.ts';
import { Vec3 } from '../common/vector.ts';
import { displacementFrom, velocityFrom } from '../common/verlet.ts';
import { ColliderSet, type Contact } from '../contact/colliders.ts';
import { energy } from './escape.ts';
import { EventDetector, leftFiniteRange } from './events.ts';
import { Roll } from './roll.ts';

/** Launches a scene's particles, and moves the free ones. */
export class Stepper {
  readonly scene: Scene;
  readonly forces: ForceField;
  readonly solids: ColliderSet;
  readonly lookout: EventDetector;
  private readonly acceleration = new Vec3();

  constructor(scene: Scene, time = 0) {
    this.scene = scene;
    this.forces = new ForceField(scene);
    this.forces.time = time;
    this.solids = new ColliderSet(scene.colliders);
    this.lookout = new EventDetector(scene);
  }

  propertiesOf(particle: Particle): ParticleProperties {
    return new ParticleProperties(this.scene, this.forces, particle);
  }

  /** Puts the particle at the start of its current life. */
  spawn(particle: Particle): void {
    const body = this.scene.bodies[particle.bodyIndex]!;
    const { position, velocity } = initialStateOf(this.scene, this.forces, particle);
    if (isRestrained(body)) particle.anchor = position;
    particle.position.copy(position);
    if (particle.perturbation) particle.position.add(particle.perturbation);
    particle.inContact = false;
    if (body.rolls) particle.roll = new Roll();
    particle.held = pinsOf(body).has(particle.index);
    if (particle.life === 0) particle.maxDistance = particle.position.length();
    if (!particle.held) this.setVelocity(particle, velocity);
    else if (!particle.linked) particle.stop = { step: 0, velocity: new Vec3() };
  }

  setVelocity(particle: Particle, velocity: Vec3): void {
    const { position, displacement, constrained } = particle;
    const { dt } = this.scene;
    if (constrained) displacement.copy(velocity).scale(dt);
    else
      displacementFrom(
        velocity,
        this.propertiesOf(particle).fieldAtVelocity(position, velocity, this.lookout.to),
        dt,
        displacement,
      );
  }

  velocityOf(particle: Particle): Vec3 {
    const { position, displacement, stop } = particle;
    const velocity = new Vec3();
    if (stop) return velocity.copy(stop.velocity);
    const matter = this.propertiesOf(particle);
    if (matter.restraints.holdBack === 1 && !particle.solved) return velocity;
    if (particle.constrained) return velocity.add(displacement, 1 / this.scene.dt);
    return velocityFrom(
      displacement,
      matter.fieldAfterStep(position, displacement, this.lookout.to),
      this.scene.dt,
      velocity,
    );
  }

  /** To the nearest place where the field changes abruptly or a fate is decided, in m. */
  distanceToDiscontinuity(position: Vec3, radius: number): number {
    const toEscape = Math.abs(position.length() - (this.scene.fates?.escapeRadius ?? Infinity));
    return Math.min(
      this.forces.distanceToDiscontinuity(position),
      toEscape,
      this.solids.distanceToSurface(position, radius),
    );
  }

  /** The step from the point at which `field` was sampled. The result is valid until the next call. */
  stepFrom(matter: ParticleProperties, field: ForceSample, displacement: Vec3): Contact {
    const { dt } = this.scene;
    const unhindered = matter.advance(this.lookout.unhindered.copy(displacement), field);
    const acceleration = this.acceleration.copy(field.acceleration).add(unhindered, -field.dragRate / dt);
    return this.solids.resolve(field.position, unhindered, matter.radius, acceleration, dt);
  }

  isUnbound(particle: Particle): boolean {
    const { canEscape, to } = this.lookout;
    if (!canEscape || (particle.held && !particle.linked)) return false;
    const velocity = this.velocityOf(particle);
    return energy(this.forces.sample(particle.position, to), velocity) > 0;
  }

  /** Whether it has the energy to leave the strip and the attractors, or a Sun's tide outweighs their pull. */
  isDetached(particle: Particle): boolean {
    const speed = this.velocityOf(particle).length();
    const {
      potential,
      tidalAcceleration: outerPush,
      attraction,
    } = this.forces.sample(particle.position, this.lookout.to);
    return (
      (this.lookout.canEscape && speed ** 2 / 2 + potential > 0) || outerPush.length() > attraction.length()
    );
  }

  /** Takes `steps` steps from the clock's present, which the caller then moves on. */
  advance(particle: Particle, clock: Clock, steps: number): void {
    if (particle.stop || particle.linked) return;
    const { lookout } = this;
    const { position, displacement } = particle;
    const respawns = this.scene.fates?.after === 'respawn';
    const matter = this.propertiesOf(particle);
    this.forces.time = clock.time;
    matter.fieldAfterStep(position, displacement, lookout.to);

    for (let step = clock.steps; step < clock.steps + steps && !particle.stop; step++) {
      const spare = lookout.from;
      lookout.from = lookout.to;
      const contact = this.stepFrom(matter, lookout.from, displacement);
      particle.follow(contact);
      particle.roll?.advance(
        contact.touched ? contact.normal : lookout.from.contactNormal(),
        contact.shift,
        matter.radius,
        clock.dt,
      );
      this.forces.time = clock.timeAt(step + 1);
      lookout.to = matter.fieldAfterStep(position, displacement, spare);

      const awaitsFate = respawns || particle.fate === FLYING;
      const event = leftFiniteRange(position) ?? (awaitsFate ? lookout.findFate(matter, contact) : undefined);
      if (event) {
        this.settle(particle, event, clock, step);
        matter.become(particle).fieldAfterStep(position, displacement, lookout.to);
      } else if (particle.fate === FLYING) {
        particle.extendRecords(lookout.from.azimuth, position, lookout.to.azimuth);
      }
    }
  }

  private settle(particle: Particle, event: FateEvent, clock: Clock, step: number): void {
    if (particle.life === 0) particle.recordFate(event, this.lookout.from.azimuth, clock, step);
    const after = this.scene.fates?.after;
    if (after === 'respawn') {
      particle.life++;
      this.spawn(particle);
    } else if (after === 'stop' || event.fate === INVALID) {
      particle.position.copy(event.position);
      particle.displacement.set(0, 0, 0);
      particle.stop = { step: step + 1, velocity: event.velocity };
    }
  }
}
