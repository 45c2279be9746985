import { allowsEscape } from '../../scene/forces/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { ESCAPED, FINITE_RANGE, INVALID, LANDED } from '../../simulation/fates.ts';
import { ForceSample } from '../common/field.ts';
import type { FateEvent } from '../common/particle.ts';
import type { ParticleProperties } from '../common/properties.ts';
import { Vec3 } from '../common/vector.ts';
import { velocityFrom } from '../common/verlet.ts';
import type { Contact } from '../contact/colliders.ts';
import { escapeOnset, hasEscaped, landing } from './escape.ts';

export function leftFiniteRange(position: Vec3): FateEvent | undefined {
  if (position.length() < FINITE_RANGE) return undefined;
  return { fate: INVALID, fraction: 1, position: new Vec3(NaN, NaN, NaN), velocity: new Vec3(NaN, NaN, NaN) };
}

/** Looks for a landing or an escape in the step between the two fields, which the caller samples. */
export class EventDetector {
  from = new ForceSample();
  to = new ForceSample();
  /** Where the step would have gone but for the colliders. */
  readonly unhindered = new Vec3();
  readonly canEscape: boolean;
  private readonly scene: Scene;
  private readonly velocity = new Vec3();

  constructor(scene: Scene) {
    this.scene = scene;
    this.canEscape = allowsEscape(scene.forces);
  }

  findFate(matter: ParticleProperties, { shift, displacement, impact }: Contact): FateEvent | undefined {
    const { from, to } = this;
    const { fates, forces, dt } = this.scene;
    if (!fates) return undefined;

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
  private velocityWithinStep(fraction: number, matter: ParticleProperties, displacement: Vec3): Vec3 {
    const { dt } = this.scene;
    const midStep = new Vec3().add(displacement, 1 / dt);
    const { acceleration: push, dragRate } = matter.fieldAStepAgo(this.from.position, midStep);
    const acceleration = push.add(midStep, -dragRate);
    return midStep.add(acceleration, (fraction - 0.5) * dt);
  }

  private eventAt(fate: number, fraction: number, matter: ParticleProperties, displacement: Vec3): FateEvent {
    const position = new Vec3().copy(this.from.position).add(displacement, fraction);
    return { fate, fraction, position, velocity: this.velocityWithinStep(fraction, matter, displacement) };
  }
}
