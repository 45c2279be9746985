import { isGenerated, particleCount } from '../../scene/bodies/index.ts';
import { withCount } from '../../scene/edit.ts';
import { InputError } from '../../core/errors.ts';
import type { Scene } from '../../scene/schema.ts';
import { OutOfMemoryError, type GpuContext } from '../device/context.ts';
import { bodyBytes } from './plan.ts';

/** The sizes of the trial buffers, in bytes. */
const [LARGEST_TRIAL, SMALLEST_TRIAL] = [2 ** 27, 2 ** 20];
/** The fraction of the free memory that particles may take. The rest is for reading back and drawing. */
const USABLE_FRACTION = 0.9;

export function sceneBytes(scene: Scene, bodies = scene.bodies): number {
  return bodies.reduce((sum, body) => sum + bodyBytes(scene, body), 0);
}

/** Refuses a scene that takes more than `budget` bytes, naming a count that would fit. */
export function requireMemory(scene: Scene, budget: number, adapter: string): void {
  const bytes = sceneBytes(scene);
  if (bytes <= budget) return;
  const count = particleCount(scene.bodies);
  const generated = scene.bodies.filter(isGenerated);
  const excess = (bytes - budget) / sceneBytes(scene, generated);
  if (excess > 1) {
    // No count helps, so the user has to choose which body to cut.
    throw new InputError(
      `bodies: found ${count} particles; allowed on ${adapter}: about ${Math.floor((count * budget) / bytes)} of these kinds`,
    );
  }
  let fitting = count - Math.ceil(excess * particleCount(generated));
  // Each body's part of the count is rounded, so the estimate may be a little high.
  while (sceneBytes(withCount(scene, fitting)) > budget) fitting--;
  throw new InputError(`count: found ${count}; allowed on ${adapter}: at most ${fitting}`);
}

/** WebGPU does not say how much memory is free, so this allocates up to `wanted` bytes and frees them again. */
export async function usableBytes(gpu: GpuContext, wanted: number): Promise<number> {
  const trials: GPUBuffer[] = [];
  let taken = 0;
  try {
    for (let size = LARGEST_TRIAL; size >= SMALLEST_TRIAL && taken < wanted;) {
      try {
        await gpu.allocating('a trial', () =>
          trials.push(gpu.device.createBuffer({ size, usage: GPUBufferUsage.STORAGE })),
        );
        taken += size;
      } catch (error) {
        if (!(error instanceof OutOfMemoryError)) throw error;
        size /= 2;
      }
    }
  } finally {
    for (const trial of trials) trial.destroy();
  }
  return USABLE_FRACTION * taken;
}
