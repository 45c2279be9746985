import type { IdRange } from '../core/ranges.ts';
import type { Scene } from '../scene/schema.ts';
import { allocateColumns, columnsFor, hasColumn, NO_VALUE, type Columns, type Precision } from './columns.ts';
import { FLYING, INVALID } from './fates.ts';

/** Consecutive particles at one instant. */
export interface Snapshot extends IdRange, Columns<'snapshot'> {}

/** It has an optional column if any body of the scene does. */
export function emptySnapshot({ firstId, count }: IdRange, precision: Precision, scene: Scene): Snapshot {
  const columns = columnsFor('snapshot').filter(
    (column) => !column.presentIn || scene.bodies.some((body) => hasColumn(body, scene, column)),
  );
  return { firstId, count, ...allocateColumns(columns, count, precision) };
}

/** Writes NaN where a filled snapshot has no value. The host does this, since a shader cannot be trusted to write NaN. */
export function markMissing(snapshot: Snapshot): Snapshot {
  const { fate, stopped, count } = snapshot;
  for (const { name, width, missingWhen, mayLackValue } of columnsFor('snapshot')) {
    const values = snapshot[name];
    if (!values || !missingWhen) continue;
    const [missingFate, onlyIfStopped] = [
      missingWhen === 'flying' ? FLYING : INVALID,
      missingWhen === 'diverged',
    ];
    for (let row = 0; row < count; row++) {
      if (mayLackValue && values[row] === NO_VALUE) values[row] = NaN;
      if (fate[row] !== missingFate || (onlyIfStopped && !stopped[row])) continue;
      for (let at = width * row; at < width * (row + 1); at++) values[at] = NaN;
    }
  }
  // An absent particle has passed for an invalid one so far.
  for (const [row, flag] of snapshot.absent?.entries() ?? [])
    if (flag) [fate[row], snapshot.fateTime[row]] = [FLYING, NaN];
  return snapshot;
}
