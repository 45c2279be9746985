import { Option } from 'commander';
import { cpuBackend } from '../../cpu/backend.ts';
import { GpuBackend } from '../../gpu/backend.ts';
import { NoAdapterError } from '../../gpu/device/context.ts';
import { openDawn } from '../../node/dawn.ts';
import type { Backend } from '../../simulation/backend.ts';
import { printStderr } from './output.ts';

export type BackendChoice = 'auto' | 'gpu' | 'cpu';

export function backendOption(
  description = 'where to compute; auto falls back to the CPU with a warning',
): Option {
  return new Option('--backend <kind>', description).choices(['auto', 'gpu', 'cpu']).default('auto');
}

/** Runs `work` on the chosen backend, and closes the device afterwards. */
export async function withBackend<Result>(
  choice: BackendChoice,
  work: (backend: Backend) => Promise<Result>,
): Promise<Result> {
  if (choice === 'cpu') return work(cpuBackend);
  const gpu = await openDawn().catch((error: unknown) => {
    if (choice === 'gpu' || !(error instanceof NoAdapterError)) throw error;
    printStderr(`warning: ${error.message} Falling back to the CPU, which is much slower.`);
  });
  if (!gpu) return work(cpuBackend);
  try {
    return await work(new GpuBackend(gpu));
  } finally {
    gpu.device.destroy();
  }
}
