import { cached } from '../../core/cache.ts';
import type { Shader } from '../../gpu/shaders/loader.ts';
import type { Size } from '../sizes.ts';
import { bindGroupOf, type Bindings } from './bind-groups.ts';
import { DRAW_CONSTANTS } from './shaders.ts';

/** One of the renderer's compute pipelines, with its bind group 0. */
export class DrawKernel {
  readonly pipeline: GPUComputePipeline;
  private readonly bindGroup: GPUBindGroup;

  constructor(
    device: GPUDevice,
    { label, module }: Shader,
    bindings: Bindings,
    options: Omit<GPUProgrammableStage, 'module'> = {},
  ) {
    this.pipeline = cached(module, JSON.stringify(options), () =>
      device.createComputePipeline({ label, layout: 'auto', compute: { module, ...options } }),
    );
    this.bindGroup = bindGroupOf(device, this.pipeline, 0, bindings);
  }

  dispatch(pass: GPUComputePassEncoder, workgroupsX: number, workgroupsY = 1): void {
    pass.setPipeline(this.pipeline);
    pass.setBindGroup(0, this.bindGroup);
    pass.dispatchWorkgroups(workgroupsX, workgroupsY);
  }

  /** Dispatches a thread for each pixel or cell of a grid, in square workgroups. */
  dispatchGrid(pass: GPUComputePassEncoder, { width, height }: Size): void {
    const { WORKGROUP_SIDE } = DRAW_CONSTANTS;
    this.dispatch(pass, Math.ceil(width / WORKGROUP_SIDE), Math.ceil(height / WORKGROUP_SIDE));
  }
}
