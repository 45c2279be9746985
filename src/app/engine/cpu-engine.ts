import { InputError } from '../../core/errors.ts';
import { CENTRED, withFraming } from '../../render/camera.ts';
import { CanvasRenderer } from '../../render/canvas/renderer.ts';
import type { PickHit, PickQuery } from '../../render/picking.ts';
import type { Size } from '../../render/sizes.ts';
import { particleCount } from '../../scene/bodies/index.ts';
import type { Warning } from '../../scene/warnings/remedies.ts';
import type { Scene } from '../../scene/schema.ts';
import { WorkerClient } from '../worker-client.ts';
import type { CpuWorkerApi } from './cpu-worker.ts';
import { resize } from '../../view/render-size.ts';
import type { ExportContext } from '../export/context.ts';
import type { Engine, GrabCommand, EngineStatus, TimedSnapshot } from './engine.ts';

/** Particles are drawn on the main thread, and more than this would freeze it. */
const MAX_PARTICLES = 100_000;

/** Runs the f64 CPU backend in a worker, for browsers without WebGPU. */
export class CpuEngine implements Engine {
  readonly kind = 'cpu';
  readonly adapter = 'CPU, f64';
  readonly element = document.createElement('canvas');
  readonly maxPixels = 2_100_000;
  readonly interactiveCount = 3000;
  readonly minFrameWork = 2 ** 17;
  busy = false;
  private readonly worker = new WorkerClient<CpuWorkerApi>(
    new Worker(new URL('./cpu-worker.ts', import.meta.url), { type: 'module' }),
    'The CPU worker did not start, or has stopped.',
  );
  private readonly onFailure: (error: unknown) => void;
  private scene!: Scene;
  private readonly renderer = new CanvasRenderer(this.element.getContext('2d', { alpha: false })!);

  constructor(onFailure: (error: unknown) => void) {
    this.onFailure = onFailure;
  }

  async load(scene: Scene): Promise<void> {
    const count = particleCount(scene.bodies);
    if (count > MAX_PARTICLES)
      throw new InputError(`count: found ${count}; allowed without WebGPU: at most ${MAX_PARTICLES}`);
    await this.worker.call((cpu) => cpu.load(scene));
    this.scene = scene;
  }

  update(scene: Scene): void {
    this.scene = scene;
    this.worker.call((cpu) => cpu.update(scene)).catch(this.onFailure);
  }

  reset(): void {
    this.worker.call((cpu) => cpu.reset()).catch(this.onFailure);
  }

  frame(steps: number, size: Size, framing = CENTRED): void {
    this.busy = true;
    this.worker
      .call((cpu) => cpu.step(steps))
      .then(({ time, ...drawList }) => {
        resize(this.element, size);
        this.renderer.draw(withFraming(this.scene, framing), drawList, time);
        this.busy = false;
      })
      .catch(this.onFailure);
  }

  readStatus(): Promise<EngineStatus> {
    return this.worker.call((cpu) => cpu.readStatus());
  }

  diagnose(): Promise<Warning[]> {
    return this.worker.call((cpu) => cpu.diagnose());
  }

  sample(): Promise<TimedSnapshot> {
    return this.worker.call((cpu) => cpu.sample());
  }

  pick(query: PickQuery): Promise<PickHit | undefined> {
    return this.worker.call((cpu) => cpu.pick(query));
  }

  applyGrab(command: GrabCommand): void {
    this.worker.call((cpu) => cpu.applyGrab(command)).catch(this.onFailure);
  }

  async withExportContext(use: (context: ExportContext) => Promise<void>): Promise<void> {
    const [{ withCpuExportContext }, checkpoint] = await Promise.all([
      import('../export/cpu-context.ts'),
      this.worker.call((cpu) => cpu.save()),
    ]);
    await withCpuExportContext(checkpoint, this.element, use, (changed) =>
      this.worker.call((cpu) => cpu.restore(changed)),
    );
  }

  /** Lets the pending calls finish before it terminates the worker. */
  dispose(): void {
    const terminate = (): void => this.worker.terminate();
    this.worker.call((cpu) => cpu.idle()).then(terminate, terminate);
  }
}
