import type { KernelName } from '../shaders/kernels.ts';
import type { Partition, Task } from './partition.ts';
import type { Dispatch } from './schedule.ts';

const COUNTED_PER_THREAD = 64;

/** One submission. `output` is the kernel's group 1, if it has one. */
export function submitKernel(
  device: GPUDevice,
  workgroupSize: number,
  kernel: KernelName,
  dispatches: readonly Dispatch<Partition>[],
  task: Task,
  output?: { bindGroup: GPUBindGroup },
): void {
  const perWorkgroup = workgroupSize * (kernel === 'census' ? COUNTED_PER_THREAD : 1);
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass({ label: kernel });
  if (output) pass.setBindGroup(1, output.bindGroup);
  for (const dispatch of dispatches) {
    pass.setPipeline(dispatch.partition.kernels[kernel]!.pipeline);
    dispatch.partition.bind(pass, dispatch, task);
    pass.dispatchWorkgroups(Math.ceil(dispatch.count / perWorkgroup));
  }
  pass.end();
  device.queue.submit([encoder.finish()]);
}
