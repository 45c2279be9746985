import type { ForceContext } from '../../scene/forces/definition.ts';
import { activeForces, forceContextOf } from '../../scene/forces/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { StripCoordinates } from '../forces/strip.ts';
import { azimuthOf, Vec3 } from './vector.ts';

/** The sum of the forces at one point. The acceleration is `push` − `dragRate` × velocity. */
export class ForceSample {
  readonly position = new Vec3();
  azimuth = 0;
  /** f, in m/s² */
  readonly acceleration = new Vec3();
  /** c, in 1/s */
  dragRate = 0;
  /** In m²/s² */
  potential = 0;
  /** The long-range attraction alone, in m/s²: what a cloud's circular speed is measured against. */
  readonly attraction = new Vec3();
  /** Of what the strip itself falls around: its part of the push, its potential, and the strip's velocity about it. */
  readonly tidalAcceleration = new Vec3();
  externalPotential = 0;
  readonly frameVelocity = new Vec3();
  /** Filled in by the Möbius force. */
  readonly strip = new StripCoordinates();

  /** The normal of the strip, if the point touches it. */
  contactNormal(): Vec3 | undefined {
    const { touching, normal, height } = this.strip;
    return touching && height !== 0 ? new Vec3().add(normal, Math.sign(height)) : undefined;
  }
}

/** How a force learns a particle's velocity: it is `drift` + `lead` × acceleration. */
export interface VelocityPredictor {
  /** m/s */
  base: Vec3;
  /** s */
  leadTime: number;
}

export interface Force {
  addTo?(field: ForceSample, time: number): void;
  /** In place of `addTo`, for a force that depends on the particle. `field` already holds the others. */
  respond?(field: ForceSample, pace: VelocityPredictor, mass: number, time: number): void;
  /** From a sampled point to the nearest place where this force changes abruptly, in m. */
  distanceToDiscontinuity?(field: ForceSample): number;
}

const TWINS = import.meta.glob<(parameters: unknown, setting: ForceContext) => Force>(
  ['../forces/*.ts', '!../forces/strip.ts'],
  {
    eager: true,
    import: 'create',
  },
);

export class ForceField {
  /** When the forces are taken, in s. Whoever steps moves it on. */
  time = 0;
  private readonly forces: Force[];
  private readonly responders: Force[];
  /** What each responder has added to the field in hand. */
  private readonly parts: { push: Vec3; dragRate: number }[];

  constructor({ forces, dt }: Pick<Scene, 'forces' | 'dt'>) {
    this.forces = activeForces(forces).map((name) =>
      TWINS[`../forces/${name}.ts`]!(forces[name], forceContextOf(forces, dt)),
    );
    this.responders = this.forces.filter((force) => 'respond' in force);
    this.parts = this.responders.map(() => ({ push: new Vec3(), dragRate: 0 }));
  }

  /** The forces that depend on the place alone. */
  sample(position: Vec3, field = new ForceSample()): ForceSample {
    field.position.copy(position);
    field.azimuth = azimuthOf(position);
    field.acceleration.set(0, 0, 0);
    field.attraction.set(0, 0, 0);
    field.dragRate = 0;
    field.potential = 0;
    field.tidalAcceleration.set(0, 0, 0);
    field.externalPotential = 0;
    field.frameVelocity.set(0, 0, 0);
    for (const force of this.forces) force.addTo?.(field, this.time);
    return field;
  }

  addResponses(field: ForceSample, pace: VelocityPredictor, mass: number): ForceSample {
    const { responders, parts, time } = this;
    // Each changes the velocity that the others see. A second look at all but the last keeps them second order.
    for (let look = 0; look < 2 * responders.length - 1; look++) {
      const part = parts[look % parts.length]!;
      if (look >= parts.length) {
        field.acceleration.add(part.push, -1);
        field.dragRate -= part.dragRate;
      }
      part.push.copy(field.acceleration);
      part.dragRate = field.dragRate;
      responders[look % parts.length]!.respond!(field, pace, mass, time);
      part.push.scale(-1).add(field.acceleration);
      part.dragRate = field.dragRate - part.dragRate;
    }
    return field;
  }

  distanceToDiscontinuity(position: Vec3): number {
    const field = this.sample(position);
    return Math.min(...this.forces.map((force) => force.distanceToDiscontinuity?.(field) ?? Infinity));
  }
}
