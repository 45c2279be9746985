import { NoAdapterError, openGpu } from '../gpu/context.ts';
import { messageOf } from '../scene/errors.ts';
import type { Engine } from './engine.ts';
import { GpuEngine } from './gpu-engine.ts';
import { notify } from './notices.ts';
import { SplitEngine } from './split-engine.ts';

function whyNoGpu(error: unknown): string {
  if (!isSecureContext) return 'WebGPU needs HTTPS or localhost, so open the page from one of those.';
  if (!navigator.gpu) return 'This browser has no WebGPU. A current Chrome, Edge, Firefox or Safari has it.';
  if (!(error instanceof NoAdapterError)) return `WebGPU did not start. ${messageOf(error)}`;
  return 'WebGPU found no graphics adapter. Turn on graphics acceleration in the browser and update the driver; in Chrome on Linux, enable chrome://flags/#enable-unsafe-webgpu and #enable-vulkan.';
}

/** The GPU if there is one, and otherwise the CPU. The page then says why. */
export async function openEngine(onFailure: (error: unknown) => void): Promise<Engine> {
  try {
    const gpu = await openGpu(navigator.gpu);
    const engine = await GpuEngine.create(gpu);
    void gpu.failed.then(onFailure);
    return new SplitEngine(engine, () => GpuEngine.create(gpu));
  } catch (error) {
    notify('adapter', `${whyNoGpu(error)}\nMeanwhile a small cloud runs on the CPU.`);
    const { CpuEngine } = await import('./cpu-engine.ts');
    return new SplitEngine(new CpuEngine(onFailure), async () => new CpuEngine(onFailure));
  }
}
