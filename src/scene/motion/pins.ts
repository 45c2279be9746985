// The `motion` of a body, which carries its pins as one rigid piece.
import { cached } from '../../core/cache.ts';
import { definitionOf, pinsOf, topologyOf, type Body } from '../bodies/index.ts';
import type { Vector } from '../fields.ts';
import { pivotOf, poseAt } from './pose.ts';
import type { Motion } from './schema.ts';

export interface PinMotion {
  motion: Motion;
  /** The point that the pins turn about, at the start. */
  pivot: Vector;
}

/** A pose within this of none, in m or in radians, differs from it only by rounding. */
const NO_MOVE = 1e-9;

/** Undefined for a body whose pins stand still, or that has none. */
export function pinMotionOf(body: Body): PinMotion | undefined {
  const motion = 'motion' in body ? body.motion : undefined;
  if (!motion || pinsOf(body).size === 0) return undefined;
  return cached(body, 'pin motion', () => {
    const starts = Array.from(pinsOf(body), (pin) => definitionOf(body).startOf!(body, pin));
    const centre = [0, 1, 2].map(
      (axis) => starts.reduce((sum, start) => sum + start[axis]!, 0) / starts.length,
    );
    return { motion, pivot: pivotOf(motion, centre as Vector) };
  });
}

/** The message for a body whose pins cannot follow its motion. */
export function pinMotionFault(body: Body): string | undefined {
  const { motion } = pinMotionOf(body) ?? {};
  if (!motion) return undefined;
  const topology = topologyOf(body);
  const linked = topology?.listed?.linkedParticles();
  const lone = [...pinsOf(body)].find((pin) => !topology || linked?.[pin] === 0);
  if (lone !== undefined)
    return `found the pinned particle ${lone}, which has no link; allowed: a motion whose pins all have links`;
  const { offset, axes } = poseAt(motion, 0);
  const isTurned = axes.some((axis, at) =>
    axis.some((part, other) => Math.abs(part - Number(at === other)) > NO_MOVE),
  );
  if (!isTurned && Math.hypot(...offset) <= NO_MOVE) return undefined;
  return `found ${isTurned ? 'a rotation' : 'an offset'} at t = 0, which would tear the pins from their neighbours; allowed: a motion that starts from none, as cos(t) - 1 does`;
}
