import type { GpuContext } from '../../gpu/device/context.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import type { View } from '../../scene/view.ts';
import type { Size } from '../sizes.ts';
import { rowPitchOf } from './cloud-layer.ts';
import { Allocations } from './passes.ts';
import { Renderer, type DrawOptions } from './renderer.ts';

/** Beyond this many pixels, dots and lines grow with the picture. */
const SCREEN_PIXELS = 1920 * 1080;

/** Rows from the top, four bytes a pixel. */
export interface Picture extends Size {
  data: Uint8Array<ArrayBuffer>;
}

export function magnificationOf({ width, height }: Size): number {
  return Math.max(1, Math.sqrt((width * height) / SCREEN_PIXELS));
}

/** The page's renderer on a target that can be read. Trails build up over its frames. */
export class OffscreenTarget {
  readonly renderer: Renderer;
  readonly size: Size;
  private readonly gpu: GpuContext;
  private readonly memory: Allocations;
  private target!: GPUTexture;
  private staging!: GPUBuffer;

  /** Lends `use` a film of a size that can be drawn in one piece. */
  static async use<Result>(
    gpu: GpuContext,
    size: Size,
    use: (film: OffscreenTarget) => Promise<Result>,
  ): Promise<Result> {
    const film = new OffscreenTarget(gpu, await Renderer.create(gpu), size);
    try {
      return await use(film);
    } finally {
      film.memory.destroy();
      film.renderer.dispose();
    }
  }

  private constructor(gpu: GpuContext, renderer: Renderer, size: Size) {
    this.gpu = gpu;
    this.renderer = renderer;
    this.size = size;
    this.memory = new Allocations(gpu.device);
  }

  /** Draws before it returns its promise. */
  async draw(simulation: GpuSimulation, view: View, framing?: DrawOptions): Promise<void> {
    const { gpu, size, memory } = this;
    await gpu.allocating(`a picture of ${size.width} × ${size.height} pixels`, () => {
      this.target ??= memory.own(
        gpu.device.createTexture({
          size,
          format: 'rgba8unorm',
          usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.COPY_SRC,
        }),
      );
      this.staging ??= memory.own(
        gpu.device.createBuffer({
          size: 4 * rowPitchOf(size) * size.height,
          usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
        }),
      );
      this.renderer.draw(this.target, simulation, view, framing ?? { magnification: magnificationOf(size) });
    });
    await gpu.idle();
  }

  /** Copies the last frame, less a margin, to `corner` in a picture, as far as it fits. */
  async copyTo(picture: Picture, [left, top] = [0, 0], margin = 0): Promise<void> {
    const { gpu, size, staging } = this;
    const bytesPerRow = 4 * rowPitchOf(size);
    const encoder = gpu.device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture: this.target }, { buffer: staging, bytesPerRow }, size);
    gpu.device.queue.submit([encoder.finish()]);
    try {
      const bytes = new Uint8Array(await gpu.mapped(staging));
      const width = Math.min(size.width - 2 * margin, picture.width - left);
      for (let y = 0; y < Math.min(size.height - 2 * margin, picture.height - top); y++) {
        const from = (y + margin) * bytesPerRow + 4 * margin;
        picture.data.set(bytes.subarray(from, from + 4 * width), 4 * ((top + y) * picture.width + left));
      }
    } finally {
      staging.unmap();
    }
  }
}
