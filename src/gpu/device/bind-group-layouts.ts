import { cached } from '../../core/cache.ts';
import type { GpuContext } from './context.ts';

export interface BindGroupLayouts {
  /** Group 0, as in shaders/common/bindings.wgsl. */
  particles: GPUBindGroupLayout;
  /** Group 1 of a kernel that has one more storage buffer, such as a result to read back. */
  output: GPUBindGroupLayout;
  /** The same with a uniform, for the parameters of a formula. */
  formulaOutput: GPUBindGroupLayout;
  /** Groups 1 and 2 of the constraint kernels. */
  constraints: GPUBindGroupLayout;
  passIndex: GPUBindGroupLayout;
  /** Group 1 of the collision kernels. */
  collisions: GPUBindGroupLayout;
}

export function bindGroupLayoutsOf({ device }: GpuContext): BindGroupLayouts {
  const visibility = GPUShaderStage.COMPUTE;
  const layoutOf = (...types: (GPUBufferBindingType | 'texture')[]): GPUBindGroupLayout =>
    device.createBindGroupLayout({
      entries: types.map((type, binding) => ({
        binding,
        visibility,
        ...(type === 'texture' ? { texture: { sampleType: 'uint' } } : { buffer: { type } }),
      })),
    });
  return cached(device, 'layouts', () => ({
    particles: layoutOf(
      'uniform',
      'uniform',
      'storage',
      'storage',
      'storage',
      'uniform',
      'read-only-storage',
      'uniform',
      'storage',
      'uniform',
      'texture',
    ),
    output: layoutOf('storage'),
    formulaOutput: layoutOf('storage', 'uniform'),
    constraints: layoutOf('uniform', 'read-only-storage', 'storage', 'read-only-storage'),
    collisions: layoutOf('uniform', 'storage', 'storage', 'storage'),
    passIndex: device.createBindGroupLayout({
      entries: [{ binding: 0, visibility, buffer: { hasDynamicOffset: true } }],
    }),
  }));
}

/** Binds whole buffers or textures, to the bindings from 0 on. */
export function bindBuffers(
  gpu: GpuContext,
  layout: keyof BindGroupLayouts,
  buffers: readonly (GPUBuffer | GPUTextureView)[],
): GPUBindGroup {
  return gpu.device.createBindGroup({
    layout: bindGroupLayoutsOf(gpu)[layout],
    entries: buffers.map((buffer, binding) => ({
      binding,
      resource: 'size' in buffer ? { buffer } : buffer,
    })),
  });
}
