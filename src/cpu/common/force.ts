import type { Heading, StepLimit } from './step-limit.ts';
import { azimuthOf, Vec3 } from './vector.ts';

/** Where a sampled point lies relative to a force's surface. */
export interface SurfaceSample {
  /** The surface's normal toward the point, if the point touches it. */
  contactNormal(): Vec3 | undefined;
  /** The fraction of the step from this point to `end` at which a particle lands on the surface, if it does. */
  landing(end: this): number | undefined;
  /** Moves `point`, which is the sampled point, to the edge of contact if it is any deeper. */
  liftOut(point: Vec3): Vec3;
}

/** The sum of the forces at one point, per unit mass. A particle's acceleration is `acceleration` − `dragRate` × velocity. */
export class ForceSample {
  readonly position = new Vec3();
  /** The position's angle about Z, in rad. */
  azimuth = 0;
  /** The part that does not scale with velocity, f, in m/s². */
  readonly acceleration = new Vec3();
  /** The linear drag coefficient c, in 1/s. */
  dragRate = 0;
  /** A fluid sets these: `dragRate` is `linearDragRate` + `quadraticDrag` × the speed relative to `wind`. In 1/s, 1/m and m/s. */
  linearDragRate = 0;
  quadraticDrag = 0;
  readonly wind = new Vec3();
  /** The potential of the forces that stay with the frame, in m²/s². */
  potential = 0;
  /** The potential of uniform gravity and of a tether, which counts toward the energy but not toward escape. */
  localPotential = 0;
  /** The long-range attraction alone, in m/s². A cloud's circular speed is measured against it. */
  readonly attraction = new Vec3();
  /** The greatest |gm|/r³ in 1/s², and the greatest 1/r² in 1/m², among the masses at ranges r. They limit the step. */
  fieldRate = 0;
  inverseRangeSquared = 0;
  /** The part of `acceleration` that is the tide of an external mass, such as a Sun, which the frame orbits. */
  readonly tidalAcceleration = new Vec3();
  /** The potential of that external mass, in m²/s². */
  externalPotential = 0;
  /** The frame's velocity about the barycentre with that mass, in m/s. */
  readonly frameVelocity = new Vec3();
  /** The force that has a surface, if there is one, sets this. */
  surface: SurfaceSample | undefined;

  /** Empties the sum and moves it to a point. */
  resetTo(position: Vec3): this {
    this.position.copy(position);
    this.azimuth = azimuthOf(position);
    this.acceleration.set(0, 0, 0);
    this.attraction.set(0, 0, 0);
    this.dragRate = 0;
    this.potential = 0;
    this.localPotential = 0;
    this.fieldRate = 0;
    this.inverseRangeSquared = 0;
    this.tidalAcceleration.set(0, 0, 0);
    this.externalPotential = 0;
    this.frameVelocity.set(0, 0, 0);
    return this;
  }

  /** Notes a mass at this range, whose field the step has to resolve. */
  limitStep(gm: number, range: number): void {
    if (gm === 0) return;
    const inverseRangeSquared = 1 / (range * range);
    this.fieldRate = Math.max(this.fieldRate, (Math.abs(gm) * inverseRangeSquared) / range);
    this.inverseRangeSquared = Math.max(this.inverseRangeSquared, inverseRangeSquared);
  }
}

/** Verlet knows a velocity only once it knows the acceleration: the velocity is `base` + `leadTime` × acceleration. */
export interface VelocityPredictor {
  /** A velocity from `leadTime` earlier, in m/s. */
  base: Vec3;
  /** Half a step while stepping, and 0 where the velocity is given; in s. */
  leadTime: number;
}

/** The f64 twin of a force's shader. */
export interface Force {
  /** Adds a force that depends on position and time alone. */
  addTo?(sample: ForceSample, time: number): void;
  /** Adds a force that depends on the particle's velocity or mass. `sample` already holds the other forces. */
  respond?(sample: ForceSample, velocity: VelocityPredictor, mass: number, time: number): void;
  /** Adds this force's jumps, and the rate at which it changes, to an adaptive flight's limit. */
  stepLimit?(limit: StepLimit, sample: ForceSample, heading: Heading): void;
  /** The switching functions at a point, which change sign where the force jumps. Their signs agree with those at `near`, a close point. */
  switches?(position: Vec3, time: number, near: Vec3): number[];
  /** The distance from a sampled point to the nearest place where this force changes abruptly, in m. */
  distanceToDiscontinuity?(sample: ForceSample): number;
}
