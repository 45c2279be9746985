import type { Size } from '../render/passes.ts';
import type { Picked, Pointer } from '../render/pointing.ts';
import type { Scene } from '../scene/schema.ts';
import type { Camera } from '../scene/view.ts';
import type { Reply, Request, State } from './cpu-worker.ts';
import { resize, type Engine, type Handling, type Reading, type Sample } from './engine.ts';
import { paintFlat } from './flat-picture.ts';

/** A slower fade would never finish in a canvas's 8 bits. */
const MAX_TRAIL_SHARE = 0.9;

/** The f64 reference in a worker, for browsers without WebGPU. */
export class CpuEngine implements Engine {
  readonly kind = 'cpu';
  readonly adapter = 'CPU, f64';
  readonly element = document.createElement('canvas');
  readonly maxPixels = 2_100_000;
  readonly fluidCount = 3000;
  readonly frameWork = 2 ** 17;
  busy = false;
  private readonly worker = new Worker(new URL('./cpu-worker.ts', import.meta.url), { type: 'module' });
  private readonly waiting: ((reply: Reply) => void)[] = [];
  private readonly onFailure: (error: unknown) => void;
  private scene!: Scene;
  private painted: { time: number; camera?: Camera } = { time: 0 };
  private latest!: Promise<State>;

  constructor(onFailure: (error: unknown) => void) {
    this.onFailure = onFailure;
    this.worker.addEventListener('message', ({ data }: MessageEvent<Reply>) => this.waiting.shift()?.(data));
    this.worker.addEventListener('error', () => onFailure(new Error('The CPU worker did not start.')));
  }

  async load(scene: Scene): Promise<void> {
    await this.ask({ load: scene });
    this.scene = scene;
    this.latest = this.stateAfter(0);
  }

  update(scene: Scene): void {
    this.scene = scene;
    this.ask({ update: scene }).catch(this.onFailure);
  }

  reset(): void {
    this.ask({ reset: true }).catch(this.onFailure);
  }

  frame(steps: number, size: Size): void {
    this.busy = true;
    this.latest = this.stateAfter(steps);
    this.latest
      .then(({ dots, lines, time }) => {
        const { camera, trails } = this.scene.view;
        const continues = trails > 0 && time > this.painted.time && camera === this.painted.camera;
        const trailShare = continues
          ? Math.min(Math.exp((this.painted.time - time) / trails), MAX_TRAIL_SHARE)
          : 0;
        this.painted = { time, camera };
        resize(this.element, size);
        paintFlat(
          this.element.getContext('2d', { alpha: false })!,
          this.scene,
          { dots, lines },
          time,
          trailShare,
        );
        this.busy = false;
      })
      .catch(this.onFailure);
  }

  read(): Promise<Reading> {
    return this.latest;
  }

  async sample(): Promise<Sample> {
    return (await this.ask({ sample: true })).sample!;
  }

  async pick(pointer: Pointer): Promise<Picked | undefined> {
    return (await this.ask({ pick: pointer })).picked;
  }

  handle(handling: Handling): void {
    this.ask({ handle: handling }).catch(this.onFailure);
  }

  private async stateAfter(steps: number): Promise<State> {
    return (await this.ask({ steps })).state!;
  }

  private async ask(request: Request): Promise<Reply> {
    const reply = await new Promise<Reply>((resolve) => {
      this.waiting.push(resolve);
      this.worker.postMessage(request);
    });
    if (reply.problem !== undefined) throw new Error(reply.problem);
    return reply;
  }
}
