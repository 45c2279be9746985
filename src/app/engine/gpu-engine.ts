import { GpuBackend } from '../../gpu/backend.ts';
import type { GpuContext } from '../../gpu/device/context.ts';
import { tuningFor } from '../../gpu/device/tuning.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { CENTRED, withFraming } from '../../render/camera.ts';
import { preparePainting } from '../../render/gpu/painting.ts';
import type { ChannelReading } from '../../render/palettes.ts';
import type { PickHit, PickQuery } from '../../render/picking.ts';
import type { Size } from '../../render/sizes.ts';
import type { Warning } from '../../scene/warnings/remedies.ts';
import type { Scene } from '../../scene/schema.ts';
import { GpuCanvas } from '../../view/gpu-canvas.ts';
import type { ExportContext } from '../export/context.ts';
import type { Engine, GrabCommand, EngineStatus, TimedSnapshot } from './engine.ts';

export class GpuEngine implements Engine {
  readonly kind: Engine['kind'];
  readonly adapter: string;
  readonly element: HTMLCanvasElement;
  readonly maxPixels: number;
  readonly interactiveCount: number;
  readonly minFrameWork: number;
  private readonly backend: GpuBackend;
  private readonly canvas: GpuCanvas;
  private simulation!: GpuSimulation;

  /** The device's memory budget is divided equally among `engineCount` engines. */
  static async create(gpu: GpuContext, engineCount: number): Promise<GpuEngine> {
    const element = document.createElement('canvas');
    return new GpuEngine(gpu, element, await GpuCanvas.create(gpu, element), engineCount);
  }

  private constructor(gpu: GpuContext, element: HTMLCanvasElement, canvas: GpuCanvas, engineCount: number) {
    this.kind = gpu.hardware ? 'hardware' : 'software';
    this.adapter = gpu.adapter;
    this.maxPixels = canvas.quality.maxPixels;
    this.interactiveCount = canvas.quality.interactiveCount;
    this.minFrameWork = canvas.quality.minFrameWork;
    this.backend = new GpuBackend(gpu, { maxTotalBytes: tuningFor(gpu).maxTotalBytes / engineCount });
    this.element = element;
    this.canvas = canvas;
  }

  get busy(): boolean {
    return this.canvas.busy;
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

  frame(steps: number, size: Size, framing = CENTRED): void {
    const { simulation } = this;
    simulation.enqueueSteps(steps);
    this.canvas.draw(simulation, withFraming(simulation.scene, framing).view, size);
  }

  async diagnose(): Promise<Warning[]> {
    const { diagnose } = await import('../../simulation/accuracy/diagnose.ts');
    return (await diagnose(this.simulation)).warnings;
  }

  async sample(): Promise<TimedSnapshot> {
    const { time } = this.simulation;
    const [snapshot, channels] = await Promise.all([this.simulation.read(), this.readChannels('list')]);
    return { time, snapshot, channels };
  }

  async pick(query: PickQuery): Promise<PickHit | undefined> {
    const { pickOnGpu } = await import('../../render/gpu/picker.ts');
    return pickOnGpu(this.backend.gpu, this.simulation, query);
  }

  applyGrab({ method, id, vector, seconds }: GrabCommand): void {
    this.simulation[method](id, vector, seconds);
  }

  async withExportContext(use: (context: ExportContext) => Promise<void>): Promise<void> {
    const { gpuExportContext } = await import('../export/gpu-context.ts');
    try {
      await use(gpuExportContext(this.backend, this.simulation, this.canvas.renderer));
    } finally {
      await this.backend.gpu.idle();
    }
  }

  dispose(): void {
    (this.simulation as GpuSimulation | undefined)?.dispose();
    this.canvas.dispose();
  }

  async readStatus(): Promise<EngineStatus> {
    const { steps, time } = this.simulation;
    const [counts, channelCounts] = await Promise.all([
      this.simulation.countFates(),
      this.readChannels('count'),
    ]);
    return { steps, time, ...counts, channelCounts };
  }

  private async readChannels(what: 'count' | 'list'): Promise<ChannelReading | undefined> {
    const { simulation } = this;
    const { readChannels } = await import('../../render/gpu/channels.ts');
    return readChannels(this.backend.gpu, this.canvas.renderer, simulation, what);
  }
}
