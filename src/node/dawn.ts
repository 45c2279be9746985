import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { NoAdapterError, openGpu, type GpuContext } from '../gpu/device/context.ts';
import { messageOf } from '../core/errors.ts';
import { adapterHint, currentSystem } from './install-hints.ts';
import { findSwiftShader } from './swiftshader.ts';

/**
 * The Dawn instance for each Vulkan driver. Dawn crashes if an instance is garbage-collected while its device is in
 * use.
 */
const instances = new Map<string | undefined, GPU>();

/** Device files of the Linux, NVIDIA and WSL graphics drivers. */
const GPU_DEVICE_FILES = ['/dev/dri', '/dev/nvidiactl', '/dev/dxg'];

const POLL_SLEEP_MS = 0.2;

/**
 * Makes the thread sleep briefly between Dawn's polls of the queue. Its busy loop would take a core from a software
 * adapter.
 */
function sleepBetweenPolls(queue: GPUQueue): void {
  const workDone = queue.onSubmittedWorkDone.bind(queue);
  const neverSignalled = new Int32Array(new SharedArrayBuffer(4));
  let pendingWaits = 0;
  let isSleeping = false;
  const sleep = (): void => {
    isSleeping = pendingWaits > 0;
    if (!isSleeping) return;
    Atomics.wait(neverSignalled, 0, 0, POLL_SLEEP_MS);
    setImmediate(sleep);
  };
  queue.onSubmittedWorkDone = (): Promise<undefined> => {
    pendingWaits++;
    if (!isSleeping) sleep();
    return workDone().finally(() => pendingWaits--);
  };
}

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
  sleepBetweenPolls(gpu.device.queue);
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
