// The frame in which a moving collider stays where it was placed. Times are in steps, and angles in rad.
import type { Vector } from '../../scene/fields.ts';
import { pivotOf } from '../../scene/motion/pose.ts';
import type { Motion } from '../../scene/motion/schema.ts';
import { AT_REST, strideOf, type Stride } from '../../scene/motion/stride.ts';
import { Vec3 } from '../common/vector.ts';

/** How a point that is fixed to a collider moves. */
export interface SurfaceMotion {
  velocity: Vec3;
  acceleration: Vec3;
  /** The angular velocity, with which its tangent plane turns. */
  spin: Vec3;
}

const crossOf = (one: Vec3, other: Vec3): Vec3 => new Vec3().copy(one).cross(other);

/** Rodrigues' formula, for an axis times an angle. */
function turn(vector: Vec3, rotation: Vec3, sign: number): Vec3 {
  const angle = rotation.length();
  if (angle === 0) return vector;
  const aside = crossOf(rotation, vector).scale(1 / angle);
  const inward = crossOf(rotation, aside).scale(1 / angle);
  return vector.add(aside, sign * Math.sin(angle)).add(inward, 2 * Math.sin(angle / 2) ** 2);
}

export class MovingFrame {
  /** The pivot, its velocity and its acceleration at the instant set last, and the same for the angle. */
  readonly pivot = new Vec3();
  readonly velocity = new Vec3();
  readonly acceleration = new Vec3();
  readonly spin = new Vec3();
  readonly spinUp = new Vec3();
  private readonly motion: Motion;
  private readonly placedPivot: Vec3;
  private readonly offset = new Vec3();
  /** The rotation at the step's start, and the one since. */
  private readonly turns = [new Vec3(), new Vec3()] as const;
  private stride: Stride = AT_REST;
  private elapsed = NaN;

  constructor(motion: Motion, centre: Vector) {
    this.motion = motion;
    this.placedPivot = new Vec3(...pivotOf(motion, centre));
  }

  get hasTurned(): boolean {
    return this.turns[0].length() + this.turns[1].length() > 0;
  }

  /** Goes to the start of a step. Both are in s. */
  setStep(time: number, dt: number): void {
    const stride = strideOf(this.motion, time, dt);
    if (stride === this.stride) return this.setElapsed(0);
    const [x, y, z, cosine] = stride.rotation;
    const sine = Math.hypot(x, y, z);
    this.turns[0].set(x, y, z).scale(sine > 0 ? (2 * Math.atan2(sine, cosine)) / sine : 0);
    this.acceleration.set(...stride.acceleration);
    this.spinUp.set(...stride.spinUp);
    this.stride = stride;
    this.elapsed = NaN;
    this.setElapsed(0);
  }

  setElapsed(elapsed: number): void {
    if (elapsed === this.elapsed) return;
    const { stride, offset, velocity, acceleration, spin, spinUp } = this;
    this.elapsed = elapsed;
    velocity.set(...stride.velocity);
    spin.set(...stride.spin);
    offset
      .set(...stride.offset)
      .add(velocity, elapsed)
      .add(acceleration, elapsed ** 2 / 2);
    this.turns[1]
      .copy(spin)
      .scale(elapsed)
      .add(spinUp, elapsed ** 2 / 2);
    this.pivot.copy(this.placedPivot).add(offset);
    velocity.add(acceleration, elapsed);
    spin.add(spinUp, elapsed);
  }

  /** Where a point is in this frame. */
  pointWithin(point: Vec3): Vec3 {
    const within = new Vec3().copy(point);
    if (!this.hasTurned) return within.add(this.offset, -1);
    return this.turnIn(within.add(this.pivot, -1)).add(this.placedPivot);
  }

  /** These two change a direction in place: from the scene's axes to this frame's, and back. */
  turnIn(direction: Vec3): Vec3 {
    return turn(turn(direction, this.turns[1], -1), this.turns[0], -1);
  }

  turnOut(direction: Vec3): Vec3 {
    return turn(turn(direction, this.turns[0], 1), this.turns[1], 1);
  }

  /** Where a placed point of the collider is now. */
  carried(placed: Vec3): Vec3 {
    return this.turnOut(new Vec3().copy(placed).add(this.placedPivot, -1)).add(this.pivot);
  }

  /** The size along each axis of what the motion adds to a position, in m. */
  travelled(): Vec3 {
    const { offset, velocity } = this.stride;
    return new Vec3(...offset.map((value, axis) => Math.abs(value) + Math.abs(velocity[axis]!)));
  }

  motionAt(point: Vec3): SurfaceMotion {
    const { spin, spinUp } = this;
    const arm = new Vec3().copy(point).add(this.pivot, -1);
    const circling = crossOf(spin, arm);
    return {
      acceleration: crossOf(spin, circling).add(crossOf(spinUp, arm)).add(this.acceleration),
      velocity: circling.add(this.velocity),
      spin: new Vec3().copy(spin),
    };
  }

  /** The farthest that a point can move with the collider in one step, in m. */
  sweepAt(point: Vec3): number {
    const turning = this.spin.length() + this.spinUp.length() / 2;
    return this.velocity.length() + this.acceleration.length() / 2 + turning * point.distanceTo(this.pivot);
  }

  /**
   * With r measured from the pivot, the gap to a tangent plane is n·r less a constant. Its second derivative is
   * n″·r + 2 n′·r′ + n·r″, and this bounds what the turning of n adds to that within a step.
   */
  bendOfTurning(normal: Vec3, point: Vec3, velocity: Vec3, acceleration: Vec3): number {
    const tiltUp = crossOf(this.spinUp, normal).length();
    const tilt = crossOf(this.spin, normal).length() + tiltUp;
    const gain = acceleration.distanceTo(this.acceleration);
    const speed = velocity.distanceTo(this.velocity) + gain;
    const curving = (this.spin.length() + 2 * this.spinUp.length()) * tilt + tiltUp;
    return curving * (point.distanceTo(this.pivot) + speed) + 2 * tilt * speed + tilt * gain;
  }
}
