import type { Size } from '../render/sizes.ts';
import { sceneCost } from '../scene/cost.ts';
import type { Scene } from '../scene/schema.ts';
import type { Camera } from '../scene/view.ts';
import { FramePacer } from './frame-pacer.ts';
import type { Picture } from './picture.ts';
import { ResolutionGovernor } from './quality.ts';
import { renderSize } from './render-size.ts';

/** Whoever owns the simulation that a loop shows. */
export interface Owner {
  /** True while the owner needs the simulation to stand still. */
  isInUse(): boolean;
  afterSteps(): void;
  reset(): void;
  onFailure(error: unknown): void;
}

/**
 * Keeps a picture up to date while its canvas is on the screen, and steps its simulation while `playing`. A frame in
 * which nothing has changed draws nothing.
 */
export class ViewLoop {
  playing = false;
  camera: Camera;
  private readonly canvas: HTMLCanvasElement;
  private readonly picture: Picture;
  private readonly owner: Owner;
  private readonly pacer: FramePacer;
  private readonly governor: ResolutionGovernor;
  private readonly visibility: IntersectionObserver;
  /** The last scene that the picture was prepared for. */
  private scene: Scene | undefined;
  private preparing: Promise<void> | undefined;
  /** The camera that the scene last had, as JSON. */
  private sceneCamera: string;
  /** What the last frame was drawn from. */
  private drawn: unknown[] = [];
  private request = 0;
  private isStopped = false;
  /** The time of the last frame that could take steps, in ms. It is undefined after a pause of any kind. */
  private steppedAt: number | undefined;

  constructor(canvas: HTMLCanvasElement, picture: Picture, owner: Owner) {
    this.canvas = canvas;
    this.picture = picture;
    this.owner = owner;
    this.camera = picture.simulation.scene.view.camera;
    this.sceneCamera = JSON.stringify(this.camera);
    this.pacer = new FramePacer(picture.quality.minFrameWork);
    this.governor = new ResolutionGovernor(picture.quality.maxPixels);
    this.visibility = new IntersectionObserver((entries) => this.setVisible(entries.at(-1)!.isIntersecting));
    this.visibility.observe(canvas);
  }

  /** Takes over the scene's camera if that has been changed, and returns the present camera. */
  followScene(): Camera {
    const { camera } = this.picture.simulation.scene.view;
    const text = JSON.stringify(camera);
    if (text !== this.sceneCamera) this.camera = camera;
    this.sceneCamera = text;
    return this.camera;
  }

  /** Resolves once the picture can draw the simulation's present scene. */
  prepare(): Promise<void> {
    const catchUp = async (): Promise<void> => {
      while (!this.isPrepared) {
        const { scene } = this.picture.simulation;
        await this.picture.prepare(scene);
        this.scene = scene;
      }
    };
    return (this.preparing ??= catchUp().finally(() => (this.preparing = undefined)));
  }

  get isPrepared(): boolean {
    return this.scene === this.picture.simulation.scene;
  }

  /** A canvas that has no place in the layout keeps its own resolution. */
  draw(size = this.layoutSize() ?? { width: this.canvas.width, height: this.canvas.height }): void {
    const { view } = this.picture.simulation.scene;
    this.drawn = this.inputsAt(size);
    if (size.width * size.height > 0) this.picture.draw({ ...view, camera: this.camera }, size);
  }

  stop(): void {
    this.playing = false;
    this.isStopped = true;
    this.visibility.disconnect();
    this.setVisible(false);
  }

  private layoutSize(): Size | undefined {
    return renderSize(this.canvas, this.governor.maxPixels);
  }

  private inputsAt({ width, height }: Size): unknown[] {
    const { scene, revision, steps } = this.picture.simulation;
    return [scene, revision, steps, this.followScene(), width, height];
  }

  private setVisible(isVisible: boolean): void {
    cancelAnimationFrame(this.request);
    this.steppedAt = undefined;
    const tick = (now: number): void => {
      this.request = requestAnimationFrame(tick);
      try {
        this.frame(now);
      } catch (error) {
        this.owner.onFailure(error);
      }
    };
    if (isVisible && !this.isStopped) this.request = requestAnimationFrame(tick);
  }

  private frame(now: number): void {
    const { picture, playing } = this;
    const size = this.layoutSize();
    if (!playing || !size) this.steppedAt = undefined;
    if (!size) return;
    if (playing && picture.hardware) this.governor.note(picture.busy, size.width * size.height);
    if (picture.busy) return;
    if (playing && !this.owner.isInUse()) this.play(now);
    if (!this.isPrepared) {
      // Most changes need no new kernel, so they are drawn before this frame is shown.
      if (!this.preparing)
        this.prepare()
          .then(() => this.drawChanges(size))
          .catch((error: unknown) => this.owner.onFailure(error));
    } else this.drawChanges(size);
  }

  private drawChanges(size: Size): void {
    if (this.isStopped || !this.isPrepared) return;
    if (this.inputsAt(size).some((input, index) => input !== this.drawn[index])) this.draw(size);
  }

  private play(now: number): void {
    const { scene, time } = this.picture.simulation;
    const { playbackSpeed, repeatAfter } = scene.view;
    const elapsed = (now - (this.steppedAt ?? now)) / 1000;
    this.steppedAt = now;
    if (repeatAfter > 0 && time >= repeatAfter) return this.owner.reset();
    const steps = this.pacer.stepsAfter(elapsed, { dt: scene.dt, playbackSpeed, stepCost: sceneCost(scene) });
    if (steps === 0) return;
    this.picture.step(steps);
    this.owner.afterSteps();
  }
}
