// The library's entry in Node, where WebGPU comes from Dawn unless the runtime has its own.
import { loadDawn, openDawn } from '../node/dawn.ts';
import { parquetThread } from '../node/parquet-thread.ts';
import { host } from './backends.ts';

host.parquetThread = parquetThread;
if (!globalThis.navigator?.gpu) {
  host.openGpu = openDawn;
  host.defineGlobals = async (): Promise<void> => {
    if (!('GPUBufferUsage' in globalThis)) await loadDawn();
  };
}

export * from '../index.ts';
