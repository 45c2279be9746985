import { chunks, type IdRange } from '../core/ranges.ts';
import { bodySize, type Body } from '../scene/bodies/index.ts';
import type { Scene } from '../scene/schema.ts';
import { arrayTypeOf, columnsFor, hasColumn, type Column, type Columns, type Precision } from './columns.ts';
import { INVALID } from './fates.ts';

/** Consecutive particles of one body. */
export interface SavedRange extends IdRange {
  bodyIndex: number;
}

/**
 * All that the future of these particles depends on, beside the scene and the clock, in the form of checkpoint
 * format 1 on either backend. Where a snapshot would have NaN for the position or the fate's time, this has 0.
 */
export interface SavedState extends SavedRange, Columns<'checkpoint'> {}

/** The width of the floats that each backend saves. */
export const SAVED_PRECISION = { gpu: 32, cpu: 64 } as const;

export const FLAGS = {
  /** These two bits are an index into FATES. */
  fate: 0x3,
  stopped: 0x4,
  /** The particle is pinned or grabbed. A free particle that is held also counts as stopped. */
  held: 0x8,
  /** A collider carried the particle at the end of the last step. */
  inContact: 0x10,
  /** The turns also include `azimuthTurns` of the position. */
  addsAzimuth: 0x20,
  /** These two keep the colour that a stopped particle had when it stopped. */
  unbound: 0x40,
  detached: 0x80,
  /** These two are the flags of accuracy/limits.ts. */
  stepTooLong: 0x800,
  roundingLoss: 0x1000,
};
/** Three bits from this one on hold the exit of the current life, as an index into EXIT_GROUPS. */
export const EXIT_SHIFT = 8;
/** This stands in for the exit of an emitter's particle that awaits its birth, whose other flags say that it has diverged. */
export const ABSENT_EXIT = 7;

/** True if a fate has stopped the particle, and not a pin or a grab. */
export function hasEnded(flags: number): boolean {
  return (flags & (FLAGS.stopped | FLAGS.held)) === FLAGS.stopped;
}

/** True if the particle has stopped by leaving the finite range. */
export function hasDiverged(flags: number): boolean {
  return hasEnded(flags) && (flags & FLAGS.fate) === INVALID;
}

/** The azimuth in turns, from −1/4 to 3/4, so that its branch cut is the −Y half-plane. */
export function azimuthTurns(x: number, y: number): number {
  const fromXAxis = Math.atan2(y, Math.abs(x)) / (2 * Math.PI);
  return x < 0 ? 0.5 - fromXAxis : fromXAxis;
}

/** Particles per block of a checkpoint. It is part of the format. */
const BLOCK_SIZE = 65_536;

export function* savedRanges(bodies: readonly Body[]): Generator<SavedRange> {
  let firstId = 0;
  for (const [bodyIndex, body] of bodies.entries()) {
    for (const range of chunks({ firstId, count: bodySize(body) }, BLOCK_SIZE)) yield { ...range, bodyIndex };
    firstId += bodySize(body);
  }
}

/** A body's columns in the order of a block. The reals come first, so that every array is aligned. */
export function savedColumnsOf(scene: Scene, body: Body): Column<'checkpoint'>[] {
  return columnsFor('checkpoint')
    .filter((column) => hasColumn(body, scene, column))
    .toSorted((a, b) => Number(b.type === 'real') - Number(a.type === 'real'));
}

export function bytesPerParticle(scene: Scene, body: Body, precision: Precision): number {
  return savedColumnsOf(scene, body).reduce(
    (sum, column) => sum + arrayTypeOf(column, precision).BYTES_PER_ELEMENT * column.width,
    0,
  );
}

/** Lays the columns over the bytes of a block, one after another. */
export function savedStateView(
  bytes: ArrayBuffer,
  range: SavedRange,
  scene: Scene,
  precision: Precision,
): SavedState {
  let offset = 0;
  const columns = savedColumnsOf(scene, scene.bodies[range.bodyIndex]!).map((column) => {
    const values = new (arrayTypeOf(column, precision))(bytes, offset, column.width * range.count);
    offset += values.byteLength;
    return [column.name, values];
  });
  return { ...range, ...Object.fromEntries(columns) } as SavedState;
}
