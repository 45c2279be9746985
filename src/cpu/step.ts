import { isGenerated } from '../scene/bodies/index.ts';
import { allowsEscape } from '../scene/forces/index.ts';
import type { Scene } from '../scene/schema.ts';
import type { Clock } from '../simulation/clock.ts';
import { ESCAPED, FINITE_RANGE, FLYING, INVALID, LANDED } from '../simulation/simulation.ts';
import { startOf } from './bodies/index.ts';
import { Solids, type Contact } from './contact.ts';
import { energy, escapeOnset, hasEscaped, landing } from './fates.ts';
import { Field, ForceSum } from './field.ts';
import { Matter } from './matter.ts';
import type { Particle } from './particle.ts';
import { azimuthOf, Vec3 } from './vector.ts';
import { displacementFrom, velocityFrom } from './verlet.ts';

interface FateEvent {
  fate: number;
  /** Of the step, 0 to 1 */
  fraction: number;
  position: Vec3;
  velocity: Vec3;
}

function extendRecords(particle: Particle, from: Field, position: Vec3, azimuth: number): void {
  const turn = azimuth - from.azimuth;
  particle.sweptAzimuth += turn - 2 * Math.PI * Math.round(turn / (2 * Math.PI));
  particle.maxDistance = Math.max(particle.maxDistance, position.length());
}

/** Moves free particles through one scene. */
export class Stepper {
  readonly forces: ForceSum;
  private readonly scene: Scene;
  private readonly canEscape: boolean;
  private readonly solids: Solids;
  private readonly acceleration = new Vec3();
  private readonly unhindered = new Vec3();
  private readonly pins: Set<number>[];
  private from = new Field();
  private to = new Field();
  private readonly velocity = new Vec3();

  constructor(scene: Scene) {
    this.scene = scene;
    this.forces = new ForceSum(scene.forces);
    this.canEscape = allowsEscape(scene.forces);
    this.solids = new Solids(scene.colliders);
    this.pins = scene.bodies.map((body) => new Set(isGenerated(body) ? [] : body.pinned));
  }

  matterOf(particle: Particle): Matter {
    return new Matter(this.scene, this.forces, particle);
  }

  /** Puts the particle at the start of its current life. */
  launch(particle: Particle): void {
    const { position, velocity } = startOf(this.scene, this.forces, particle);
    if (particle.nudge) position.add(particle.nudge);
    particle.position.copy(position);
    particle.inContact = false;
    if (particle.life === 0) particle.maxDistance = position.length();
    if (this.pins[particle.bodyIndex]!.has(particle.index)) particle.stop = { step: 0, velocity: new Vec3() };
    else this.setVelocity(particle, velocity);
  }

  setVelocity(particle: Particle, velocity: Vec3): void {
    const field = this.matterOf(particle).fieldAtVelocity(particle.position, velocity, this.to);
    displacementFrom(velocity, field, this.scene.dt, particle.displacement);
  }

  velocityOf(particle: Particle): Vec3 {
    const { position, displacement, stop } = particle;
    const velocity = new Vec3();
    if (stop) return velocity.copy(stop.velocity);
    const matter = this.matterOf(particle);
    if (matter.restraints.holdBack === 1) return velocity;
    if (particle.inContact) return velocity.add(displacement, 1 / this.scene.dt);
    return velocityFrom(
      displacement,
      matter.fieldAfterStep(position, displacement, this.to),
      this.scene.dt,
      velocity,
    );
  }

  /** To the nearest place where the field changes abruptly or a fate is decided, in m. */
  distanceToJump(position: Vec3, radius: number): number {
    const toEscape = Math.abs(position.length() - (this.scene.fates?.escapeRadius ?? Infinity));
    return Math.min(
      this.forces.distanceToJump(position),
      toEscape,
      this.solids.distanceToSurface(position, radius),
    );
  }

  /** The step from the point at which `field` was sampled. The result is valid until the next call. */
  stepFrom(matter: Matter, field: Field, displacement: Vec3): Contact {
    const { dt } = this.scene;
    const unhindered = matter.advance(this.unhindered.copy(displacement), field);
    const acceleration = this.acceleration.copy(field.push).add(unhindered, -field.dragRate / dt);
    return this.solids.contactOf(field.position, unhindered, matter.radius, acceleration, dt);
  }

