import { isGenerated, particleCount, type Body } from '../scene/bodies/index.ts';
import { withCount } from '../scene/edit.ts';
import { messageOf } from '../core/errors.ts';
import type { Vector } from '../scene/fields.ts';
import type { Scene } from '../scene/schema.ts';
import { samePhysics, sameStructure } from '../simulation/structure.ts';
import { downsized } from '../scene/downsize.ts';
import type { Camera } from '../scene/view.ts';
import type { Engine, Handling, ExportContext } from './engine/engine.ts';

/** What the user has asked for, and its way into the engine. It fires `change` when anything differs, and `failure`. */
export class Session extends EventTarget {
  engine: Engine;
  /** Why the engine has stopped, until it is replaced. */
  failure: Error | undefined;
  /** An export has the simulation, and no frame may touch it. */
  lent = false;
  /** The scene that is running. */
  scene!: Scene;
  paused = false;
  /** The user has typed a count since the scene was opened. */
  countChosen = false;
  /** Single steps that the next frame is to take. */
  stepsAsked = 0;
  /** The scene is only passing, such as a replay, and must not replace the user's own in the address. */
  standsIn = false;
  /** Grows whenever the particles start again. */
  run = 0;
  /** The simulated seconds of this run that frames have shown. */
  time = 0;
  /** This run's physics has been changed, or a particle moved by hand. */
  disturbed = false;
  /** By particle id. */
  readonly movedAnchors = new Map<number, Vector>();
  /** The bodies whose counts give the shares of a total, which a detour through a tiny total would round away. */
  private shares: readonly Body[] = [];
  private queue: Promise<unknown> = Promise.resolve();

  constructor(engine: Engine) {
    super();
    this.engine = engine;
  }

  /** Starts a scene, with `count` particles if given. `restore` may put it elsewhere than at its start. */
  open(scene: Scene, count?: number, restore?: (loan: ExportContext) => Promise<void>): Promise<void> {
    return this.inTurn(async () => {
      await this.start(count === undefined ? scene : withCount(scene, count));
      this.shares = scene.bodies;
      this.countChosen = false;
      if (!restore) return;
      this.disturbed = true;
      await this.lendNow(restore);
    });
  }

  /** Numbers apply live; a change of structure starts again. A refused edit changes nothing. */
  edit(change: (scene: Scene) => Scene): Promise<void> {
    return this.inTurn(async () => {
      const scene = change(this.scene);
      if (
        sameStructure(this.scene, scene) &&
        scene.view.compare.join('\n') === this.scene.view.compare.join('\n')
      ) {
        this.engine.update(scene);
        this.disturbed ||= !samePhysics(this.scene, scene);
        this.scene = scene;
        return;
      }
      const recounted = particleCount(scene.bodies) !== particleCount(this.scene.bodies);
      await this.start(scene);
      if (!recounted) return;
      this.shares = scene.bodies;
      this.countChosen = true;
    });
  }

  setCount(total: number): Promise<void> {
    return this.inTurn(async () => {
      await this.start(withCount(this.withFullCounts(), total));
      this.countChosen = true;
    });
  }

  /** The running scene with the counts that it had before any total was set. */
  withFullCounts(): Scene {
    const bodies = this.scene.bodies.map((body, index) => {
      const share = this.shares[index]!;
      return isGenerated(share) ? { ...body, count: share.count } : body;
    });
    return { ...this.scene, bodies };
  }

  moveCamera(move: (camera: Camera) => Camera): Promise<void> {
    return this.edit((scene) => ({ ...scene, view: { ...scene.view, camera: move(scene.view.camera) } }));
  }

  setPaused(paused: boolean): void {
    this.paused = paused;
    this.announce();
  }

  stepOnce(): void {
    this.stepsAsked++;
    this.setPaused(true);
  }

  reset(): Promise<void> {
    return this.inTurn(async () => {
      this.engine.reset();
      this.beginRun();
    });
  }

  /** Does nothing once the run in which the particle was grabbed is over. */
  handle(run: number, handling: Handling): Promise<void> {
    return this.inTurn(async () => {
      if (run !== this.run) return;
      this.engine.handle(handling);
      this.disturbed = true;
      if (handling.verb === 'moveAnchor') this.movedAnchors.set(handling.id, handling.vector);
    });
  }

  /** Whatever else is asked for meanwhile waits its turn. The run goes on from where `use` leaves it. */
  lend(use: (loan: ExportContext) => Promise<void>, tile: number): Promise<void> {
    return this.inTurn(() => this.lendNow(use, tile));
  }

  /** One failure shows in many places, some of them long after. Only the first counts. */
  fail(engine: Engine, error: unknown): void {
    if (engine !== this.engine || this.failure) return;
    this.failure = new Error(messageOf(error));
    this.dispatchEvent(new Event('failure'));
  }

  /** Starts the scene on another engine, with fewer particles if that is of a slower kind. */
  replaceEngine(open: () => Promise<Engine>): Promise<void> {
    return this.inTurn(async () => {
      const old = this.engine;
      old.dispose();
      const engine = await open();
      const scene =
        engine.fluidCount < old.fluidCount ? downsized(this.scene, engine.fluidCount) : this.scene;
      await engine.load(scene).catch((error: unknown) => {
        engine.dispose();
        throw error;
      });
      old.element.replaceWith(engine.element);
      this.countChosen &&= scene === this.scene;
      Object.assign(this, { engine, scene, failure: undefined });
      this.beginRun();
    });
  }

  /** Resolves once everything asked for so far has been done or refused. */
  async settled(): Promise<void> {
    await this.queue;
  }

  private async start(scene: Scene): Promise<void> {
    await this.engine.load(scene);
    this.scene = scene;
    this.beginRun();
  }

  private async lendNow(use: (loan: ExportContext) => Promise<void>, tile?: number): Promise<void> {
    let moved = false;
    this.lent = true;
    try {
      await this.engine.lend(async (loan) => {
        const { revision } = loan.simulation;
        await use(loan).finally(() => {
          moved = loan.simulation.revision !== revision;
          this.time = loan.simulation.time;
        });
      }, tile);
    } finally {
      this.lent = false;
      // One tile alone has moved on.
      if (moved && this.scene.view.compare.length > 0) {
        this.engine.reset();
        this.beginRun();
      }
    }
  }

  private beginRun(): void {
    this.stepsAsked = 0;
    this.run++;
    this.time = 0;
    this.disturbed = false;
    this.movedAnchors.clear();
  }

  /** Loading takes time, and an edit made meanwhile must apply to what was loaded. */
  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work).finally(() => this.announce());
    this.queue = done.catch(() => undefined);
    return done;
  }

  private announce(): void {
    this.dispatchEvent(new Event('change'));
  }
}
