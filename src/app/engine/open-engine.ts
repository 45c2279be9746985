import { NoAdapterError, openGpu } from '../../gpu/device/context.ts';
import { messageOf } from '../../core/errors.ts';
import type { Engine } from './engine.ts';
import { GpuEngine } from './gpu-engine.ts';
import { notify } from '../ui/notices.ts';
import { SplitEngine } from './split-engine.ts';

function whyNoGpu(error: unknown): string {
  if (!isSecureContext) return 'WebGPU needs HTTPS or localhost, so open the page from one of those.';
  if (!navigator.gpu) return 'This browser has no WebGPU. A current Chrome, Edge, Firefox or Safari has it.';
  if (!(error instanceof NoAdapterError)) return `WebGPU did not start. ${messageOf(error)}`;
  return 'WebGPU found no graphics adapter. Turn on graphics acceleration in the browser and update the driver; in Chrome on Linux, enable chrome://flags/#enable-unsafe-webgpu and #enable-vulkan.';
}

/** The GPU if there is one, and otherwise the CPU. The page then says why. */
export async function openEngine(onFailure: (engine: Engine, error: unknown) => void): Promise<Engine> {
  let engine: Engine;
  const fail = (error: unknown): void => onFailure(engine, error);
  try {
    const gpu = await openGpu(navigator.gpu);
    const another = (sharers: number): Promise<Engine> => GpuEngine.create(gpu, sharers);
    engine = new SplitEngine(await another(1), { another, close: () => gpu.device.destroy() });
    void gpu.failed.then(fail);
    notify('adapter');
  } catch (error) {
    notify('adapter', `${whyNoGpu(error)}\nMeanwhile a small cloud runs on the CPU.`);
    notify('software');
    const { CpuEngine } = await import('./cpu-engine.ts');
    engine = new SplitEngine(new CpuEngine(fail), { another: async () => new CpuEngine(fail) });
  }
  return engine;
}
