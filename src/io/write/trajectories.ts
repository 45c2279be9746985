import { InputError } from '../../core/errors.ts';
import type { IdRange } from '../../core/ranges.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Snapshot } from '../../simulation/snapshot.ts';
import { particleAttributes } from './state.ts';
import type { RowGroup, ExportTable } from './table.ts';

/** Turns `0,5,10-19` into rising ranges that do not touch. */
export function parseIds(text: string, count: number): IdRange[] {
  const spans = text.split(',').map((part) => {
    const [, from, to = from] = /^\s*(\d+)\s*(?:-\s*(\d+)\s*)?$/.exec(part) ?? [];
    if (Number(from) <= Number(to) && Number(to) < count) return [Number(from), Number(to) + 1] as const;
    throw new InputError(
      `ids: found ${JSON.stringify(part)}; allowed: ids below ${count} and rising ranges of them, as in 0,5,10-19`,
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

/** Small samples are gathered, since Parquet pays for each batch. */
const MIN_GROUP_ROWS = 4096;

function concatenate(batches: readonly RowGroup[]): RowGroup {
  const rows = batches.reduce((sum, batch) => sum + batch.rows, 0);
  const fields = batches[0]!.attributes.map((field, at) => {
    const Numbers = field.values.constructor as Float64ArrayConstructor;
    const values = new Numbers(rows * (field.components?.length ?? 1));
    let filled = 0;
    for (const { attributes: parts } of batches) {
      values.set(parts[at]!.values, filled);
      filled += parts[at]!.values.length;
    }
    return { ...field, values };
  });
  return { rows, attributes: fields };
}

/** A row for each particle of each sample; `rows` in all, and at least one. */
export function trajectoryTable(
  scene: Scene,
  rows: number,
  samples: AsyncIterable<TrajectorySample> | Iterable<TrajectorySample>,
): ExportTable {
  async function* batches(): AsyncGenerator<RowGroup> {
    const gathered: RowGroup[] = [];
    let gatheredRows = 0;
    for await (const { steps, time, block } of samples) {
      const fields = [
        { name: 'step', values: new Uint32Array(block.count).fill(steps) },
        { name: 'time', values: new Float64Array(block.count).fill(time) },
        ...particleAttributes(scene, block, true),
      ];
      gathered.push({ rows: block.count, attributes: fields });
      gatheredRows += block.count;
      if (gatheredRows < MIN_GROUP_ROWS) continue;
      yield concatenate(gathered.splice(0));
      gatheredRows = 0;
    }
    if (gathered.length > 0) yield concatenate(gathered);
  }
  return { rows, rowGroups: batches, cells: [] };
}
