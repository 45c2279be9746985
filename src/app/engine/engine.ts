import type { Framing } from '../../render/camera.ts';
import type { ChannelReading } from '../../render/palettes.ts';
import type { PickHit, PickQuery } from '../../render/picking.ts';
import type { Size } from '../../render/sizes.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Warning } from '../../scene/warnings/remedies.ts';
import type { Scene } from '../../scene/schema.ts';
import type { FateCounts } from '../../simulation/fates.ts';
import type { Snapshot } from '../../simulation/snapshot.ts';
import type { Quality } from '../../view/quality.ts';
import type { ExportContext } from '../export/context.ts';

export interface EngineStatus extends FateCounts {
  steps: number;
  /** The simulated time, in s. */
  time: number;
  /** How many particles are drawn in each colour. */
  channelCounts?: ChannelReading | undefined;
}

export interface TimedSnapshot {
  /** The simulated time, in s. */
  time: number;
  snapshot: Snapshot;
  /** The colours that the first particles are drawn in. */
  channels?: ChannelReading | undefined;
}

/** A call of one of the simulation's methods for dragging a particle or an anchor. */
export interface GrabCommand {
  method: 'hold' | 'release' | 'moveAnchor';
  id: number;
  /** The position to move to, in m. For `release`, the velocity, in m/s. */
  vector: Vector;
  seconds?: number;
}

/** Steps and draws a scene for the page, on the GPU or on the CPU in a worker. */
export interface Engine extends Quality {
  readonly kind: 'hardware' | 'software' | 'cpu';
  readonly adapter: string;
  /** The element that the engine draws into. */
  readonly element: HTMLElement;
  /** True while too many earlier frames are unfinished to submit another. */
  readonly busy: boolean;
  /** Starts a scene. If that fails, the previous scene keeps running. */
  load(scene: Scene): Promise<void>;
  /** The old scene keeps running while a new view's kernel compiles. */
  update(scene: Scene): Promise<void> | void;
  reset(): void;
  /** Takes steps and draws, without waiting for either. */
  frame(steps: number, size: Size, framing?: Framing): void;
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
