import { activeForces, type Forces } from '../scene/forces/index.ts';
import { StripPlace } from './strip.ts';
import { azimuthOf, Vec3 } from './vector.ts';

/** The sum of the forces at one point. The acceleration is `push` − `dragRate` × velocity. */
export class Field {
  readonly position = new Vec3();
  azimuth = 0;
  /** f, in m/s² */
  readonly push = new Vec3();
  /** c, in 1/s */
  dragRate = 0;
  /** In m²/s² */
  potential = 0;
  /** The long-range attraction alone, in m/s²: what a cloud's circular speed is measured against. */
  readonly attraction = new Vec3();
  /** Filled in by the Möbius force. */
  readonly strip = new StripPlace();
}

/** How a force learns a particle's velocity: it is `drift` + `lead` × acceleration. */
export interface Pace {
  /** m/s */
  drift: Vec3;
  /** s */
  lead: number;
}

export interface Force {
  addTo?(field: Field): void;
  /** In place of `addTo`, for a force that depends on the particle. `field` already holds the others. */
  respond?(field: Field, pace: Pace, mass: number): void;
  /** From a sampled point to the nearest place where this force changes abruptly, in m. */
  distanceToJump?(field: Field): number;
}

const TWINS = import.meta.glob<(parameters: unknown) => Force>('./forces/*.ts', {
  eager: true,
  import: 'create',
});

export class ForceSum {
  private readonly forces: Force[];

  constructor(forces: Forces) {
    this.forces = activeForces(forces).map((name) => TWINS[`./forces/${name}.ts`]!(forces[name]));
  }

  /** The forces that depend on the place alone. */
  sample(position: Vec3, field = new Field()): Field {
    field.position.copy(position);
    field.azimuth = azimuthOf(position);
    field.push.set(0, 0, 0);
    field.attraction.set(0, 0, 0);
    field.dragRate = 0;
    field.potential = 0;
    for (const force of this.forces) force.addTo?.(field);
    return field;
  }

  addResponses(field: Field, pace: Pace, mass: number): Field {
    for (const force of this.forces) force.respond?.(field, pace, mass);
    return field;
  }

  distanceToJump(position: Vec3): number {
    const field = this.sample(position);
    return Math.min(...this.forces.map((force) => force.distanceToJump?.(field) ?? Infinity));
  }
}
