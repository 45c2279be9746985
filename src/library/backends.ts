import { cached } from '../core/cache.ts';
import { InputError } from '../core/errors.ts';
import { cpuBackend } from '../cpu/backend.ts';
import { GpuBackend } from '../gpu/backend.ts';
import { GpuContext, NoAdapterError, openGpu } from '../gpu/device/context.ts';
import type { Backend } from '../simulation/backend.ts';
import { refuse } from './arguments.ts';
import type { Options } from './types.ts';

/** What differs between a browser and Node, whose entry replaces both. */
export const host = {
  async openGpu(): Promise<GpuContext> {
    if (globalThis.navigator?.gpu) return openGpu(navigator.gpu);
    throw new NoAdapterError('There is no WebGPU here. It needs a recent browser, and HTTPS or localhost.');
  },
  /** Provides `GPUBufferUsage` and its like, for a caller's device. */
  async defineGlobals(): Promise<void> {},
};

export interface BackendHandle {
  backend: Backend;
  device?: GPUDevice;
  /** Destroys the device, if it was opened for this lease. */
  close(): void;
}

export async function openBackend({ device, backend: choice = 'auto' }: Options): Promise<BackendHandle> {
  if (!['auto', 'gpu', 'cpu'].includes(choice)) refuse('options.backend', choice, 'auto, gpu, cpu');
  if (device !== undefined) {
    if (typeof device?.createBuffer !== 'function') refuse('options.device', device, 'a GPUDevice');
    if (choice === 'cpu')
      throw new InputError('options: found a device and the backend cpu; allowed: one of them');
    await host.defineGlobals();
    // One for each device, so that its shaders are compiled once.
    const backend = cached(
      device,
      'backend',
      () => new GpuBackend(new GpuContext(device, { borrowed: true })),
    );
    return { backend, device, close: () => {} };
  }
  if (choice !== 'cpu') {
    try {
      const gpu = await host.openGpu();
      return { backend: new GpuBackend(gpu), device: gpu.device, close: () => gpu.device.destroy() };
    } catch (error) {
      if (choice === 'gpu' || !(error instanceof NoAdapterError)) throw error;
      console.warn(`Halftwist: ${error.message} Falling back to the CPU, which is much slower.`);
    }
  }
  return { backend: cpuBackend, close: () => {} };
}
