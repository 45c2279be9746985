// The library's public types. Later releases may add to them, but must not change or remove anything.
import type { SummaryStatistics } from '../lab/statistics.ts';
import type { Scene } from '../scene/schema.ts';
import type { Warning as SimulationWarning } from '../scene/warnings/remedies.ts';

// These merge with the types of WebGPU and the DOM in a project that has them, and are placeholders in one that does not.
declare global {
  interface GPUDevice {}
  interface GPUBuffer {}
  interface HTMLCanvasElement {}
}

/** A vector's x, y and z, as an array or a typed array. */
export type Triple = ArrayLike<number>;
type Reals = Float32Array | Float64Array;

/** A file's contents. A browser's `File` is a `Blob`, and Node's `Buffer` is a `Uint8Array`. */
export type FileData = Blob | ArrayBuffer | ArrayBufferView;
/** A body whose particles are listed, with their `positions` and perhaps their `velocities` and `mass`. */
export type PointsBody = Extract<Scene['bodies'][number], { type: 'points' }>;
/** A camera that orbits `target` at `distance`, both in m, with Z up. */
export type Camera = Scene['view']['camera'];

/** A reason to doubt a result. */
export interface Warning extends Omit<SimulationWarning, 'kind'> {
  /** What is wrong. Later releases may add kinds. */
  kind: SimulationWarning['kind'] | 'table' | 'mesh' | 'checkpoint' | 'buriedTarget';
}

export interface Options {
  /**
   * Your own WebGPU device, which Halftwist never destroys. Without one, Halftwist opens a device and destroys it
   * when done.
   */
  device?: GPUDevice | undefined;
  /**
   * Where to compute. `auto`, the default, uses the GPU, and falls back to the CPU with a warning if there is no
   * WebGPU adapter. `gpu` throws a `NoAdapterError` in that case. `cpu` is the much slower reference implementation,
   * in f64.
   */
  backend?: 'auto' | 'gpu' | 'cpu' | undefined;
  /** Called with the first warning of each kind, in place of `console.warn`. */
  onWarning?: ((warning: Warning) => void) | undefined;
}

/**
 * A copy of the particles `firstId` to `firstId + count - 1`. Real numbers are f32 from the GPU and f64 from the CPU,
 * and NaN where there is no value. `fate`, `fateTime`, `maxDistance` and `turns` describe the first life, before any
 * respawn.
 */
export interface Particles {
  firstId: number;
  count: number;
  /** Positions in m, with x, y and z for each particle. */
  position: Reals;
  /** Velocities in m/s, with x, y and z for each particle. */
  velocity: Reals;
  /** Quaternions, with x, y, z and w for each particle. Present only if a body of the scene rolls. */
  orientation?: Reals;
  /** How many times each particle has respawned. */
  life: Uint32Array;
  /** How each particle's motion ended: 0 still flying, 1 landed, 2 escaped, 3 invalid (its numbers overflowed). */
  fate: Uint8Array;
  /** The simulated time at which the fate was reached, in s. NaN while the particle is flying. */
  fateTime: Reals;
  /** The greatest distance from the origin so far, in m. */
  maxDistance: Reals;
  /** Revolutions about the Z axis, positive anticlockwise as seen from +Z. */
  turns: Reals;
  /** Which of `fates.events` ended the flight, counted from 1, or 0 for none. Present only if the scene has events. */
  event?: Uint32Array;
  /** The energy per unit mass, and its change since the present life began, in m²/s². Present with the record `energy`. */
  energy?: Reals;
  energyError?: Reals;
  /** The largest finite-time Lyapunov exponent of the present life, in 1/s. Present with the record `lyapunov`. */
  lyapunov?: Reals;
  /** 1 for an emitter's particle that awaits its birth, and has NaN for its position. Present if the scene has an emitter. */
  absent?: Uint8Array;
}

/** New states for the particles from `firstId` on. Each list is flat, with x, y and z for each particle. */
export interface ParticleStates {
  /** The default is 0. */
  firstId?: number | undefined;
  /** In m. Without it, the particles stay where they are. */
  position?: ArrayLike<number> | undefined;
  /** In m/s. Without it, the particles keep their velocities. */
  velocity?: ArrayLike<number> | undefined;
}

/** A GPU buffer of positions. Particle `firstId + i` has its x, y and z as three f32 at byte `offset + i * stride`. */
export interface PositionBuffer {
  /** Use it as a vertex buffer, a storage buffer or the source of a copy. Never write to it. */
  buffer: GPUBuffer;
  offset: number;
  stride: number;
  firstId: number;
  count: number;
}

