// Pins that follow their body's `motion`. shaders/step/pin_motion.wgsl is the GPU's twin.
import { definitionOf, pinsOf, type Body } from '../../scene/bodies/index.ts';
import { pinMotionOf } from '../../scene/motion/pins.ts';
import { poseAt, posed } from '../../scene/motion/pose.ts';
import type { Clock } from '../../simulation/clock.ts';
import { FINITE_RANGE } from '../../simulation/fates.ts';
import type { Particle } from '../common/particle.ts';
import { Vec3 } from '../common/vector.ts';

/**
 * The displacement of a pin that follows its path, in the step that begins at the count `step`. If it is off the path, it
 * also covers an equal part of the gap at each step that is left. It is undefined for any other particle.
 */
export function stepAlongPath(body: Body, particle: Particle, clock: Clock, step: number): Vec3 | undefined {
  const { index, position, goal } = particle;
  const pins = pinMotionOf(body);
  if (!pins || !pinsOf(body).has(index) || (goal && goal.position.x < FINITE_RANGE)) return undefined;
  const start = definitionOf(body).startOf!(body, index);
  const placeAt = (count: number): Vec3 =>
    new Vec3(...posed(poseAt(pins.motion, clock.timeAt(count)), pins.pivot, start));
  const [now, stepsLeft] = [placeAt(step), Math.max((goal?.arrival ?? 0) - step, 1)];
  return placeAt(step + 1)
    .add(now, -1)
    .add(now.add(position, -1), 1 / stepsLeft);
}
