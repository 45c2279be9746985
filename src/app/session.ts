import { messageOf } from '../core/errors.ts';
import { SerialQueue } from '../core/serial-queue.ts';
import { CENTRED, withFraming } from '../render/camera.ts';
import { bodySize, resized, isGenerated } from '../scene/bodies/index.ts';
import { firstDifference } from '../scene/difference.ts';
import { downsized } from '../scene/downsize.ts';
import { withCount } from '../scene/edit.ts';
import { valueAt, type Path } from '../scene/json-schema.ts';
import type { Scene } from '../scene/schema.ts';
import type { Camera } from '../scene/view.ts';
import type { Warning } from '../scene/warnings/remedies.ts';
import { samePhysics, sameStructure } from '../simulation/structure.ts';
import type { Engine, GrabCommand } from './engine/engine.ts';
import type { ExportContext } from './export/context.ts';
import { countsAfter, type Counts } from './original-counts.ts';
import { Run } from './run.ts';
import { UndoStack } from './undo-stack.ts';

interface EditOptions {
  /** Restarts the run, even if the edit could apply to it. */
  restarts?: boolean;
  /** False for a change that is not the user's own. */
  isUndoable?: boolean;
  /** Gives the selection in the edited scene. */
  selects?: (scene: Scene) => Path | undefined;
}

/** What Undo restores. */
interface EditState {
  scene: Scene;
  counts: Counts;
  selection: Path | undefined;
  restarts: boolean;
}

/**
 * The page's state, and the only route by which user actions reach the engine. It fires `change` after every action,
 * `open` when another scene has replaced the last, `framing` when the picture has moved within the stage, `stop` when
 * the run has reached its `stopAtStep`, and `failure` when the engine stops.
 */
export class Session extends EventTarget {
  engine: Engine;
  /** Why the engine has stopped, until it is replaced. */
  failure: Error | undefined;
  /** True while an export has exclusive use of the simulation, during which the frame loop must not touch it. */
  isExporting = false;
  /** The scene that is running. */
  scene!: Scene;
  run = new Run();
  paused = false;
  /** The user is dragging a body's handle. The scene stays at its start meanwhile. */
  isPlacingBody = false;
  /** The jobs that need the processor, which a software adapter shares with them. The scene stands still meanwhile. */
  urgentJobs = 0;
  framing = CENTRED;
  /** The path of the body, collider, attractor or force whose fields the panel shows. */
  selection: Path | undefined;
  readonly history = new UndoStack<EditState>();
  private counts: Counts = { originalBodies: [], isCountUserSet: false };
  private readonly queue = new SerialQueue();

  constructor(engine: Engine) {
    super();
    this.engine = engine;
  }

  /** The simulated time of the last frame, in s. */
  get time(): number {
    return this.run.time;
  }

  get isCountUserSet(): boolean {
    return this.counts.isCountUserSet;
  }

  /** The scene with the camera that the stage shows it through. */
  get framedScene(): Scene {
    return withFraming(this.scene, this.framing);
  }

  /** Starts a scene, with `count` particles if given. `restore` can then load a checkpoint into the simulation. */
  open(scene: Scene, count?: number, restore?: (context: ExportContext) => Promise<void>): Promise<void> {
    return this.enqueue(async () => {
      await this.load(count === undefined ? scene : withCount(scene, count));
      this.counts = { originalBodies: scene.bodies, isCountUserSet: false };
      this.selection = undefined;
      this.history.clear();
      this.dispatchEvent(new Event('open'));
      if (!restore) return;
      this.run.isResumed = true;
      await this.runExport(async (context) => {
        await restore(context);
        const { steps, time } = context.simulation;
        Object.assign(this.run, { steps, time });
      });
    });
  }

  /**
   * Applies a change of parameters to the running simulation. A change of structure restarts it, and an invalid edit
   * changes nothing.
   */
  edit(change: (scene: Scene) => Scene, options: EditOptions = {}): Promise<void> {
    return this.undoably(options, async () => {
      const before = this.scene;
      await this.apply(change(before), options.restarts);
      this.counts = countsAfter(this.counts, before.bodies, this.scene.bodies);
      if (options.selects) this.selection = options.selects(this.scene);
    });
  }

  setCount(total: number): Promise<void> {
    return this.undoably({}, async () => {
      await this.load(withCount(this.withOriginalCounts(), total));
      this.counts = { ...this.counts, isCountUserSet: true };
    });
  }