/** The reasons to doubt a simulation's result. The counts are of particles, since the start or the last `reset`. */
export interface Accuracy {
  /** Those that have taken a step too long for their field, as in a close pass. */
  stepTooLong: number;
  /** Those whose motion single precision has lost. */
  roundingLoss: number;
  /** The warnings about the scene, these counts, and the present stretch of rigid links. */
  warnings: Warning[];
}

/** A running scene. Await each `step` before the next call, and call `dispose` when done. */
export interface Simulation {
  readonly backend: 'gpu' | 'cpu';
  /** The name of the GPU, the software adapter or the CPU reference. */
  readonly adapter: string;
  /** The WebGPU device in use; undefined on the CPU. */
  readonly device: GPUDevice | undefined;
  /** The current scene, with every default filled in. It is frozen: use `set` to change it. */
  readonly scene: Scene;
  /** The number of particles. Their ids run from 0, through the scene's bodies in order. */
  readonly count: number;
  /** The number of steps taken since the start or the last `reset`. */
  readonly steps: number;
  /** Simulated time in s. */
  readonly time: number;
  /** Advances by `steps` time steps, 1 by default. The result does not depend on how steps are divided among calls. */
  step(steps?: number): Promise<void>;
  /**
   * Changes scene fields by path, from the next step on: `set({ 'forces.mobius.gm': 80 })`. `null` restores a field's
   * default. If any change is refused, none is made.
   */
  set(changes: Readonly<Record<string, unknown>>): void;
  /** Restarts from step 0 with the current scene, and undoes `hold` and `moveAnchor`. */
  reset(): void;
  /** Copies `count` particles, starting at `firstId`, into typed arrays. By default it copies them all. */
  read(range?: { firstId?: number; count?: number }): Promise<Particles>;
  /**
   * Gives a range of particles new positions, velocities or both, at once. One that has landed or escaped moves again,
   * and keeps its fate. One that is pinned or held is moved, and stays so. If any number is refused, nothing changes.
   */
  write(states: ParticleStates): Promise<void>;
  /** Counts the particles that are flying, landed, escaped or invalid in their first life, without copying them. */
  fates(): Promise<SummaryStatistics['fates']>;
  /** Measures whether the step and the precision have been enough, and suggests settings that would be. */
  accuracy(): Promise<Accuracy>;
  /**
   * Lists the GPU buffers that hold the positions, in id order. The list is valid until the next step. Throws on the
   * CPU.
   */
  positionBuffers(): PositionBuffer[];
  /**
   * Holds a particle at a position until `release`. A linked particle, such as one of a rope or a cloth, moves there
   * over `seconds` and pulls its neighbours along. A free particle is there at once. One that has landed or escaped
   * is picked up, and keeps its fate. An invalid one cannot be moved, and the next awaited call warns of that.
   */
  hold(id: number, position: Triple, seconds?: number): void;
  /**
   * Sets a held or stopped particle going, from rest unless given a velocity in m/s. A particle that the scene pins
   * stays pinned.
   */
  release(id: number, velocity?: Triple): void;
  /** Moves a pinned particle over `seconds`, as `hold` does, or moves the anchor of a tethered particle at once. */
  moveAnchor(id: number, position: Triple, seconds?: number): void;
  /** Frees the simulation's memory, and destroys the device unless you supplied it. */
  dispose(): void;
}

export interface ViewOptions {
  /** Whether the pointer and the keys move the camera. The default is true. */
  controls?: boolean | undefined;
  /** Called if the view has to stop, as when the device is lost. By default the error goes to the console. */
  onError?: ((error: Error) => void) | undefined;
}

/** A simulation's picture in a canvas. It is redrawn whenever the simulation, the camera or the canvas's size changes. */
export interface View {
  /** The present camera, which is frozen. Assign any of its fields to move it: `view.camera = { distance: 80 }`. */
  get camera(): Readonly<Camera>;
  set camera(changes: Partial<Camera>);
  /** True between `play` and `pause`. */
  readonly playing: boolean;
  /** Steps the simulation in real time, times its scene's `view.playbackSpeed`, while the canvas is on the screen. */
  play(): void;
  pause(): void;
  /** Draws now, even off the screen. Copy the canvas as soon as this resolves, before you await anything else. */
  draw(): Promise<void>;
  /** Stops drawing, and frees the picture's memory. It leaves the simulation, whose own `dispose` ends its views too. */
  dispose(): void;
}
