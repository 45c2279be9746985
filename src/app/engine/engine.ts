import type { TaskOptions } from '../../core/task.ts';
import type { Picture } from '../../render/gpu/offscreen-target.ts';
import type { PickHit, PickQuery } from '../../render/picking.ts';
import type { Size } from '../../render/sizes.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Backend } from '../../simulation/backend.ts';
import type { FateCounts } from '../../simulation/fates.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import type { Snapshot } from '../../simulation/snapshot.ts';

export interface Reading extends FateCounts {
  steps: number;
  /** s */
  time: number;
}

export interface Sample {
  /** s */
  time: number;
  snapshot: Snapshot;
}

/** A call of one of the simulation's methods for moving particles by hand. */
export interface Handling {
  verb: 'hold' | 'release' | 'moveAnchor';
  id: number;
  vector: Vector;
  seconds?: number;
}

/** The running simulation, for an export to read, draw and step. */
export interface ExportContext {
  simulation: Simulation;
  backend: Pick<Backend, 'kind' | 'adapter'>;
  /** With the trails that are on the screen. */
  picture: (size: Size, watch: TaskOptions) => Promise<Picture>;
  /** Each call of `shoot` draws a frame, which is valid until the next. */
  film: (size: Size, use: (shoot: () => Promise<Picture>) => Promise<void>) => Promise<void>;
}

/** What the page runs a scene on: the GPU, or the CPU in a worker. */
export interface Engine {
  readonly kind: 'hardware' | 'software' | 'cpu';
  readonly adapter: string;
  /** Where it draws. */
  readonly element: HTMLElement;
  /** A larger picture is drawn smaller and stretched. */
  readonly maxPixels: number;
  /** A built-in scene starts with no more particles than this. */
  readonly fluidCount: number;
  /** The particle-steps that a frame can always afford. */
  readonly frameWork: number;
  /** True while earlier frames are still under way. */
  readonly busy: boolean;
  /** Starts a scene. If that fails, the last one goes on. */
  load(scene: Scene): Promise<void>;
  update(scene: Scene): void;
  reset(): void;
  /** Takes steps and draws, without waiting for either. */
  frame(steps: number, size: Size): void;
  read(): Promise<Reading>;
  /** Every particle as it is after the last frame. */
  sample(): Promise<Sample>;
  pick(pointer: PickQuery): Promise<PickHit | undefined>;
  handle(handling: Handling): void;
  /** No frame may be asked for meanwhile. It rejects if the device was lost, whatever `use` saw. */
  lend(use: (loan: ExportContext) => Promise<void>, tile?: number): Promise<void>;
  dispose(): void;
}

/** Setting a canvas's size clears it, even to the same size. */
export function resize(canvas: HTMLCanvasElement, { width, height }: Size): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}