  /** Undoes the last edit, or redoes the last that was undone. The camera stays where it is. */
  retrace(direction: 'undo' | 'redo'): Promise<void> {
    return this.enqueue(async () => {
      const state = this.history.states[direction].at(-1);
      if (!state) return;
      const { scene, counts, selection } = this;
      const view = { ...state.scene.view, camera: scene.view.camera };
      await this.apply({ ...state.scene, view }, state.restarts);
      [this.counts, this.selection] = [state.counts, state.selection];
      this.history.move(direction, { ...state, scene, counts, selection });
    });
  }

  /** The running scene with the counts that it had before any total was set. */
  withOriginalCounts(): Scene {
    const { originalBodies } = this.counts;
    const bodies = this.scene.bodies.map((body, index) => resized(body, bodySize(originalBodies[index]!)));
    return { ...this.scene, bodies };
  }

  moveCamera(move: (camera: Camera) => Camera): Promise<void> {
    const moved = (camera: Camera): Camera => ({
      ...move(camera),
      // The framing shrinks the picture as a greater distance would, and a pan has to keep up with the pointer.
      target: move({ ...camera, distance: camera.distance / this.framing.scale }).target,
    });
    return this.edit((scene) => ({ ...scene, view: { ...scene.view, camera: moved(scene.view.camera) } }), {
      isUndoable: false,
    });
  }

  select(path?: Path): void {
    this.selection = path;
    this.notifyChange();
  }

  setPaused(paused: boolean): void {
    this.paused = paused;
    this.notifyChange();
  }

  stepOnce(): void {
    this.run.queuedSteps++;
    this.setPaused(true);
  }

  reset(): Promise<void> {
    return this.enqueue(async () => this.restart());
  }

  /** Does nothing once the run in which the particle was grabbed is over. */
  applyGrab(run: Run, command: GrabCommand): Promise<void> {
    return this.enqueue(async () => {
      if (run !== this.run) return;
      this.engine.applyGrab(command);
      run.grabbedAt = run.time;
      if (command.method === 'moveAnchor') run.movedAnchors.set(command.id, command.vector);
    });
  }

  /** Gives `use` exclusive access to the simulation, which it must not step. Other actions wait. */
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
      if (scene !== this.scene) {
        this.counts = { ...this.counts, isCountUserSet: false };
        this.history.clear();
      }
      Object.assign(this, { engine, scene, failure: undefined, run: new Run() });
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
    this.run = new Run();
  }

  private restart(): void {
    this.engine.reset();
    this.run = new Run();
  }

  private async apply(scene: Scene, restarts = false): Promise<void> {
    const before = this.scene;
    if (!sameStructure(before, scene) || scene.view.compare.join('\n') !== before.view.compare.join('\n'))
      return this.load(scene);
    await this.engine.update(scene);
    this.scene = scene;
    if (samePhysics(before, scene)) return;
    // Before the first step a restart loses nothing, except that it would suit a cloud's speeds to changed forces.
    const isAtStart = this.run.steps === 0 && !this.run.disturbance;
    const keepsSpeeds =
      !scene.bodies.some(isGenerated) || samePhysics(before, { ...before, forces: scene.forces });
    if (restarts || (isAtStart && keepsSpeeds)) this.restart();
    else this.run.noteEdit(before, scene);
  }

  private undoably(
    { restarts = false, isUndoable = true }: EditOptions,
    work: () => Promise<void>,
  ): Promise<void> {
    const { gesture } = this.history;
    return this.enqueue(async () => {
      const { scene, counts, selection } = this;
      await work();
      if (this.selection && valueAt(this.scene, this.selection) === undefined) this.selection = undefined;
      if (isUndoable && firstDifference(scene, this.scene, []) !== undefined)
        this.history.record({ scene, counts, selection, restarts }, gesture);
    });
  }

  private async runExport(use: (context: ExportContext) => Promise<void>, tile?: number): Promise<void> {
    this.isExporting = true;
    try {
      await this.engine.withExportContext(use, tile);
    } finally {
      this.isExporting = false;
    }
  }

  /** Actions run one at a time, because an edit made while a scene is loading must apply to the loaded scene. */
  private enqueue(work: () => Promise<void>): Promise<void> {
    return this.queue.add(() => work().finally(() => this.notifyChange()));
  }

  private notifyChange(): void {
    this.dispatchEvent(new Event('change'));
  }
}
