import { InputError } from '../core/errors.ts';
import type { CpuSimulation } from '../cpu/simulation.ts';
import { drawListOf } from '../render/canvas/draw-list.ts';
import { CanvasRenderer } from '../render/canvas/renderer.ts';
import type { Picture } from './picture.ts';
import type { Quality } from './quality.ts';
import { resize } from './render-size.ts';

/** The steps are taken on the thread that draws, so a slow frame gets only a few milliseconds of them. */
export const CPU_QUALITY: Quality = { maxPixels: 2_100_000, interactiveCount: 3000, minFrameWork: 2 ** 15 };
/** Drawing more than this would freeze the page. */
const MAX_PARTICLES = 100_000;

export function cpuPicture(simulation: CpuSimulation, context: CanvasRenderingContext2D): Picture {
  if (simulation.count > MAX_PARTICLES)
    throw new InputError(
      `simulation: found ${simulation.count} particles; allowed in a view without WebGPU: at most ${MAX_PARTICLES}`,
    );
  const renderer = new CanvasRenderer(context);
  return {
    simulation,
    quality: CPU_QUALITY,
    hardware: false,
    busy: false,
    prepare: async () => {},
    step(steps) {
      // The CPU takes its steps before it returns a promise, and this is all that could reject it.
      simulation.clock.requireStepsInRange(steps);
      void simulation.step(steps);
    },
    draw(view, size) {
      resize(context.canvas, size);
      renderer.draw({ ...simulation.scene, view }, drawListOf(simulation), simulation.time);
    },
    dispose: () => {},
  };
}
