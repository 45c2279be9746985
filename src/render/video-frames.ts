// What the videos of the page and of the command line share.
import { InputError } from '../core/errors.ts';
import type { Scene } from '../scene/schema.ts';
import { stepsFor } from '../simulation/run.ts';
import type { Size } from './sizes.ts';

export const VIDEO_LIMITS = { minSide: 16, side: 4096, seconds: 3600, rate: 120 };

/** H.264 stores colour for blocks of 2 × 2 pixels. */
export function requireVideoSize({ width, height }: Size): void {
  const { minSide, side } = VIDEO_LIMITS;
  if (![width, height].every((each) => each % 2 === 0 && each >= minSide && each <= side))
    throw new InputError(
      `size: found ${width} × ${height}; allowed in a video: even numbers from ${minSide} to ${side}`,
    );
}

/** Frames are a whole number of steps apart, since uneven ones would judder. `rate` is the frames a second. */
export function stepsPerVideoFrame({ dt, view }: Scene, rate: number): number {
  return Math.max(1, stepsFor(view.playbackSpeed / rate, dt));
}
