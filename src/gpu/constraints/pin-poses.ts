import type { PinMotion } from '../../scene/motion/pins.ts';
import { poseAt } from '../../scene/motion/pose.ts';
import type { UniformValues } from '../../scene/uniform-values.ts';
import type { Clock } from '../../simulation/clock.ts';

/** The most steps in a batch of a body whose pins move. `poses` in shaders/constraints/arguments.wgsl has room for these and one ahead. */
export const MAX_POSED_STEPS = 64;

/** The members that `Arguments` has with moving pins, for the step counts from `firstStep` to `lastStep`. */
export function poseArguments(
  { motion, pivot }: PinMotion,
  clock: Clock,
  firstStep: number,
  lastStep: number,
): UniformValues {
  const poses = [];
  for (let step = firstStep; step <= lastStep; step++) {
    const { offset, axes } = poseAt(motion, clock.timeAt(step));
    for (const [row, move] of offset.entries())
      poses.push({ turn: axes.map((axis, column) => axis[row]! - Number(row === column)), offset: move });
  }
  return { pivot, poses };
}
