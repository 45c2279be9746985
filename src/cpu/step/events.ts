import { eventConditionsOf, eventsOf } from '../../scene/fates.ts';
import { allowsEscape } from '../../scene/forces/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { ESCAPED, FATES, FINITE_RANGE, FLYING, INVALID, LANDED } from '../../simulation/fates.ts';
import type { ForceSample } from '../common/force.ts';
import type { FateEvent } from '../common/particle.ts';
import { Vec3 } from '../common/vector.ts';
import { meanAcceleration, velocityFrom, type StepSize } from '../common/verlet.ts';
import type { Contact, Impact } from '../contact/colliders.ts';
import { observerOf, type ObservedState } from '../formula/evaluate.ts';
import { bisect } from '../formula/path.ts';
import { escapeFraction, isLeaving, wholeEnergy } from './escape.ts';
import type { ParticleProperties } from './properties.ts';

export function divergence(position: Vec3): FateEvent | undefined {
  if (position.length() < FINITE_RANGE) return undefined;
  return { fate: INVALID, fraction: 1, position: new Vec3(NaN, NaN, NaN), velocity: new Vec3(NaN, NaN, NaN) };
}

/** The forces at the two ends of a step. */
export interface StepEnds {
  start: ForceSample;
  end: ForceSample;
}

/** Finds a landing, an escape or one of the scene's events within a step, and interpolates its time, position and velocity. */
export class EventDetector {
  readonly canEscape: boolean;
  private readonly scene: Scene;
  private readonly step: StepSize;
  private readonly velocity = new Vec3();
  private readonly conditions: ((state: ObservedState) => number[]) | undefined;

  constructor(scene: Scene, step: StepSize) {
    this.scene = scene;
    this.step = step;
    this.canEscape = allowsEscape(scene.forces);
    const conditions = eventConditionsOf(scene);
    this.conditions = conditions && observerOf(conditions, scene.forces);
  }

  /** One of the scene's events takes the place of a landing or an escape if its condition holds by then. */
  findFate(ends: StepEnds, properties: ParticleProperties, contact: Contact): FateEvent | undefined {
    const { conditions } = this;
    const other = this.landingOrEscape(ends, properties, contact);
    if (!conditions) return other;
    const { dt } = this.step;
    const startTime = properties.forces.time - dt;
    const eventIn = (state: ObservedState): number => conditions(state).findIndex(Boolean) + 1;
    const { position, velocity, fraction } = other ?? {
      position: ends.end.position,
      velocity: velocityFrom(contact.displacement, ends.end, dt, new Vec3()),
      fraction: 1,
    };
    const energy = wholeEnergy(other ? properties.forcesAStepAgo(position, velocity) : ends.end, velocity);
    const last = { position, velocity, energy, time: startTime + fraction * dt };
    if (eventIn(last) === 0) return other;

    const acceleration = meanAcceleration(contact.shift, ends.start, dt, new Vec3());
    const startVelocity = other
      ? new Vec3().copy(velocity).add(acceleration, -fraction * dt)
      : this.eventAt(FLYING, 0, ends.start, properties, contact.shift).velocity;
    const first = {
      position: ends.start.position,
      velocity: startVelocity,
      energy: wholeEnergy(ends.start, startVelocity),
      time: startTime,
    };
    const found = bisect(first, last, (state) => eventIn(state) > 0);
    const event = eventIn(found);
    return {
      fate: FATES.indexOf(eventsOf(this.scene)[event - 1]!.fate),
      fraction: (found.time - startTime) / dt,
      position: new Vec3().copy(found.position),
      velocity: found.velocity,
      event,
    };
  }

  private landingOrEscape(
    { start, end }: StepEnds,
    properties: ParticleProperties,
    contact: Contact,
  ): FateEvent | undefined {
    const { fates } = this.scene;
    if (!fates) return undefined;
    const { shift, displacement, impact } = contact;

    const landing = start.surface?.landing(end.surface!);
    if (impact && impact.fraction <= (landing ?? 1))
      return this.impactOrEscape(impact, fates.escapeRadius, start, properties);
    if (landing !== undefined) return this.eventAt(LANDED, landing, start, properties, shift);

    if (!this.canEscape || end.position.length() <= fates.escapeRadius) return undefined;
    const velocity = velocityFrom(displacement, end, this.step.dt, this.velocity);
    if (!isLeaving(end, velocity)) return undefined;
    const startVelocity = this.eventAt(FLYING, 0, start, properties, shift).velocity;
    const fraction = escapeFraction(fates.escapeRadius, start, startVelocity, end, velocity);
    return this.eventAt(ESCAPED, fraction, start, properties, shift);
  }

  /** The fate of a particle that hits a collider. It lands there, unless it has escaped on the way. */
  private impactOrEscape(
    { fraction, shift, velocity: velocityStep }: Impact,
    escapeRadius: number,
    start: ForceSample,
    properties: ParticleProperties,
  ): FateEvent {
    const { dt } = this.step;
    const position = new Vec3().copy(start.position).add(shift);
    const velocity = new Vec3().add(velocityStep, 1 / dt);
    const landed = { fate: LANDED, fraction, position, velocity };
    if (!this.canEscape || position.length() <= escapeRadius) return landed;
    const there = properties.forcesAStepAgo(position, velocity);
    if (!isLeaving(there, velocity)) return landed;

    const forces = properties.forcesAStepAgo(start.position, velocity);
    const gained = meanAcceleration(velocityStep, forces, dt, new Vec3()).scale(fraction * dt);
    const startVelocity = new Vec3().copy(velocity).add(gained, -1);
    const part = escapeFraction(escapeRadius, start, startVelocity, there, velocity);
    return {
      fate: ESCAPED,
      fraction: part * fraction,
      position: position.add(shift, part - 1),
      velocity: startVelocity.add(gained, part),
    };
  }

  /**
   * displacement / dt is the velocity at mid-step. It is carried to the event by the acceleration at the step's start, since that
   * at its end may include the surface's reaction.
   */
  private eventAt(
    fate: number,
    fraction: number,
    start: ForceSample,
    properties: ParticleProperties,
    displacement: Vec3,
  ): FateEvent {
    const { dt } = this.step;
    const midStep = new Vec3().add(displacement, 1 / dt);
    const forces = properties.forcesAStepAgo(start.position, midStep);
    const acceleration = meanAcceleration(displacement, forces, dt, new Vec3());
    const position = new Vec3().copy(start.position).add(displacement, fraction);
    return { fate, fraction, position, velocity: midStep.add(acceleration, (fraction - 0.5) * dt) };
  }
}
