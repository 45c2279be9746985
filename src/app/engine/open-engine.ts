import { NoAdapterError, openGpu } from '../../gpu/device/context.ts';
import { messageOf } from '../../core/errors.ts';
import type { Engine } from './engine.ts';
import { GpuEngine } from './gpu-engine.ts';
import { notify } from '../ui/notices.ts';
import { SplitEngine } from './split-engine.ts';

function explainMissingGpu(error: unknown): string {
  if (!isSecureContext) return 'WebGPU needs HTTPS or localhost, so open the page from one of those.';
  if (!navigator.gpu) return 'This browser has no WebGPU. A current Chrome, Edge, Firefox or Safari has it.';
  if (!(error instanceof NoAdapterError)) return `WebGPU did not start. ${messageOf(error)}`;
  return 'WebGPU found no graphics adapter. Turn on graphics acceleration in the browser and update the driver; in Chrome on Linux, enable chrome://flags/#enable-unsafe-webgpu and #enable-vulkan.';
}

/** Opens a GPU engine. Without WebGPU it opens a CPU engine, and shows a notice with the reason. */
export async function openEngine(onFailure: (engine: Engine, error: unknown) => void): Promise<Engine> {
  let engine: Engine;
  const fail = (error: unknown): void => onFailure(engine, error);
  try {
    const gpu = await openGpu(navigator.gpu);
    const create = (engineCount: number): Promise<Engine> => GpuEngine.create(gpu, engineCount);
    engine = new SplitEngine(await create(1), { create, close: () => gpu.device.destroy() });
    void gpu.failed.then(fail);
    notify('adapter');
  } catch (error) {
    notify(
      'adapter',
      `${explainMissingGpu(error)}\nFor now, the scene runs on the CPU with fewer particles.`,
    );
    notify('software');
    const { CpuEngine } = await import('./cpu-engine.ts');
    engine = new SplitEngine(new CpuEngine(fail), { create: async () => new CpuEngine(fail) });
  }
  return engine;
}
