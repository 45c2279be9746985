import type { VariableDefinition } from 'webgpu-utils';
import { Uniform } from '../../gpu/device/uniform.ts';

/** Creates buffers and textures that have the same lifetime, and destroys them together. */
export class ResourceScope {
  private readonly device: GPUDevice;
  private readonly resources: { destroy(): void }[] = [];

  constructor(device: GPUDevice) {
    this.device = device;
  }

  track<Resource extends { destroy(): void }>(resource: Resource): Resource {
    this.resources.push(resource);
    return resource;
  }

  storage(label: string, size: number): GPUBufferBinding {
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    return {
      buffer: this.track(this.device.createBuffer({ label, size, usage: STORAGE | COPY_SRC | COPY_DST })),
    };
  }

  uniform(label: string, definition: VariableDefinition): Uniform {
    const uniform = new Uniform(this.device, label, definition);
    this.track(uniform.buffer);
    return uniform;
  }

  texture(descriptor: GPUTextureDescriptor): GPUTextureView {
    return this.track(this.device.createTexture(descriptor)).createView();
  }

  destroy(): void {
    for (const resource of this.resources) resource.destroy();
  }
}
