// A rolling ball's `orientation`, a quaternion, and its `spin`, the angular velocity in rad/s.
import type { Accumulated, StepSample } from '../common/accumulator.ts';
import { Vec3 } from '../common/vector.ts';

export function restart({ orientation }: Accumulated): void {
  orientation[3] = 1;
}

/** On a surface the ball rolls without slipping. In the air it keeps its spin. */
export function update(ball: Accumulated, { normal, shift, properties, dt }: StepSample): void {
  const spin = new Vec3().load(ball.spin, 0);
  if (normal)
    spin
      .copy(normal)
      .cross(shift)
      .scale(1 / (properties.radius * dt))
      .store(ball.spin, 0);
  const rate = spin.length();
  if (!(rate > 0)) return;

  // The step's rotation multiplies the orientation from the left. Each is a vector part and a scalar.
  const [turn, cosine] = [new Vec3().add(spin, Math.sin((rate * dt) / 2) / rate), Math.cos((rate * dt) / 2)];
  const [oldVector, oldScalar] = [new Vec3().load(ball.orientation, 0), ball.orientation[3]!];
  const scalar = cosine * oldScalar - turn.dot(oldVector);
  const vector = new Vec3().copy(turn).cross(oldVector).add(oldVector, cosine).add(turn, oldScalar);
  const length = Math.hypot(vector.length(), scalar);
  vector.scale(1 / length).store(ball.orientation, 0);
  ball.orientation[3] = scalar / length;
}
