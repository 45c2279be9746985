import { chunks, type IdRange } from '../core/ranges.ts';
import { bodySize, isRestrained, type Body } from '../scene/bodies/index.ts';
import { isLinked } from '../scene/constraints/index.ts';
import { INVALID } from './fates.ts';
import type { Reals } from './snapshot.ts';

/** Consecutive particles of one body. */
export interface SavedRange extends IdRange {
  bodyIndex: number;
}

/**
 * All that the future of these particles depends on, beside the scene and the clock. The columns, their order and
 * their meanings are those of checkpoint format 1, whatever a backend stores. A column that a body lacks is empty.
 */
export interface SavedState extends SavedRange {
  /** m; zero once lost. */
  position: Reals;
  /** The last step's move in m, or once stopped the final velocity in m/s; zero once lost. */
  motion: Reals;
  /** s; zero while flying. */
  fateTime: Reals;
  /** m² */
  farthestSquared: Reals;
  /** The turns are this and `laps`, and with `FLAGS.addsAzimuth` also `azimuthTurns` of the position. */
  turnPart: Reals;
  /** m; if the body is restrained. */
  anchor: Reals;
  /** m; where a held particle of a linked body is heading. */
  goal: Reals;
  /** x, y, z, w, if the body rolls. */
  orientation: Reals;
  /** rad/s */
  spin: Reals;
  flags: Int32Array<ArrayBuffer>;
  laps: Int32Array<ArrayBuffer>;
  /** The number of the current life, or once stopped by a fate the step count at that time. */
  counter: Uint32Array<ArrayBuffer>;
  /** The step count at which the goal is reached; 0 without one. */
  arrival: Uint32Array<ArrayBuffer>;
}

export const FLAGS = {
  /** An index into FATES. */
  fate: 0x3,
  stopped: 0x4,
  /** Pinned, or in the user's hand. A free particle that is held also counts as stopped. */
  held: 0x8,
  inContact: 0x10,
  addsAzimuth: 0x20,
  /** These two colour a stopped particle, as they did when it stopped. */
  unbound: 0x40,
  detached: 0x80,
};
/** Above the flags is the exit of the current life: an index into GROUPS. */
export const EXIT_SHIFT = 8;

export function hasEnded(flags: number): boolean {
  return (flags & (FLAGS.stopped | FLAGS.held)) === FLAGS.stopped;
}

/** It has left the finite range for good. */
export function hasDiverged(flags: number): boolean {
  return hasEnded(flags) && (flags & FLAGS.fate) === INVALID;
}

/** From −1/4 to 3/4: it jumps on the −Y half-plane. */
export function azimuthTurns(x: number, y: number): number {
  const fromXAxis = Math.atan2(y, Math.abs(x)) / (2 * Math.PI);
  return x < 0 ? 0.5 - fromXAxis : fromXAxis;
}

/** The bits of a real number. */
export type Precision = 32 | 64;

const BLOCK_SIZE = 65_536;

export function* savedRanges(bodies: readonly Body[]): Generator<SavedRange> {
  let firstId = 0;
  for (const [bodyIndex, body] of bodies.entries()) {
    for (const range of chunks({ firstId, count: bodySize(body) }, BLOCK_SIZE)) yield { ...range, bodyIndex };
    firstId += bodySize(body);
  }
}

type Column = Exclude<keyof SavedState, keyof SavedRange>;
type ColumnType = { BYTES_PER_ELEMENT: number } & (new (
  bytes: ArrayBuffer,
  offset: number,
  length: number,
) => SavedState[Column]);

/** Each column's type and numbers per particle. The reals come first, so that all are aligned. */
function columnsOf(body: Body, precision: Precision): Record<Column, [ColumnType, number]> {
  const Real = precision === 32 ? Float32Array : Float64Array;
  const linked = isLinked(body);
  return {
    position: [Real, 3],
    motion: [Real, 3],
    fateTime: [Real, 1],
    farthestSquared: [Real, 1],
    turnPart: [Real, 1],
    anchor: [Real, isRestrained(body) ? 3 : 0],
    goal: [Real, linked ? 3 : 0],
    orientation: [Real, body.rolls ? 4 : 0],
    spin: [Real, body.rolls ? 3 : 0],
    flags: [Int32Array, 1],
    laps: [Int32Array, 1],
    counter: [Uint32Array, 1],
    arrival: [Uint32Array, linked ? 1 : 0],
  };
}

export function bytesPerParticle(body: Body, precision: Precision): number {
  const columns = Object.values(columnsOf(body, precision));
  return columns.reduce((sum, [Type, width]) => sum + Type.BYTES_PER_ELEMENT * width, 0);
}

/** Lays the columns over `bytes`, one after another. */
export function savedStateView(
  bytes: ArrayBuffer,
  range: SavedRange,
  body: Body,
  precision: Precision,
): SavedState {
  let offset = 0;
  const columns = Object.entries(columnsOf(body, precision)).map(([name, [Type, width]]) => {
    const column = new Type(bytes, offset, width * range.count);
    offset += column.byteLength;
    return [name, column];
  });
  return { ...range, ...Object.fromEntries(columns) } as SavedState;
}
