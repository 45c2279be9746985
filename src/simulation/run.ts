import type { Simulation } from './simulation.ts';

/** Seconds of work between two reports of progress. */
const SLICE_SECONDS = 0.4;

/** The nearest whole number of steps. */
export function stepsFor(seconds: number, dt: number): number {
  return Math.round(seconds / dt);
}

/**
 * Takes steps in slices, so that the caller's thread stays responsive, and ends quickly once every particle
 * has stopped. `onProgress` gets the fraction done. Once `signal` is aborted it returns early, after a whole step.
 */
export async function runSteps(
  simulation: Pick<Simulation, 'scene' | 'efficientSteps' | 'step' | 'countFates'>,
  steps: number,
  onProgress?: (fraction: number) => void,
  signal?: AbortSignal,
): Promise<void> {
  let slice = simulation.efficientSteps;
  for (let done = 0; done < steps && !signal?.aborted;) {
    const began = performance.now();
    const taken = Math.min(slice, steps - done);
    await simulation.step(taken);
    done += taken;
    const seconds = (performance.now() - began) / 1000;
    slice = Math.max(simulation.efficientSteps, Math.round(slice * Math.min(4, SLICE_SECONDS / seconds)));
    if (
      simulation.scene.fates?.after === 'stop' &&
      done < steps &&
      (await simulation.countFates()).moving === 0
    )
      slice = steps;
    onProgress?.(done / steps);
    await new Promise((resolve) => setTimeout(resolve));
  }
}