  isUnbound(particle: Particle): boolean {
    const velocity = this.velocityOf(particle);
    return this.canEscape && energy(this.forces.sample(particle.position, this.to), velocity) > 0;
  }

  /** Takes `steps` steps from the clock's present, which the caller then moves on. */
  advance(particle: Particle, clock: Clock, steps: number): void {
    if (particle.stop) return;
    const { position, displacement } = particle;
    const respawns = this.scene.fates?.after === 'respawn';
    let matter = this.matterOf(particle);
    matter.fieldAfterStep(position, displacement, this.to);

    for (let step = clock.steps; step < clock.steps + steps && !particle.stop; step++) {
      const spare = this.from;
      this.from = this.to;
      const contact = this.stepFrom(matter, this.from, displacement);
      if (particle.inContact) contact.impact = Infinity;
      particle.inContact = contact.touched;
      position.add(contact.shift);
      displacement.copy(contact.displacement);
      this.to = matter.fieldAfterStep(position, displacement, spare);

      const event = this.findEvent(matter, contact, respawns || particle.fate === FLYING);
      if (event) {
        this.settle(particle, event, clock, step);
        matter = this.matterOf(particle);
        matter.fieldAfterStep(position, displacement, this.to);
      } else if (particle.fate === FLYING) {
        extendRecords(particle, this.from, position, this.to.azimuth);
      }
    }
  }

  private findEvent(
    matter: Matter,
    { shift, displacement, impact }: Contact,
    awaitsFate: boolean,
  ): FateEvent | undefined {
    const { from, to } = this;
    const { fates, forces, dt } = this.scene;
    if (!(to.position.length() < FINITE_RANGE)) {
      return {
        fate: INVALID,
        fraction: 1,
        position: new Vec3(NaN, NaN, NaN),
        velocity: new Vec3(NaN, NaN, NaN),
      };
    }
    if (!fates || !awaitsFate) return undefined;

    const landed = forces.mobius && landing(forces.mobius, from, to);
    if (impact <= (landed ?? 1)) return this.eventAt(LANDED, impact, matter, this.unhindered);
    if (landed !== undefined) return this.eventAt(LANDED, landed, matter, shift);

    const velocity = velocityFrom(displacement, to, dt, this.velocity);
    if (!this.canEscape || !hasEscaped(fates.escapeRadius, to, velocity)) return undefined;
    const velocityBefore = this.velocityWithinStep(0, matter, shift);
    return this.eventAt(
      ESCAPED,
      escapeOnset(fates.escapeRadius, from, velocityBefore, to, velocity),
      matter,
      shift,
    );
  }

  /** d/dt is the velocity at mid-step. The earlier end gives the acceleration, so the ground plays no part. */
  private velocityWithinStep(fraction: number, matter: Matter, displacement: Vec3): Vec3 {
    const { dt } = this.scene;
    const midStep = new Vec3().add(displacement, 1 / dt);
    const { push, dragRate } = matter.fieldAtVelocity(this.from.position, midStep);
    const acceleration = push.add(midStep, -dragRate);
    return midStep.add(acceleration, (fraction - 0.5) * dt);
  }

  private eventAt(fate: number, fraction: number, matter: Matter, displacement: Vec3): FateEvent {
    const position = new Vec3().copy(this.from.position).add(displacement, fraction);
    return { fate, fraction, position, velocity: this.velocityWithinStep(fraction, matter, displacement) };
  }

  private settle(particle: Particle, event: FateEvent, clock: Clock, step: number): void {
    const { fate, fraction, position, velocity } = event;
    if (particle.life === 0) {
      particle.fate = fate;
      particle.fateTime = clock.timeAt(step + fraction);
      if (fate !== INVALID) extendRecords(particle, this.from, position, azimuthOf(position));
    }
    const after = this.scene.fates?.after;
    if (after === 'respawn') {
      particle.life++;
      this.launch(particle);
    } else if (after === 'stop' || fate === INVALID) {
      particle.position.copy(position);
      particle.displacement.set(0, 0, 0);
      particle.stop = { step: step + 1, velocity };
    }
  }
}
