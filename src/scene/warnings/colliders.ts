import { messageOf } from '../../core/errors.ts';
import { radiusOf } from '../bodies/index.ts';
import { geometryOf, hasShape, motionOf, type Collider } from '../colliders/index.ts';
import type { Vector } from '../fields.ts';
import { poseAt } from '../motion/pose.ts';
import type { Motion } from '../motion/schema.ts';
import type { Scene } from '../schema.ts';
import { shorterStep, warningOf, type Warning } from './remedies.ts';

const SAMPLES = 32;
/** Samples that are spaced by this fraction fall in step with no period. */
const GOLDEN = 0.618034;
const MAX_TURN_DEG = 30;
/** A path may stray from a step's chord by this fraction of its length, as a swing does that takes ten steps. */
const MAX_STRAYING = 0.2;
/** A corner between keyframes spoils one step, so a motion counts as too quick only in more than this fraction of them. */
const MAX_SPOILT = 1 / 4;

function isTooQuickAt(motion: Motion, time: number, dt: number): boolean {
  const poses = [0, GOLDEN, 1].map((part) => poseAt(motion, time + part * dt));
  return (['offset', 'rotationDeg'] as const).some((key) => {
    const [start, within, end] = poses.map((pose) => pose[key]) as [Vector, Vector, Vector];
    const lengthOf = (first: number, second: number): number =>
      Math.hypot(
        ...start.map(
          (value, axis) => first * (within[axis]! - value) + second * (end[axis]! - within[axis]!),
        ),
      );
    const path = lengthOf(1, 0) + lengthOf(0, 1);
    return (
      lengthOf(1 - GOLDEN, -GOLDEN) > MAX_STRAYING * path || (key === 'rotationDeg' && path > MAX_TURN_DEG)
    );
  });
}

function isTooQuick(motion: Motion, duration: number, dt: number): boolean {
  return [duration, Math.min(duration, motion.keyframes.at(-1)?.time ?? duration)].some((span) => {
    const times = Array.from({ length: SAMPLES }, (_, sample) => span * ((sample * GOLDEN) % 1));
    return times.filter((time) => isTooQuickAt(motion, time, dt)).length > MAX_SPOILT * SAMPLES;
  });
}

function motionWarning(scene: Scene, motion: Motion, label: string): Warning[] {
  const { dt, duration } = scene;
  let longest = dt;
  try {
    while (longest > dt * 2 ** -20 && isTooQuick(motion, duration, longest)) longest /= 2;
  } catch (error) {
    return [
      warningOf('collider', `${label}.${messageOf(error)}.`, {
        message: 'The run will stop there or sooner.',
        settings: {},
      }),
    ];
  }
  const problem = `dt = ${dt} s is too long for the motion of ${label}, which may miss particles or strike them at the wrong speed.`;
  return longest < dt ? [warningOf('collider', problem, shorterStep(scene, longest))] : [];
}

/** The field's soft ground would carry particles above a thin solid strip, out of reach of its friction. */
function groundWarning({ forces, bodies }: Scene, strip: Collider, label: string): Warning[] {
  const { contactHeight, groundRate } = forces.mobius!;
  const standoff = geometryOf(strip, forces).direction[2] + Math.min(...bodies.map(radiusOf));
  if (groundRate === 0 || standoff >= contactHeight) return [];
  return [
    warningOf(
      'collider',
      `The field's soft ground holds particles ${contactHeight} m up, above the faces of ${label}.`,
      {
        message: 'forces.mobius.contactHeight = 0 would do.',
        settings: { 'forces.mobius.contactHeight': 0 },
      },
    ),
  ];
}

export function colliderWarnings(scene: Scene): Warning[] {
  return scene.colliders.flatMap((collider, index) => {
    const [motion, label] = [motionOf(collider), `colliders.${collider.name ?? index}`];
    if (hasShape(collider, 'band')) return groundWarning(scene, collider, label);
    return motion ? motionWarning(scene, motion, label) : [];
  });
}
