import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { NoAdapterError, openGpu, type GpuContext } from '../gpu/device/context.ts';
import { messageOf } from '../core/errors.ts';
import { findSwiftShader } from './swiftshader.ts';

/** One for each choice of driver. Dawn crashes if its instance is collected while a device is in use. */
const instances = new Map<string | undefined, GPU>();

/** Device files of the Linux, NVIDIA and WSL graphics drivers. */
const GPU_DEVICE_FILES = ['/dev/dri', '/dev/nvidiactl', '/dev/dxg'];

const HOW_TO_GET_ONE =
  "Install your GPU's driver, or a software adapter (on Debian: sudo apt-get install chromium libvulkan1).";

const POLL_SLEEP_MS = 0.2;

/** Dawn polls in a busy loop while the queue is awaited, which takes a core from a software adapter. */
function sleepBetweenPolls(queue: GPUQueue): void {
  const workDone = queue.onSubmittedWorkDone.bind(queue);
  const neverSignalled = new Int32Array(new SharedArrayBuffer(4));
  let waits = 0;
  let napping = false;
  const nap = (): void => {
    napping = waits > 0;
    if (!napping) return;
    Atomics.wait(neverSignalled, 0, 0, POLL_SLEEP_MS);
    setImmediate(nap);
  };
  queue.onSubmittedWorkDone = (): Promise<undefined> => {
    waits++;
    if (!napping) nap();
    return workDone().finally(() => waits--);
  };
}

/** Also defines WebGPU's globals. */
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

/** Opens the machine's GPU or, failing that, SwiftShader. A driver chosen in the environment is left alone. */
export async function openDawn(): Promise<GpuContext> {
  const { env, platform } = process;
  // Without it the Vulkan loader complains on every start.
  if (platform === 'linux') env.XDG_RUNTIME_DIR ??= tmpdir();
  const swiftShader = env.VK_ICD_FILENAMES || env.VK_DRIVER_FILES ? undefined : findSwiftShader();
  // Probing drivers that have no device only prints warnings.
  const mayHaveGpu = platform !== 'linux' || GPU_DEVICE_FILES.some((path) => existsSync(path));
  if (swiftShader && !mayHaveGpu) env.VK_ICD_FILENAMES = swiftShader;
  try {
    return await openInstance();
  } catch (error) {
    if (!(error instanceof NoAdapterError)) throw error;
    if (!swiftShader || !mayHaveGpu) throw new NoAdapterError(`${error.message} ${HOW_TO_GET_ONE}`);
    env.VK_ICD_FILENAMES = swiftShader;
    return openDawn();
  }
}
