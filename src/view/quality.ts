// How much a GPU is given to do in a frame. It starts from the GPU's measured speed, and gives way if frames stay slow.
import { MAX_PIXELS } from '../render/sizes.ts';
import { twoDigits } from '../scene/warnings/remedies.ts';

export interface Quality {
  /** A view with more pixels than this is rendered at a lower resolution and scaled up. */
  readonly maxPixels: number;
  /** The most particles that run at an interactive frame rate. A built-in scene starts with no more. */
  readonly interactiveCount: number;
  /** The particle-steps that a frame may always take, however slow the frames are. */
  readonly minFrameWork: number;
}

/**
 * What a frame costs for each particle and each pixel, in free particle-steps. These are estimates from the bytes that
 * each moves, at the ratio of arithmetic to bandwidth that GPUs from phones to workstations roughly share.
 */
const [PARTICLE_COST, PIXEL_COST] = [40, 40];
/** The parts of a 60 Hz frame for particles, for pixels, and for the steps that even a slow frame may take, in ms. */
const [PARTICLE_MS, PIXEL_MS, MIN_STEPPING_MS] = [6, 6, 2];

/** A software adapter is slow whatever it is given, so it gets what keeps the picture readable. */
export const SOFTWARE_QUALITY: Quality = {
  maxPixels: 480_000,
  interactiveCount: 20_000,
  minFrameWork: 2 ** 20,
};

/** `rate` is the GPU's particle-steps a millisecond. */
export function qualityForRate(rate: number): Quality {
  const count = twoDigits((PARTICLE_MS * rate) / PARTICLE_COST, Math.floor);
  return {
    maxPixels: Math.max(SOFTWARE_QUALITY.maxPixels, Math.min((PIXEL_MS * rate) / PIXEL_COST, MAX_PIXELS)),
    interactiveCount: Math.max(SOFTWARE_QUALITY.interactiveCount, count),
    minFrameWork: Math.max(SOFTWARE_QUALITY.minFrameWork, MIN_STEPPING_MS * rate),
  };
}

/** The resolution is judged once in this many of the display's frames. */
const WINDOW_FRAMES = 60;
/** It falls by this factor if the GPU missed more than this fraction of them. */
const [REDUCTION, MAX_MISSED] = [0.7, 0.25];

/**
 * Lowers the resolution while the GPU cannot keep up with the display. It goes by the frames that found the GPU busy, and
 * not by their rate, which a display or a battery saver may hold at 30 Hz.
 */
export class ResolutionGovernor {
  maxPixels: number;
  private frames = 0;
  private missed = 0;

  constructor(maxPixels: number) {
    this.maxPixels = maxPixels;
  }

  /** Notes one of the display's frames, which has `pixels` if it is drawn. */
  note(isMissed: boolean, pixels: number): void {
    this.missed += Number(isMissed);
    if (++this.frames < WINDOW_FRAMES) return;
    if (this.missed > MAX_MISSED * this.frames)
      this.maxPixels = Math.min(this.maxPixels, Math.max(SOFTWARE_QUALITY.maxPixels, REDUCTION * pixels));
    this.frames = this.missed = 0;
  }
}
