import { cpuBackend } from './cpu/backend.ts';
import { GpuBackend } from './gpu/backend.ts';
import { GpuContext } from './gpu/context.ts';
import { cached } from './gpu/shaders.ts';
import { parseScene } from './scene/parse.ts';
import type { SceneInput } from './scene/schema.ts';
import type { Simulation } from './simulation/simulation.ts';

export { parseScene };
export type { Scene, SceneInput } from './scene/schema.ts';
export type { Simulation };

/** Simulates a scene on the given device, or without one on the f64 reference. */
export async function createSimulation(
  scene: SceneInput,
  { device }: { device?: GPUDevice } = {},
): Promise<Simulation> {
  const backend = device
    ? cached(device, 'backend', () => new GpuBackend(new GpuContext(device)))
    : cpuBackend;
  return backend.create(parseScene(scene));
}
