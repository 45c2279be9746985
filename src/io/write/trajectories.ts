import { InputError } from '../../core/errors.ts';
import type { IdRange } from '../../core/ranges.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Snapshot } from '../../simulation/snapshot.ts';
import { particleAttributes } from './state.ts';
import type { RowGroup, ExportTable } from './table.ts';

/** Parses a list such as `0,5,10-19` into sorted ranges, merging those that overlap or touch. */
export function parseIds(text: string, count: number): IdRange[] {
  const spans = text.split(',').map((part) => {
    const [, from, to = from] = /^\s*(\d+)\s*(?:-\s*(\d+)\s*)?$/.exec(part) ?? [];
    if (Number(from) <= Number(to) && Number(to) < count) return [Number(from), Number(to) + 1] as const;
    throw new InputError(
      `ids: found ${JSON.stringify(part)}; allowed: ids below ${count} and ascending ranges of them, as in 0,5,10-19`,
    );
  });
  const ranges: IdRange[] = [];
  for (const [firstId, end] of spans.toSorted(([one], [other]) => one - other)) {
    const last = ranges.at(-1);
    if (last && firstId <= last.firstId + last.count) last.count = Math.max(last.count, end - last.firstId);
    else ranges.push({ firstId, count: end - firstId });
  }
  return ranges;
}

/** Some of the particles at one instant. */
export interface TrajectorySample {
  steps: number;
  time: number;
  block: Snapshot;
}

/** Small samples are gathered into groups of at least this many rows, since each Parquet row group has an overhead. */
const MIN_GROUP_ROWS = 4096;

function concatenate(groups: readonly RowGroup[]): RowGroup {
  const rows = groups.reduce((sum, group) => sum + group.rows, 0);
  const attributes = groups[0]!.attributes.map((attribute, index) => {
    const ArrayType = attribute.values.constructor as Float64ArrayConstructor;
    const values = new ArrayType(rows * (attribute.components?.length ?? 1));
    let filled = 0;
    for (const { attributes: parts } of groups) {
      values.set(parts[index]!.values, filled);
      filled += parts[index]!.values.length;
    }
    return { ...attribute, values };
  });
  return { rows, attributes };
}

/** A table with a row for each particle of each sample. `rows` is their total, which must be at least 1. */
export function trajectoryTable(
  scene: Scene,
  rows: number,
  samples: AsyncIterable<TrajectorySample> | Iterable<TrajectorySample>,
): ExportTable {
  async function* rowGroups(): AsyncGenerator<RowGroup> {
    const gathered: RowGroup[] = [];
    let gatheredRows = 0;
    for await (const { steps, time, block } of samples) {
      const attributes = [
        { name: 'step', values: new Uint32Array(block.count).fill(steps) },
        { name: 'time', values: new Float64Array(block.count).fill(time) },
        ...particleAttributes(scene, block, true),
      ];
      gathered.push({ rows: block.count, attributes });
      gatheredRows += block.count;
      if (gatheredRows < MIN_GROUP_ROWS) continue;
      yield concatenate(gathered.splice(0));
      gatheredRows = 0;
    }
    if (gathered.length > 0) yield concatenate(gathered);
  }
  return { rows, rowGroups, cells: [] };
}
