import { cached } from '../../core/cache.ts';
import { GpuBackend } from '../../gpu/backend.ts';
import type { GpuContext } from '../../gpu/device/context.ts';
import { stepRateOf } from '../../gpu/device/speed.ts';
import { tuningFor } from '../../gpu/device/tuning.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { preparePainting } from '../../render/gpu/painting.ts';
import { pickOnGpu } from '../../render/gpu/picker.ts';
import { Renderer } from '../../render/gpu/renderer.ts';
import type { PickHit, PickQuery } from '../../render/picking.ts';
import type { Size } from '../../render/sizes.ts';
import type { Warning } from '../../scene/warnings/remedies.ts';
import type { Scene } from '../../scene/schema.ts';
import { diagnose } from '../../simulation/accuracy/diagnose.ts';
import {
  resize,
  type Engine,
  type ExportContext,
  type GrabCommand,
  type EngineStatus,
  type TimedSnapshot,
} from './engine.ts';
import { qualityForRate, SOFTWARE_QUALITY, type Quality } from './quality.ts';

const FRAME_MS = 1000 / 60;

export class GpuEngine implements Engine {
  readonly kind: Engine['kind'];
  readonly adapter: string;
  readonly element = document.createElement('canvas');
  readonly maxPixels: number;
  readonly interactiveCount: number;
  readonly minFrameWork: number;
  private readonly backend: GpuBackend;
  private readonly renderer: Renderer;
  private readonly context: GPUCanvasContext;
  private readonly maxFramesInFlight: number;
  private framesInFlight = 0;
  private simulation!: GpuSimulation;

  /** The device's memory budget is divided equally among `engineCount` engines. */
  static async create(gpu: GpuContext, engineCount: number): Promise<GpuEngine> {
    const latencyMs = await cached(gpu, 'latency', () => gpu.roundTripMs());
    const quality = gpu.hardware ? qualityForRate(await stepRateOf(gpu)) : SOFTWARE_QUALITY;
    return new GpuEngine(gpu, await Renderer.create(gpu), quality, latencyMs, engineCount);
  }

  private constructor(
    gpu: GpuContext,
    renderer: Renderer,
    quality: Quality,
    latencyMs: number,
    engineCount: number,
  ) {
    const { device, hardware } = gpu;
    this.kind = hardware ? 'hardware' : 'software';
    this.adapter = gpu.adapter;
    this.maxPixels = quality.maxPixels;
    this.interactiveCount = quality.interactiveCount;
    this.minFrameWork = quality.minFrameWork;
    this.maxFramesInFlight = 2 + Math.min(Math.floor(latencyMs / FRAME_MS), 8);
    this.backend = new GpuBackend(gpu, { maxTotalBytes: tuningFor(gpu).maxTotalBytes / engineCount });
    this.renderer = renderer;
    this.context = this.element.getContext('webgpu') as GPUCanvasContext;
    this.context.configure({
      device,
      // Any other format costs the browser a copy, and crashes Firefox 153 when it composites in software.
      format: navigator.gpu.getPreferredCanvasFormat(),
      usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT,
    });
  }

  get busy(): boolean {
    return this.framesInFlight >= this.maxFramesInFlight;
  }

  async load(scene: Scene): Promise<void> {
    const next = await this.backend.create(scene);
    await preparePainting(this.backend.gpu, next, scene).catch((error: unknown) => {
      next.dispose();
      throw error;
    });
    (this.simulation as GpuSimulation | undefined)?.dispose();
    this.simulation = next;
  }

  async update(scene: Scene): Promise<void> {
    await preparePainting(this.backend.gpu, this.simulation, scene);
    this.simulation.update(scene);
  }

  reset(): void {
    this.simulation.reset();
  }

  frame(steps: number, size: Size): void {
    const { simulation } = this;
    resize(this.element, size);
    simulation.enqueueSteps(steps);
    this.renderer.draw(this.context.getCurrentTexture(), simulation, simulation.scene.view);
    this.framesInFlight++;
    const onDone = (): number => this.framesInFlight--;
    this.backend.gpu.device.queue.onSubmittedWorkDone().then(onDone, onDone);
  }

  async diagnose(): Promise<Warning[]> {
    return (await diagnose(this.simulation)).warnings;
  }

  async sample(): Promise<TimedSnapshot> {
    return { time: this.simulation.time, snapshot: await this.simulation.read() };
  }

  pick(query: PickQuery): Promise<PickHit | undefined> {
    return pickOnGpu(this.backend.gpu, this.simulation, query);
  }

  applyGrab({ method, id, vector, seconds }: GrabCommand): void {
    this.simulation[method](id, vector, seconds);
  }

  async withExportContext(use: (context: ExportContext) => Promise<void>): Promise<void> {
    const { gpuExportContext } = await import('./gpu-export-context.ts');
    try {
      await use(gpuExportContext(this.backend, this.simulation, this.renderer));
    } finally {
      await this.backend.gpu.idle();
    }
  }

  dispose(): void {
    (this.simulation as GpuSimulation | undefined)?.dispose();
    this.renderer.dispose();
    this.context.unconfigure();
  }

  async readStatus(): Promise<EngineStatus> {
    const { steps, time } = this.simulation;
    return { steps, time, ...(await this.simulation.countFates()) };
  }
}
