import type { GpuContext } from '../gpu/device/context.ts';
import type { GpuSimulation } from '../gpu/simulation.ts';
import { preparePainting } from '../render/gpu/painting.ts';
import { GpuCanvas } from './gpu-canvas.ts';
import type { Picture } from './picture.ts';

export async function gpuPicture(
  gpu: GpuContext,
  simulation: GpuSimulation,
  element: HTMLCanvasElement,
): Promise<Picture> {
  const canvas = await GpuCanvas.create(gpu, element);
  return {
    simulation,
    quality: canvas.quality,
    hardware: gpu.hardware,
    failed: gpu.failed,
    get busy() {
      return canvas.busy;
    },
    prepare: (scene) => preparePainting(gpu, simulation, scene),
    step: (steps) => simulation.enqueueSteps(steps),
    draw: (view, size) => canvas.draw(simulation, view, size),
    dispose: () => canvas.dispose(),
  };
}
