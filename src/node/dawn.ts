import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { messageOf } from '../core/errors.ts';
import { NoAdapterError, openGpu, type GpuContext } from '../gpu/device/context.ts';
import { adapterHint, currentSystem } from './install-hints.ts';
import { sleepBetweenPolls } from './polling.ts';
import { findSwiftShader } from './swiftshader.ts';

/**
 * The Dawn instance for each Vulkan driver. Dawn crashes if an instance is garbage-collected while its device is in
 * use.
 */
const instances = new Map<string | undefined, GPU>();

/** Device files of the Linux, NVIDIA and WSL graphics drivers. */
const GPU_DEVICE_FILES = ['/dev/dri', '/dev/nvidiactl', '/dev/dxg'];

/** Imports Dawn, and defines WebGPU's globals such as `GPUBufferUsage`. */
export async function loadDawn(): Promise<typeof import('webgpu')> {
  const dawn = await import('webgpu').catch((error: unknown) => {
    throw new NoAdapterError(`Dawn did not load: ${messageOf(error)}.`);
  });
  Object.assign(globalThis, dawn.globals);
  return dawn;
}

async function openInstance(): Promise<GpuContext> {
  const dawn = await loadDawn();
  const driver = process.env.VK_ICD_FILENAMES;
  const instance = instances.get(driver) ?? dawn.create([]);
  instances.set(driver, instance);
  const gpu = await openGpu(instance);
  sleepBetweenPolls(gpu.device);
  return gpu;
}

/**
 * Opens the machine's GPU or, failing that, SwiftShader. A Vulkan driver that the environment names is never
 * replaced.
 */
export async function openDawn(): Promise<GpuContext> {
  const { env, platform } = process;
  // Without this variable, the Vulkan loader prints a warning at every start.
  if (platform === 'linux') env.XDG_RUNTIME_DIR ??= tmpdir();
  const swiftShader = env.VK_ICD_FILENAMES || env.VK_DRIVER_FILES ? undefined : findSwiftShader();
  // Probing drivers that have no device only prints warnings.
  const mayHaveGpu = platform !== 'linux' || GPU_DEVICE_FILES.some((path) => existsSync(path));
  if (swiftShader && !mayHaveGpu) env.VK_ICD_FILENAMES = swiftShader;
  try {
    return await openInstance();
  } catch (error) {
    if (!(error instanceof NoAdapterError)) throw error;
    if (!swiftShader || !mayHaveGpu)
      throw new NoAdapterError(`${error.message} ${adapterHint(currentSystem())}`);
    env.VK_ICD_FILENAMES = swiftShader;
    return openDawn();
  }
}
