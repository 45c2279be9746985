// A motion during one step, as contact takes it: at a constant acceleration from one pose to the next.
import { cached } from '../../core/cache.ts';
import type { Vector } from '../fields.ts';
import { poseAt } from './pose.ts';
import type { Motion } from './schema.ts';

export type Quaternion = [x: number, y: number, z: number, w: number];

/** Times are in steps, and angles in rad. The velocities are those at the step's start. */
export type Stride = {
  offset: Vector;
  rotation: Quaternion;
  velocity: Vector;
  acceleration: Vector;
  /** The angular velocity and acceleration. */
  spin: Vector;
  spinUp: Vector;
};

const ZERO: Vector = [0, 0, 0];
export const AT_REST: Stride = {
  offset: ZERO,
  rotation: [0, 0, 0, 1],
  velocity: ZERO,
  acceleration: ZERO,
  spin: ZERO,
  spinUp: ZERO,
};

/** The CPU takes one particle after another through the same steps, so this many strides of a motion are kept. */
const KEPT_STRIDES = 2 ** 15;

function product([x, y, z, w]: Quaternion, [a, b, c, d]: Quaternion): Quaternion {
  return [
    w * a + x * d + y * c - z * b,
    w * b + y * d + z * a - x * c,
    w * c + z * d + x * b - y * a,
    w * d - x * a - y * b - z * c,
  ];
}

function quaternionOf(rotationDeg: Vector): Quaternion {
  return rotationDeg.reduce((before, degrees, axis) => {
    const half = (degrees * Math.PI) / 360;
    return product([0, 0, 0, Math.cos(half)].with(axis, Math.sin(half)) as Quaternion, before);
  }, AT_REST.rotation);
}

/** The shortest turn from one rotation to another: its axis times its angle. */
function turnBetween([x, y, z, w]: Quaternion, to: Quaternion): Vector {
  if ([x, y, z, w].every((part, at) => part === to[at])) return ZERO;
  const [a, b, c, cosine] = product(to, [-x, -y, -z, w]);
  const sine = Math.hypot(a, b, c);
  const factor = (2 * Math.atan2(sine, Math.abs(cosine))) / (cosine < 0 ? -sine : sine) || 0;
  return [a * factor, b * factor, c * factor];
}

/**
 * The starting velocity and the acceleration of the middle one of three steps' moves. The acceleration is the lesser
 * of the two changes (minmod), so that a sudden start or stop never overshoots the speed before or after it.
 */
function ratesOf([before, move, after]: Vector[]): [Vector, Vector] {
  const acceleration = move!.map((value, axis) => {
    const [early, late] = [value - before![axis]!, after![axis]! - value];
    return early * late > 0 ? Math.sign(early) * Math.min(Math.abs(early), Math.abs(late)) : 0;
  }) as Vector;
  return [move!.map((value, axis) => value - acceleration[axis]! / 2) as Vector, acceleration];
}

function measureStride(motion: Motion, time: number, dt: number): Stride {
  const poses = [-1, 0, 1, 2].map((step) => poseAt(motion, time + step * dt));
  const rotations = poses.map(({ rotationDeg }) => quaternionOf(rotationDeg));
  const moves = [0, 1, 2].map(
    (at) => poses[at + 1]!.offset.map((value, axis) => value - poses[at]!.offset[axis]!) as Vector,
  );
  const turns = [0, 1, 2].map((at) => turnBetween(rotations[at]!, rotations[at + 1]!));
  // The first step has none before it, and continues the two after it backward.
  if (time < dt / 2)
    for (const steps of [moves, turns])
      steps[0] = steps[1]!.map((value, axis) => 2 * value - steps[2]![axis]!) as Vector;
  const [[velocity, acceleration], [spin, spinUp]] = [ratesOf(moves), ratesOf(turns)];
  return { offset: poses[1]!.offset, rotation: rotations[1]!, velocity, acceleration, spin, spinUp };
}

/** The motion in the step of `dt` that starts at `time`, both in s. */
export function strideOf(motion: Motion, time: number, dt: number): Stride {
  const kept = cached(motion, 'strides', () => ({ dt, strides: new Map<number, Stride>() }));
  const { strides } = kept;
  if (kept.dt !== dt || strides.size >= KEPT_STRIDES) strides.clear();
  kept.dt = dt;
  if (!strides.has(time)) strides.set(time, measureStride(motion, time, dt));
  return strides.get(time)!;
}
