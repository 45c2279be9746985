import type { GpuBackend } from '../gpu/backend.ts';
import { openBackend, type BackendHandle } from '../library/backends.ts';

export interface SharedBackend extends BackendHandle {
  /** The most particles that run at an interactive frame rate. */
  interactiveCount: number;
  /** True once the device has failed. The next element to start then opens another. */
  hasFailed: boolean;
}

let shared: Promise<SharedBackend> | undefined;

async function open(): Promise<SharedBackend> {
  const handle = await openBackend({});
  const { gpu } = handle.backend as Partial<GpuBackend>;
  const { interactiveCount } = gpu
    ? await (await import('../view/gpu-canvas.ts')).qualityOf(gpu)
    : (await import('../view/cpu-picture.ts')).CPU_QUALITY;
  const backend = { ...handle, close: () => {}, interactiveCount, hasFailed: false };
  void gpu?.failed.then(() => {
    backend.hasFailed = true;
    shared = undefined;
    handle.close();
  });
  return backend;
}

/** One device serves all of a page's elements, so that each shader is compiled once. */
export function sharedBackend(): Promise<SharedBackend> {
  return (shared ??= open().catch((error: unknown) => {
    shared = undefined;
    throw error;
  }));
}
