import { InputError } from '../../core/errors.ts';
import { CanvasRenderer } from '../../render/canvas/renderer.ts';
import type { PickHit, PickQuery } from '../../render/picking.ts';
import type { Size } from '../../render/sizes.ts';
import { particleCount } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { WorkerClient } from '../worker-client.ts';
import type { CpuWorkerApi, State } from './cpu-worker.ts';
import {
  resize,
  type Engine,
  type ExportContext,
  type Handling,
  type Reading,
  type Sample,
} from './engine.ts';

/** Each particle is painted on the page's own thread, which more than this would freeze. */
const MOST_PARTICLES = 100_000;

/** The f64 reference in a worker, for browsers without WebGPU. */
export class CpuEngine implements Engine {
  readonly kind = 'cpu';
  readonly adapter = 'CPU, f64';
  readonly element = document.createElement('canvas');
  readonly maxPixels = 2_100_000;
  readonly fluidCount = 3000;
  readonly frameWork = 2 ** 17;
  busy = false;
  private readonly worker = new WorkerClient<CpuWorkerApi>(
    new Worker(new URL('./cpu-worker.ts', import.meta.url), { type: 'module' }),
    'The CPU worker did not start, or has stopped.',
  );
  private readonly onFailure: (error: unknown) => void;
  private scene!: Scene;
  private readonly painter = new CanvasRenderer(this.element.getContext('2d', { alpha: false })!);
  private latest!: Promise<State>;

  constructor(onFailure: (error: unknown) => void) {
    this.onFailure = onFailure;
  }

  async load(scene: Scene): Promise<void> {
    const count = particleCount(scene.bodies);
    if (count > MOST_PARTICLES)
      throw new InputError(`count: found ${count}; allowed without WebGPU: at most ${MOST_PARTICLES}`);
    await this.worker.call((cpu) => cpu.load(scene));
    this.scene = scene;
    this.latest = this.stateAfter(0);
  }

  update(scene: Scene): void {
    this.scene = scene;
    this.worker.call((cpu) => cpu.update(scene)).catch(this.onFailure);
  }

  reset(): void {
    this.worker.call((cpu) => cpu.reset()).catch(this.onFailure);
  }

  frame(steps: number, size: Size): void {
    this.busy = true;
    this.latest = this.stateAfter(steps);
    this.latest
      .then(({ dots, lines, time }) => {
        resize(this.element, size);
        this.painter.draw(this.scene, { dots, lines }, time);
        this.busy = false;
      })
      .catch(this.onFailure);
  }

  read(): Promise<Reading> {
    return this.latest;
  }

  sample(): Promise<Sample> {
    return this.worker.call((cpu) => cpu.sample());
  }

  pick(pointer: PickQuery): Promise<PickHit | undefined> {
    return this.worker.call((cpu) => cpu.pick(pointer));
  }

  handle(handling: Handling): void {
    this.worker.call((cpu) => cpu.handle(handling)).catch(this.onFailure);
  }

  async lend(use: (loan: ExportContext) => Promise<void>): Promise<void> {
    const [{ lendCopy }, saved] = await Promise.all([
      import('../files/cpu-export-context.ts'),
      this.worker.call((cpu) => cpu.save()),
    ]);
    await lendCopy(saved, this.element, use, (changed) => this.worker.call((cpu) => cpu.restore(changed)));
  }

  /** Whoever still waits for an answer gets it first. */
  dispose(): void {
    const end = (): void => this.worker.terminate();
    this.worker.call((cpu) => cpu.idle()).then(end, end);
  }

  private stateAfter(steps: number): Promise<State> {
    return this.worker.call((cpu) => cpu.step(steps));
  }
}
