import { chunks } from '../../core/ranges.ts';
import { CROSSING_WIDTH } from '../../simulation/section.ts';
import type { ExportTable, RowGroup } from './table.ts';

const ROWS_PER_GROUP = 65_536;

/** Sorts the rows by id. It is a counting sort, which keeps each particle's rows in their order of time. */
function sortedById(parts: readonly Float64Array[], particles: number): Float64Array {
  const next = new Uint32Array(particles + 1);
  for (const rows of parts) for (let at = 0; at < rows.length; at += CROSSING_WIDTH) next[rows[at]! + 1]!++;
  for (let id = 0; id < particles; id++) next[id + 1]! += next[id]!;
  const sorted = new Float64Array(CROSSING_WIDTH * next[particles]!);
  for (const rows of parts)
    for (let at = 0; at < rows.length; at += CROSSING_WIDTH)
      sorted.set(rows.subarray(at, at + CROSSING_WIDTH), CROSSING_WIDTH * next[rows[at]!]!++);
  return sorted;
}

/** The crossings of a section as `id,time,x,y,z,vx,vy,vz`, by id and then time. */
export function sectionTable(
  parts: readonly Float64Array[],
  particles: number,
  precision: 32 | 64,
): ExportTable {
  const sorted = sortedById(parts, particles);
  const rows = sorted.length / CROSSING_WIDTH;
  const Reals = precision === 32 ? Float32Array : Float64Array;
  const groupOf = ({ firstId, count }: { firstId: number; count: number }): RowGroup => {
    const reader = (first: number, width: number) => (_: number, at: number) =>
      sorted[CROSSING_WIDTH * (firstId + Math.floor(at / width)) + first + (at % width)]!;
    return {
      rows: count,
      attributes: [
        { name: 'id', values: new Uint32Array(count).map(reader(0, 1)) },
        { name: 'time', values: new Float64Array(count).map(reader(1, 1)) },
        { name: 'position', components: ['x', 'y', 'z'], values: new Reals(3 * count).map(reader(2, 3)) },
        { name: 'velocity', components: ['vx', 'vy', 'vz'], values: new Reals(3 * count).map(reader(5, 3)) },
      ],
    };
  };
  return {
    rows,
    cells: [],
    *rowGroups() {
      if (rows === 0) yield groupOf({ firstId: 0, count: 0 });
      for (const range of chunks({ firstId: 0, count: rows }, ROWS_PER_GROUP)) yield groupOf(range);
    },
  };
}
