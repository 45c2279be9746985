import type { Size } from '../render/sizes.ts';
import type { Scene } from '../scene/schema.ts';
import type { Simulation } from '../simulation/simulation.ts';
import type { Quality } from './quality.ts';

/** One simulation in one canvas, on either backend. */
export interface Picture {
  readonly simulation: Simulation;
  readonly quality: Quality;
  /** True if a real GPU draws, whose resolution may give way to the frame rate. */
  readonly hardware: boolean;
  /** True while too many earlier frames are unfinished to submit another. */
  readonly busy: boolean;
  /** Resolves if the device fails. */
  readonly failed?: Promise<Error>;
  /** Call this before a scene's view is first drawn. */
  prepare(scene: Scene): Promise<void>;
  /** Takes steps without waiting for them. */
  step(steps: number): void;
  draw(view: Scene['view'], size: Size): void;
  dispose(): void;
}
