import { isGenerated, particleCount, type Body } from '../scene/bodies/index.ts';
import { withCount } from '../scene/edit.ts';
import { messageOf } from '../core/errors.ts';
import type { Vector } from '../scene/fields.ts';
import type { Warning } from '../scene/warnings/remedies.ts';
import type { Scene } from '../scene/schema.ts';
import { samePhysics, sameStructure } from '../simulation/structure.ts';
import { downsized } from '../scene/downsize.ts';
import type { Camera } from '../scene/view.ts';
import type { Engine, GrabCommand } from './engine/engine.ts';
import type { ExportContext } from './export/context.ts';
import { SerialQueue } from '../core/serial-queue.ts';

/**
 * The page's state, and the only route by which user actions reach the engine. It fires `change` after every action,
 * and `failure` when the engine stops.
 */
export class Session extends EventTarget {
  engine: Engine;
  /** Why the engine has stopped, until it is replaced. */
  failure: Error | undefined;
  /** True while an export has exclusive use of the simulation, during which the frame loop must not touch it. */
  isExporting = false;
  /** The scene that is running. */
  scene!: Scene;
  paused = false;
  /** The jobs that need the processor, which a software adapter shares with them. The scene stands still meanwhile. */
  urgentJobs = 0;
  /** The user has typed a count since the scene was opened. */
  isCountUserSet = false;
  /** The steps that the Step button has queued for the next frame. */
  queuedSteps = 0;
  /** The scene is temporary, such as a replay, and must not replace the user's own in the URL. */
  isTemporary = false;
  /** Identifies the run. It is incremented whenever the simulation restarts, so that late results can be dropped. */
  runId = 0;
  /** The simulated time of the last frame, in s. */
  time = 0;
  /** The user has changed this run's physics or grabbed a particle, so closed-form solutions no longer apply. */
  disturbed = false;
  /** The user has grabbed a particle or an anchor in this run. */
  grabbed = false;
  /** The tether anchors that the user has dragged, by particle id. */
  readonly movedAnchors = new Map<number, Vector>();
  /**
   * The bodies with their original counts. A new total is divided in these proportions, which would be lost to rounding
   * if they were taken from the running scene after a very small total.
   */
  private originalBodies: readonly Body[] = [];
  private readonly queue = new SerialQueue();

  constructor(engine: Engine) {
    super();
    this.engine = engine;
  }

  /** Starts a scene, with `count` particles if given. `restore` can then load a checkpoint into the simulation. */
  open(scene: Scene, count?: number, restore?: (context: ExportContext) => Promise<void>): Promise<void> {
    return this.enqueue(async () => {
      await this.load(count === undefined ? scene : withCount(scene, count));
      this.originalBodies = scene.bodies;
      this.isCountUserSet = false;
      if (!restore) return;
      this.disturbed = true;
      await this.runExport(restore);
    });
  }

  /**
   * Applies a change of parameters to the running simulation. A change of structure restarts it, and an invalid edit
   * changes nothing.
   */
  edit(change: (scene: Scene) => Scene): Promise<void> {
    return this.enqueue(async () => {
      const scene = change(this.scene);
      if (
        sameStructure(this.scene, scene) &&
        scene.view.compare.join('\n') === this.scene.view.compare.join('\n')
      ) {
        await this.engine.update(scene);
        this.disturbed ||= !samePhysics(this.scene, scene);
        this.scene = scene;
        return;
      }
      const countChanged = particleCount(scene.bodies) !== particleCount(this.scene.bodies);
      await this.load(scene);
      if (!countChanged) return;
      this.originalBodies = scene.bodies;
      this.isCountUserSet = true;
    });
  }

  setCount(total: number): Promise<void> {
    return this.enqueue(async () => {
      await this.load(withCount(this.withOriginalCounts(), total));
      this.isCountUserSet = true;
    });
  }

  /** The running scene with the counts that it had before any total was set. */
  withOriginalCounts(): Scene {
    const bodies = this.scene.bodies.map((body, index) => {
      const original = this.originalBodies[index]!;
      return isGenerated(original) ? { ...body, count: original.count } : body;
    });
    return { ...this.scene, bodies };
  }

