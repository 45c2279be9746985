import type { TaskOptions } from '../../core/task.ts';
import type { Picture } from '../../render/gpu/offscreen-target.ts';
import type { Size } from '../../render/sizes.ts';
import type { Backend } from '../../simulation/backend.ts';
import type { Simulation } from '../../simulation/simulation.ts';

/** The running simulation, for an export to read, draw and step. */
export interface ExportContext {
  simulation: Simulation;
  backend: Pick<Backend, 'kind' | 'adapter'>;
  /** Renders a still image, including the trails that are on the screen. */
  renderStill: (size: Size, options: TaskOptions) => Promise<Picture>;
  /** Renders a sequence of frames. Each call of `renderFrame` returns an image that is valid until the next call. */
  renderSequence: (size: Size, use: (renderFrame: () => Promise<Picture>) => Promise<void>) => Promise<void>;
}
