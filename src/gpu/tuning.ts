import type { GpuContext } from './context.ts';

/** How work is cut up. No setting changes a result. */
export interface Tuning {
  workgroupSize: number;
  /** The most particle-steps in one submission. Work that runs for about 2 s can lose the device. */
  submissionWork: number;
  /** The fewest particles worth a dispatch: enough to fill the adapter. */
  fullDispatch: number;
  /** The most steps in one dispatch. Mesa silently ends a thread's loops after 65,535 rounds in all. */
  maxStepsPerDispatch: number;
  maxWorkgroups: number;
  maxBindingBytes: number;
  /** A software adapter's memory is the host's, where running out kills the process without an error. */
  maxTotalBytes: number;
  /** False where both sides of a branch are executed for every thread, as in SwiftShader. */
  skipsUntakenBranches: boolean;
}

export function tuningFor({ device: { limits }, hardware }: GpuContext): Tuning {
  return {
    workgroupSize: 128,
    submissionWork: hardware ? 2 ** 28 : 2 ** 24,
    fullDispatch: hardware ? 2 ** 21 : 2 ** 14,
    maxStepsPerDispatch: 1024,
    maxWorkgroups: limits.maxComputeWorkgroupsPerDimension,
    maxBindingBytes: Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize),
    maxTotalBytes: hardware ? Infinity : 2 ** 32,
    skipsUntakenBranches: hardware,
  };
}
