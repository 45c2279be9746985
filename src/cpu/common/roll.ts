import { Vec3 } from './vector.ts';

/** A rolling ball's orientation, which is only drawn and does not feed back into its motion. */
export class Roll {
  /** The quaternion's vector part and its scalar. */
  readonly axis = new Vec3();
  scalar = 1;
  /** The angular velocity, in rad/s. */
  readonly spin = new Vec3();

  /** On a surface with this `normal` the ball rolls without slipping. Without one it keeps its spin. */
  advance(normal: Vec3 | undefined, shift: Vec3, radius: number, dt: number): void {
    if (normal)
      this.spin
        .copy(normal)
        .cross(shift)
        .scale(1 / (radius * dt));
    const rate = this.spin.length();
    if (!(rate > 0)) return;
    const turn = new Vec3().add(this.spin, Math.sin((rate * dt) / 2) / rate);
    const cosine = Math.cos((rate * dt) / 2);
    const scalar = cosine * this.scalar - turn.dot(this.axis);
    const axis = new Vec3().copy(turn).cross(this.axis).add(this.axis, cosine).add(turn, this.scalar);
    const length = Math.hypot(axis.length(), scalar);
    this.axis.copy(axis).scale(1 / length);
    this.scalar = scalar / length;
  }
}
