import type { GpuContext } from '../../gpu/device/context.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import type { View } from '../../scene/view.ts';
import { BYTES_PER_PIXEL, rowPitchOf, type Size } from '../sizes.ts';
import { Renderer, type DrawOptions } from './renderer.ts';
import { ResourceScope } from './resource-scope.ts';

/** Beyond this many pixels, dots and lines grow with the picture. */
const SCREEN_PIXELS = 1920 * 1080;

/** RGBA pixels, in rows from the top. */
export interface Picture extends Size {
  data: Uint8Array<ArrayBuffer>;
}

export function magnificationOf({ width, height }: Size): number {
  return Math.max(1, Math.sqrt((width * height) / SCREEN_PIXELS));
}

/** A renderer with a texture of its own, which can be read back. Trails build up over its frames. */
export class OffscreenTarget {
  readonly renderer: Renderer;
  readonly size: Size;
  private readonly gpu: GpuContext;
  private readonly resources: ResourceScope;
  private texture!: GPUTexture;
  private staging!: GPUBuffer;

  /** Creates a target, passes it to `use`, and then destroys it. `size` must need no tiles: see `maxScaleOf`. */
  static async use<Result>(
    gpu: GpuContext,
    size: Size,
    use: (target: OffscreenTarget) => Promise<Result>,
  ): Promise<Result> {
    const target = new OffscreenTarget(gpu, await Renderer.create(gpu), size);
    try {
      return await use(target);
    } finally {
      target.resources.destroy();
      target.renderer.dispose();
    }
  }

  private constructor(gpu: GpuContext, renderer: Renderer, size: Size) {
    this.gpu = gpu;
    this.renderer = renderer;
    this.size = size;
    this.resources = new ResourceScope(gpu.device);
  }

  /** Submits the frame synchronously, and resolves when the GPU has finished it. It needs `preparePainting`. */
  async draw(simulation: GpuSimulation, view: View, options?: DrawOptions): Promise<void> {
    const { gpu, size, resources } = this;
    await gpu.allocating(`a picture of ${size.width} × ${size.height} pixels`, () => {
      this.texture ??= resources.track(
        gpu.device.createTexture({
          size,
          format: 'rgba8unorm',
          usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.COPY_SRC,
        }),
      );
      this.staging ??= resources.track(
        gpu.device.createBuffer({
          size: BYTES_PER_PIXEL * rowPitchOf(size) * size.height,
          usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
        }),
      );
      this.renderer.draw(this.texture, simulation, view, options ?? { magnification: magnificationOf(size) });
    });
    await gpu.idle();
  }

  /** Copies the last frame, without its margin, to `[left, top]` in a picture. What does not fit is cropped. */
  async copyTo(picture: Picture, [left, top] = [0, 0], margin = 0): Promise<void> {
    const { gpu, size, staging } = this;
    const bytesPerRow = BYTES_PER_PIXEL * rowPitchOf(size);
    const encoder = gpu.device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture: this.texture }, { buffer: staging, bytesPerRow }, size);
    gpu.device.queue.submit([encoder.finish()]);
    try {
      const bytes = new Uint8Array(await gpu.mapped(staging));
      const width = Math.min(size.width - 2 * margin, picture.width - left);
      for (let y = 0; y < Math.min(size.height - 2 * margin, picture.height - top); y++) {
        const start = (y + margin) * bytesPerRow + BYTES_PER_PIXEL * margin;
        picture.data.set(
          bytes.subarray(start, start + BYTES_PER_PIXEL * width),
          BYTES_PER_PIXEL * ((top + y) * picture.width + left),
        );
      }
    } finally {
      staging.unmap();
    }
  }
}
