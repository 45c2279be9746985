import { isGenerated, particleCount } from '../../scene/bodies/index.ts';
import { withCount } from '../../scene/edit.ts';
import { InputError } from '../../core/errors.ts';
import type { Scene } from '../../scene/schema.ts';
import { OutOfMemoryError, type GpuContext } from '../device/context.ts';
import { bytesOf } from './plan.ts';

const [LARGEST_TRIAL, SMALLEST_TRIAL] = [2 ** 27, 2 ** 20];
/** The rest is for reading back and drawing. */
const USABLE_SHARE = 0.9;

export function sceneBytes(scene: Scene, bodies = scene.bodies): number {
  return bodies.reduce((sum, body) => sum + bytesOf(scene, body), 0);
}

/** Refuses a scene that takes more than `room` bytes, with a count that does not. */
export function requireMemory(scene: Scene, room: number, adapter: string): void {
  const bytes = sceneBytes(scene);
  if (bytes <= room) return;
  const count = particleCount(scene.bodies);
  const generated = scene.bodies.filter(isGenerated);
  const excess = (bytes - room) / sceneBytes(scene, generated);
  if (excess > 1) {
    // No count helps, so the user has to choose which body to cut.
    throw new InputError(
      `bodies: found ${count} particles; allowed on ${adapter}: about ${Math.floor((count * room) / bytes)} of these kinds`,
    );
  }
  let fitting = count - Math.ceil(excess * particleCount(generated));
  // Each body's share is rounded.
  while (sceneBytes(withCount(scene, fitting)) > room) fitting--;
  throw new InputError(`count: found ${count}; allowed on ${adapter}: at most ${fitting}`);
}

/** WebGPU does not say how much memory is free, so this takes it, up to `most` bytes, and gives it back. */
export async function usableBytes(gpu: GpuContext, most: number): Promise<number> {
  const trials: GPUBuffer[] = [];
  let taken = 0;
  try {
    for (let size = LARGEST_TRIAL; size >= SMALLEST_TRIAL && taken < most;) {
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
  return USABLE_SHARE * taken;
}
