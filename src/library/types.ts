// Whatever is here stays for good.
import type { SummaryStatistics } from '../lab/statistics.ts';
import type { Scene } from '../scene/schema.ts';

// These merge with WebGPU's types where a project has them, and stand in where it does not.
declare global {
  interface GPUDevice {}
  interface GPUBuffer {}
}

/** x, y and z. */
type Triple = ArrayLike<number>;
type Reals = Float32Array | Float64Array;

export interface Options {
  /** Computes on this device, and never destroys it. Without one, a device is opened and later closed. */
  device?: GPUDevice | undefined;
  /** `auto`, the default, warns and takes the f64 reference on the CPU where there is no adapter; `gpu` throws. */
  backend?: 'auto' | 'gpu' | 'cpu' | undefined;
}

export interface SweepOptions extends Options {
  /** Stops the sweep, which rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Gets the share done, from 0 to 1. */
  onProgress?: ((share: number) => void) | undefined;
}

/** The figures of one value, for all flights and for those of each exit. */
export interface SweepRow extends SummaryStatistics {
  value: number;
  exits: Record<string, SummaryStatistics>;
}

/** A copy of consecutive particles, in f32 from the GPU and f64 from the CPU. What is unknown is NaN. */
export interface Particles {
  firstId: number;
  count: number;
  /** m; x, y, z for each particle. */
  position: Reals;
  /** m/s; x, y, z for each particle. */
  velocity: Reals;
  /** Quaternions x, y, z, w, if some body rolls. */
  orientation?: Reals;
  /** How often each has respawned. The rest describe the first life. */
  life: Uint32Array;
  /** 0 flying, 1 landed, 2 escaped, 3 invalid. */
  fate: Uint8Array;
  /** s */
  fateTime: Reals;
  /** m, from the origin. */
  maxDistance: Reals;
  /** About Z, with a sign. */
  turns: Reals;
}

/** Particle `firstId + i` has its x, y and z as three f32 at byte `offset + i * stride`. */
export interface PositionBuffer {
  /** For reading alone, as a vertex buffer, as storage or as the source of a copy. */
  buffer: GPUBuffer;
  offset: number;
  stride: number;
  firstId: number;
  count: number;
}

export interface Simulation {
  readonly backend: 'gpu' | 'cpu';
  /** The name of the hardware or software that computes. */
  readonly adapter: string;
  /** Absent on the CPU. */
  readonly device: GPUDevice | undefined;
  /** With every default filled in, and frozen. */
  readonly scene: Scene;
  readonly count: number;
  /** Steps since the start. */
  readonly steps: number;
  /** Simulated time in s. */
  readonly time: number;
  /** Takes this many steps, 1 by default. The result does not depend on how steps are divided among calls. */
  step(steps?: number): Promise<void>;
  /** Changes numbers of the scene by path, all or none, from the next step on: `{ 'forces.mobius.gm': 80 }`. */
  set(changes: Readonly<Record<string, unknown>>): void;
  /** Starts again from step 0 with the current numbers. */
  reset(): void;
  /** Copies `count` particles from `firstId` on; all of them by default. */
  read(range?: { firstId?: number; count?: number }): Promise<Particles>;
  /** Counts the fates of first lives, without copying any particle. */
  fates(): Promise<SummaryStatistics['fates']>;
  /** Where the positions are on the GPU, in id order. Valid until the next step. */
  positionBuffers(): PositionBuffer[];
  /** Keeps a particle at a place. A linked one glides there in `seconds` and pulls its links along. */
  hold(id: number, position: Triple, seconds?: number): void;
  /** Lets a held particle go, at rest unless given a velocity. A pin stays pinned. */
  release(id: number, velocity?: Triple): void;
  /** Moves a pin, as `hold` does, or the anchor of a tethered particle at once. */
  moveAnchor(id: number, position: Triple, seconds?: number): void;
  /** Frees the memory, and the device unless it is the caller's. */
  dispose(): void;
}
