import { cached } from '../core/cache.ts';
import type { GpuContext } from '../gpu/device/context.ts';
import { stepRateOf } from '../gpu/device/speed.ts';
// Imported here, the picture's shaders arrive with the renderer and not a round trip later.
import '../gpu/shaders/draw-files.ts';
import type { GpuSimulation } from '../gpu/simulation.ts';
import { Renderer } from '../render/gpu/renderer.ts';
import type { Size } from '../render/sizes.ts';
import type { View } from '../scene/view.ts';
import { qualityForRate, SOFTWARE_QUALITY, type Quality } from './quality.ts';
import { resize } from './render-size.ts';

const FRAME_MS = 1000 / 60;

export async function qualityOf(gpu: GpuContext): Promise<Quality> {
  return gpu.hardware ? qualityForRate(await stepRateOf(gpu)) : SOFTWARE_QUALITY;
}

/** Draws a GPU simulation into a canvas, and counts the frames that the GPU has yet to finish. */
export class GpuCanvas {
  readonly quality: Quality;
  readonly renderer: Renderer;
  private readonly device: GPUDevice;
  private readonly context: GPUCanvasContext;
  private readonly maxFramesInFlight: number;
  private framesInFlight = 0;

  static async create(gpu: GpuContext, canvas: HTMLCanvasElement): Promise<GpuCanvas> {
    const latencyMs = await cached(gpu, 'latency', () => gpu.roundTripMs());
    const quality = await qualityOf(gpu);
    return new GpuCanvas(gpu, canvas, await Renderer.create(gpu), quality, latencyMs);
  }

  private constructor(
    { device }: GpuContext,
    canvas: HTMLCanvasElement,
    renderer: Renderer,
    quality: Quality,
    latencyMs: number,
  ) {
    this.device = device;
    this.renderer = renderer;
    this.quality = quality;
    this.maxFramesInFlight = 2 + Math.min(Math.floor(latencyMs / FRAME_MS), 8);
    this.context = canvas.getContext('webgpu') as GPUCanvasContext;
    this.context.configure({
      device,
      // Any other format costs the browser a copy, and crashes Firefox 153 when it composites in software.
      format: navigator.gpu.getPreferredCanvasFormat(),
      usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT,
    });
  }

  /** True while too many earlier frames are unfinished to submit another. */
  get busy(): boolean {
    return this.framesInFlight >= this.maxFramesInFlight;
  }

  draw(simulation: GpuSimulation, view: View, size: Size): void {
    resize(this.context.canvas as HTMLCanvasElement, size);
    this.renderer.draw(this.context.getCurrentTexture(), simulation, view);
    this.framesInFlight++;
    const onDone = (): number => this.framesInFlight--;
    this.device.queue.onSubmittedWorkDone().then(onDone, onDone);
  }

  dispose(): void {
    this.renderer.dispose();
    this.context.unconfigure();
  }
}
