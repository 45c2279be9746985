import type { GpuContext } from '../src/gpu/device/context.ts';

/** A texture for the renderer to draw into. Unlike OffscreenTarget, it lets frames be queued without a wait. */
export function createRenderTarget({ device }: GpuContext, width: number, height: number): GPUTexture {
  const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.COPY_SRC;
  return device.createTexture({ size: [width, height], format: 'rgba8unorm', usage });
}

/** Returns RGBA bytes, in rows from the top. WebGPU's row alignment needs a width that is a multiple of 64. */
export async function readPixels(gpu: GpuContext, texture: GPUTexture): Promise<Uint8Array> {
  const { device } = gpu;
  const bytesPerRow = 4 * texture.width;
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const staging = device.createBuffer({ size: bytesPerRow * texture.height, usage });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer: staging, bytesPerRow }, [texture.width, texture.height]);
  device.queue.submit([encoder.finish()]);
  const pixels = new Uint8Array(await gpu.mapped(staging)).slice();
  staging.destroy();
  return pixels;
}
