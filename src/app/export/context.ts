import type { TaskOptions } from '../../core/task.ts';
import type { GpuContext } from '../../gpu/device/context.ts';
import type { Picture } from '../../render/gpu/offscreen-target.ts';
import type { Size } from '../../render/sizes.ts';
import type { Backend } from '../../simulation/backend.ts';
import type { Simulation } from '../../simulation/simulation.ts';

/** A simulation, for an export to read and draw. */
export interface ExportContext {
  simulation: Simulation;
  backend: Pick<Backend, 'kind' | 'adapter'>;
  /** The device that the simulation is on, unless it is on the CPU. */
  gpu?: GpuContext;
  /** Starts a second simulation of the scene, which an export can step without disturbing the user's. The caller disposes of it. */
  createTwin: () => Promise<ExportContext>;
  /** Renders a still image, including the trails that are on the screen. */
  renderStill: (size: Size, options: TaskOptions) => Promise<Picture>;
  /** Renders a sequence of frames. Each call of `renderFrame` returns an image that is valid until the next call. */
  renderSequence: (size: Size, use: (renderFrame: () => Promise<Picture>) => Promise<void>) => Promise<void>;
}
