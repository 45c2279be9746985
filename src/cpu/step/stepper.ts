import { isRestrained, pinsOf } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { initialStateOf } from '../bodies/index.ts';
import { ForceSample } from '../common/force.ts';
import type { Particle } from '../common/particle.ts';
import { Vec3 } from '../common/vector.ts';
import { displacementFrom, meanAcceleration, velocityFrom, type StepSize } from '../common/verlet.ts';
import { ColliderSet, type Contact } from '../contact/colliders.ts';
import { withoutBlockedPush } from '../contact/obstacle.ts';
import { ForceField } from '../forces/index.ts';
import type { ObservedState } from '../formula/evaluate.ts';
import { energy, wholeEnergy } from './escape.ts';
import { EventDetector, type StepEnds } from './events.ts';
import { ParticleProperties } from './properties.ts';
import { Accumulators } from './records.ts';

/** A scene's forces and colliders, and what they say about one particle at one instant. phases.ts steps with it. */
export class Stepper {
  readonly scene: Scene;
  readonly step: StepSize;
  readonly forces: ForceField;
  readonly colliders: ColliderSet;
  readonly events: EventDetector;
  /** The accumulators of each body. */
  readonly accumulators: Accumulators[];
  /** Storage that every step reuses. */
  readonly ends: StepEnds = { start: new ForceSample(), end: new ForceSample() };
  /** The move that `stepFree` last predicted, before the colliders corrected it. */
  readonly shift = new Vec3();
  private readonly sample = new ForceSample();
  private readonly acceleration = new Vec3();
  private readonly force = new Vec3();
  private readonly next = new Vec3();
  private readonly startVelocity = new Vec3();

  constructor(scene: Scene, time = 0) {
    this.scene = scene;
    this.step = { dt: scene.dt };
    this.forces = new ForceField(scene);
    this.forces.time = time;
    const { forces, step } = this;
    this.colliders = new ColliderSet(scene, {
      get time() {
        return forces.time;
      },
      get dt() {
        return step.dt;
      },
    });
    this.events = new EventDetector(scene, this.step);
    this.accumulators = scene.bodies.map((body) => new Accumulators(body, scene));
  }

  propertiesOf(particle: Particle): ParticleProperties {
    return new ParticleProperties(this.scene, this.forces, this.step, particle);
  }

  /** Puts the particle at the start of its current life, and returns the velocity that the body gives it. */
  spawn(particle: Particle): Vec3 {
    const body = this.scene.bodies[particle.bodyIndex]!;
    const { position, velocity } = initialStateOf(this.scene, this.forces, particle);
    if (isRestrained(body)) particle.anchor = position;
    particle.position.copy(position);
    if (particle.perturbation) particle.position.add(particle.perturbation);
    particle.inContact = false;
    particle.accumulated = undefined;
    particle.held = pinsOf(body).has(particle.index);
    particle.accumulated = this.accumulators[particle.bodyIndex]!.restart(() => {
      const moving = particle.held ? new Vec3() : velocity;
      return wholeEnergy(this.propertiesOf(particle).forcesAtVelocity(particle.position, moving), moving);
    });
    if (particle.life === 0) particle.maxDistance = particle.position.length();
    if (!particle.held) this.setVelocity(particle, velocity);
    else if (!particle.linked) particle.stop = { step: 0, velocity: new Vec3() };
    return velocity;
  }

  setVelocity(particle: Particle, velocity: Vec3): void {
    const { position, displacement, constrained } = particle;
    const { dt } = this.step;
    if (constrained) displacement.copy(velocity).scale(dt);
    else
      displacementFrom(
        velocity,
        this.propertiesOf(particle).forcesAtVelocity(position, velocity, this.sample),
        dt,
        displacement,
      );
  }

  velocityOf(particle: Particle): Vec3 {
    const { position, displacement, stop } = particle;
    const velocity = new Vec3();
    if (stop) return velocity.copy(stop.velocity);
    const properties = this.propertiesOf(particle);
    if (properties.restraints.holdBack === 1 && !particle.solved) return velocity;
    if (particle.hasCentralVelocity) velocity.add(particle.kick!, 1 / (2 * this.step.dt));
    if (particle.constrained) return velocity.add(displacement, 1 / this.step.dt);
    return velocityFrom(
      displacement,
      properties.forcesFromDisplacement(position, displacement, this.sample),
      this.step.dt,
      velocity,
    );
  }

  /** A particle that a fate has stopped keeps the state of that instant. */
  observe(particle: Particle): ObservedState {
    const [{ position, stop, held }, velocity, now] = [particle, this.velocityOf(particle), this.forces.time];
    const time = (this.forces.time = stop && !held ? particle.fateTime : now);
    const forces = this.propertiesOf(particle).forcesAtVelocity(position, velocity, this.sample);
    this.forces.time = now;
    return { position, velocity, energy: wholeEnergy(forces, velocity), time };
  }

