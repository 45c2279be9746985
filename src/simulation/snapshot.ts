import type { IdRange } from '../core/ranges.ts';

export type Reals = Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>;

/**
 * Consecutive particles at one instant, in the backend's own precision. Vectors are packed x, y, z, and are
 * NaN once a particle has left the finite range. The four records describe the first life up to its fate.
 */
export interface Snapshot extends IdRange {
  /** m */
  position: Reals;
  /** m/s, at the same instant as the position. */
  velocity: Reals;
  /** m; the last step's move, which is the integrator's own state. Zero once stopped. */
  displacement: Reals;
  /** 0 during the first life. */
  life: Uint32Array<ArrayBuffer>;
  /** 1 if the particle takes no more steps. */
  stopped: Uint8Array<ArrayBuffer>;
  /** 1 if it has the energy to escape, as the picture shows it. */
  unbound: Uint8Array<ArrayBuffer>;
  /** An index into FATES. */
  fate: Uint8Array<ArrayBuffer>;
  /** s; NaN while flying. */
  fateTime: Reals;
  /** m, from the origin. */
  maxDistance: Reals;
  /** The signed azimuth swept about Z, over 2π. */
  turns: Reals;
  /** Quaternions packed x, y, z, w, if some body rolls; NaN for the particles of the others. */
  orientation?: Reals;
}

export function emptySnapshot(
  { firstId, count }: IdRange,
  Reals: new (length: number) => Reals,
  bodies: readonly { rolls: boolean }[],
): Snapshot {
  return {
    ...(bodies.some(({ rolls }) => rolls) && { orientation: new Reals(4 * count).fill(NaN) }),
    firstId,
    count,
    position: new Reals(3 * count),
    velocity: new Reals(3 * count),
    displacement: new Reals(3 * count),
    life: new Uint32Array(count),
    stopped: new Uint8Array(count),
    unbound: new Uint8Array(count),
    fate: new Uint8Array(count),
    fateTime: new Reals(count),
    maxDistance: new Reals(count),
    turns: new Reals(count),
  };
}