  moveCamera(move: (camera: Camera) => Camera): Promise<void> {
    return this.edit((scene) => ({ ...scene, view: { ...scene.view, camera: move(scene.view.camera) } }));
  }

  setPaused(paused: boolean): void {
    this.paused = paused;
    this.notifyChange();
  }

  stepOnce(): void {
    this.queuedSteps++;
    this.setPaused(true);
  }

  reset(): Promise<void> {
    return this.enqueue(async () => {
      this.engine.reset();
      this.beginRun();
    });
  }

  /** Does nothing once the run in which the particle was grabbed is over. */
  applyGrab(runId: number, command: GrabCommand): Promise<void> {
    return this.enqueue(async () => {
      if (runId !== this.runId) return;
      this.engine.applyGrab(command);
      this.disturbed = true;
      this.grabbed = true;
      if (command.method === 'moveAnchor') this.movedAnchors.set(command.id, command.vector);
    });
  }

  /**
   * Gives `use` exclusive access to the simulation. Other actions wait, and the run continues from where `use` leaves
   * it.
   */
  withExportContext(use: (context: ExportContext) => Promise<void>, tile: number): Promise<void> {
    return this.enqueue(() => this.runExport(use, tile));
  }

  /**
   * Records that an engine has failed. One failure rejects many calls, some much later, so only the first is reported.
   */
  fail(engine: Engine, error: unknown): void {
    if (engine !== this.engine || this.failure) return;
    this.failure = new Error(messageOf(error));
    this.dispatchEvent(new Event('failure'));
  }

  /** Restarts the scene on a new engine, with fewer particles if the new one is of a slower kind. */
  replaceEngine(open: () => Promise<Engine>): Promise<void> {
    return this.enqueue(async () => {
      const old = this.engine;
      old.dispose();
      const engine = await open();
      const scene =
        engine.kind !== old.kind && engine.interactiveCount < old.interactiveCount
          ? downsized(this.scene, engine.interactiveCount)
          : this.scene;
      await engine.load(scene).catch((error: unknown) => {
        engine.dispose();
        throw error;
      });
      old.element.replaceWith(engine.element);
      this.isCountUserSet &&= scene === this.scene;
      Object.assign(this, { engine, scene, failure: undefined });
      this.beginRun();
    });
  }

  /** Measures the run's accuracy. It is queued, so that no action disposes of the simulation between its reads. */
  diagnose(): Promise<Warning[]> {
    return this.queue.add(() => this.engine.diagnose());
  }

  /** Resolves once every action so far has finished or failed. */
  settled(): Promise<void> {
    return this.queue.idle();
  }

  private async load(scene: Scene): Promise<void> {
    await this.engine.load(scene);
    this.scene = scene;
    this.beginRun();
  }

  private async runExport(use: (context: ExportContext) => Promise<void>, tile?: number): Promise<void> {
    let stepped = false;
    this.isExporting = true;
    try {
      await this.engine.withExportContext(async (context) => {
        const { revision } = context.simulation;
        await use(context).finally(() => {
          stepped = context.simulation.revision !== revision;
          this.time = context.simulation.time;
        });
      }, tile);
    } finally {
      this.isExporting = false;
      // The export stepped only one tile of a comparison, so restart them all to keep them in sync.
      if (stepped && this.scene.view.compare.length > 0) {
        this.engine.reset();
        this.beginRun();
      }
    }
  }

  private beginRun(): void {
    this.queuedSteps = 0;
    this.runId++;
    this.time = 0;
    this.disturbed = false;
    this.grabbed = false;
    this.movedAnchors.clear();
  }

  /** Actions run one at a time, because an edit made while a scene is loading must apply to the loaded scene. */
  private enqueue(work: () => Promise<void>): Promise<void> {
    return this.queue.add(() => work().finally(() => this.notifyChange()));
  }

  private notifyChange(): void {
    this.dispatchEvent(new Event('change'));
  }
}