  /** The distance to the nearest place where the field changes abruptly or a fate is decided, in m. */
  distanceToDiscontinuity(position: Vec3, radius: number): number {
    const toEscape = Math.abs(position.length() - (this.scene.fates?.escapeRadius ?? Infinity));
    return Math.min(
      this.forces.distanceToDiscontinuity(position),
      toEscape,
      this.colliders.distanceToSurface(position, radius),
    );
  }

  /**
   * A free particle's step from the sampled point, where it has this displacement. It changes neither, and the result
   * is valid until the next step.
   */
  stepFree(
    properties: ParticleProperties,
    start: ForceSample,
    displacement: Vec3,
    inContact: boolean,
  ): Contact {
    const { shift, next } = this;
    next.copy(displacement);
    // On a collider Verlet's step stays, since sustained contact needs a displacement that equals the move.
    const inFluid = start.linearDragRate + start.quadraticDrag > 0 && !inContact;
    if (inFluid) properties.predictInFluid(next, start, shift);
    else shift.copy(properties.predict(next, start));
    const contact = this.collide(start, shift, displacement, properties.radius, false);
    if (!inFluid) return contact;
    // The step through a fluid leaves a displacement that is shorter than the move, and contact keeps that ratio.
    // It says nothing of a velocity that a collider hands on.
    if (!contact.normal) contact.displacement.copy(next);
    else if (!contact.surfaceShift?.length())
      contact.displacement.scale(Math.min(Math.max(next.dot(shift) / shift.dot(shift) || 0, 0), 1));
    return contact;
  }

  /** Works out the `kick` of a particle whose displacement the direct solver has corrected. */
  settleKick(particle: Particle, { acceleration }: ForceSample): void {
    const { displacement, lastDisplacement, kick, held } = particle;
    if (!held)
      withoutBlockedPush(particle, this.next.copy(lastDisplacement!).add(acceleration, this.step.dt ** 2));
    kick!.copy(displacement).add(lastDisplacement!, -1);
  }

  /**
   * Corrects a linked particle's solved displacement for the colliders. The direct solver's links act as forces. The
   * iterative one's corrections count as part of the last displacement.
   */
  collideLinked(start: ForceSample, particle: Particle, radius: number): Contact {
    const { displacement, kick, nextStepTooLong } = particle;
    if (kick && this.scene.colliders.length > 0) {
      // A step that is too long counts as one from rest, so that it ends on a collider without a bounce that could gain energy.
      const startVelocity = this.startVelocity.set(0, 0, 0);
      const lastDisplacement = nextStepTooLong ? startVelocity : particle.lastDisplacement!;
      const force = this.force.copy(displacement).add(lastDisplacement, -1);
      return this.colliders.resolve(
        {
          start: start.position,
          shift: displacement,
          acceleration: force,
          force,
          lastDisplacement,
          startVelocity,
        },
        radius,
      );
    }
    const last = this.next.copy(displacement).add(start.acceleration, -(this.step.dt ** 2));
    return this.collide(start, displacement, last, radius, true);
  }

  private collide(
    start: ForceSample,
    shift: Vec3,
    lastDisplacement: Vec3,
    radius: number,
    linked: boolean,
  ): Contact {
    const { dt } = this.step;
    if (this.scene.colliders.length === 0) return this.colliders.withoutContact(shift);
    const acceleration = meanAcceleration(shift, start, dt, this.acceleration).scale(dt * dt);
    const force = this.force.copy(start.acceleration).scale(dt * dt);
    const startVelocity = velocityFrom(lastDisplacement, start, dt, this.startVelocity).scale(
      linked ? 0 : dt,
    );
    return this.colliders.resolve(
      { start: start.position, shift, acceleration, force, lastDisplacement, startVelocity },
      radius,
    );
  }

  /** Whether the particle has the energy to escape. */
  isUnbound(particle: Particle): boolean {
    if (!this.events.canEscape || (particle.held && !particle.linked)) return false;
    const velocity = this.velocityOf(particle);
    return energy(this.forces.sample(particle.position, this.sample), velocity) > 0;
  }

  /** Whether the particle has the energy to leave the frame's own masses, or an external tide outweighs their pull. */
  isDetached(particle: Particle): boolean {
    const speed = this.velocityOf(particle).length();
    const { potential, tidalAcceleration, attraction } = this.forces.sample(particle.position, this.sample);
    return (
      (this.events.canEscape && speed ** 2 / 2 + potential > 0) ||
      tidalAcceleration.length() > attraction.length()
    );
  }
}
