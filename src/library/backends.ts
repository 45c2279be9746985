import { cached } from '../core/cache.ts';
import { InputError } from '../core/errors.ts';
import { GpuBackend } from '../gpu/backend.ts';
import { GpuContext, NoAdapterError, openGpu } from '../gpu/device/context.ts';
import type { ParquetThread } from '../io/read/parquet.ts';
import type { Backend } from '../simulation/backend.ts';
import { refuse } from './arguments.ts';
import type { Options } from './types.ts';

export const OPTION_KEYS = ['device', 'backend', 'onWarning'];

/** The functions that depend on the runtime. These are the browser's, and library/node.ts replaces them. */
export const host = {
  async openGpu(): Promise<GpuContext> {
    if (globalThis.navigator?.gpu) return openGpu(navigator.gpu);
    throw new NoAdapterError('WebGPU is not available. It needs a recent browser, and HTTPS or localhost.');
  },
  /** Defines WebGPU's globals, such as `GPUBufferUsage`, when the caller supplies the device. */
  async defineGlobals(): Promise<void> {},
  /** It is undefined in a browser, whose own is loaded by the first Parquet file. */
  parquetThread: undefined as ParquetThread | undefined,
};

export interface BackendHandle {
  backend: Backend;
  device?: GPUDevice;
  /** Destroys the device, unless it is the caller's. */
  close(): void;
}

export async function openBackend({ device, backend: choice = 'auto' }: Options): Promise<BackendHandle> {
  if (!['auto', 'gpu', 'cpu'].includes(choice)) refuse('options.backend', choice, 'auto, gpu, cpu');
  if (device !== undefined) {
    if (typeof device?.createBuffer !== 'function') refuse('options.device', device, 'a GPUDevice');
    if (choice === 'cpu')
      throw new InputError('options: found a device and the backend cpu; allowed: one of them');
    await host.defineGlobals();
    // Each device keeps one backend, so that its shaders are compiled once.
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
  return { backend: (await import('../cpu/backend.ts')).cpuBackend, close: () => {} };
}
