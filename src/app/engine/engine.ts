import type { TaskOptions } from '../../core/task.ts';
import type { Picture } from '../../render/gpu/offscreen-target.ts';
import type { PickHit, PickQuery } from '../../render/picking.ts';
import type { Size } from '../../render/sizes.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Warning } from '../../scene/warnings/remedies.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Backend } from '../../simulation/backend.ts';
import type { FateCounts } from '../../simulation/fates.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import type { Snapshot } from '../../simulation/snapshot.ts';

export interface EngineStatus extends FateCounts {
  steps: number;
  /** The simulated time, in s. */
  time: number;
}

export interface TimedSnapshot {
  /** The simulated time, in s. */
  time: number;
  snapshot: Snapshot;
}

/** A call of one of the simulation's methods for dragging a particle or an anchor. */
export interface GrabCommand {
  method: 'hold' | 'release' | 'moveAnchor';
  id: number;
  /** The position to move to, in m. For `release`, the velocity, in m/s. */
  vector: Vector;
  seconds?: number;
}

/** The running simulation, for an export to read, draw and step. */
export interface ExportContext {
  simulation: Simulation;
  backend: Pick<Backend, 'kind' | 'adapter'>;
  /** Renders a still image, including the trails that are on the screen. */
  renderStill: (size: Size, options: TaskOptions) => Promise<Picture>;
  /** Renders a sequence of frames. Each call of `renderFrame` returns an image that is valid until the next call. */
  renderSequence: (size: Size, use: (renderFrame: () => Promise<Picture>) => Promise<void>) => Promise<void>;
}

/** Steps and draws a scene for the page, on the GPU or on the CPU in a worker. */
export interface Engine {
  readonly kind: 'hardware' | 'software' | 'cpu';
  readonly adapter: string;
  /** The element that the engine draws into. */
  readonly element: HTMLElement;
  /** A view with more pixels than this is rendered at a lower resolution and scaled up. */
  readonly maxPixels: number;
  /** The most particles that run at an interactive frame rate. A built-in scene starts with no more. */
  readonly interactiveCount: number;
  /** The particle-steps that a frame may always take, however slow the frames are. */
  readonly minFrameWork: number;
  /** True while too many earlier frames are unfinished to submit another. */
  readonly busy: boolean;
  /** Starts a scene. If that fails, the previous scene keeps running. */
  load(scene: Scene): Promise<void>;
  /** The old scene keeps running while a new view's kernel compiles. */
  update(scene: Scene): Promise<void> | void;
  reset(): void;
  /** Takes steps and draws, without waiting for either. */
  frame(steps: number, size: Size): void;
  readStatus(): Promise<EngineStatus>;
  /** The warnings about what the run has measured of its own accuracy. */
  diagnose(): Promise<Warning[]>;
  /** Reads back every particle's state after the last frame. */
  sample(): Promise<TimedSnapshot>;
  pick(query: PickQuery): Promise<PickHit | undefined>;
  applyGrab(command: GrabCommand): void;
  /**
   * Gives `use` exclusive access to the simulation: `frame` must not be called meanwhile. It rejects if the device was
   * lost, even if `use` succeeded.
   */
  withExportContext(use: (context: ExportContext) => Promise<void>, tile?: number): Promise<void>;
  dispose(): void;
}

/** Setting a canvas's size clears it, even to the same size. */
export function resize(canvas: HTMLCanvasElement, { width, height }: Size): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}
