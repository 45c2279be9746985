import type { Scene } from '../scene/schema.ts';
import { allocateColumns, columnsFor, type Column, type Columns } from './columns.ts';

/** The flags of accuracy/limits.ts, by the names of their columns. */
export const ACCURACY_FLAGS = ['stepTooLong', 'roundingLoss'] as const;
export type AccuracyFlag = (typeof ACCURACY_FLAGS)[number];
/** A flag is 0 or 1, or has this value for a flight from a shard that holds no flags. */
export const UNCHECKED = 2;

/** How each of a number of flights went. */
export type Outcomes = Columns<'outcome'> & Record<AccuracyFlag, Uint8Array<ArrayBuffer>>;

/** The columns that every map's file has. */
export const OUTCOME_COLUMNS = columnsFor('outcome').filter(({ presentIn }) => !presentIn);

/** The further columns of the flights of a scene's first body. */
export function optionalOutcomesOf(scene: Scene): Column<'outcome'>[] {
  return columnsFor('outcome').filter(({ presentIn }) => presentIn?.(scene.bodies[0]!, scene));
}

export function emptyOutcomes(count: number, scene: Scene): Outcomes {
  const flags = { stepTooLong: new Uint8Array(count), roundingLoss: new Uint8Array(count) };
  return { ...allocateColumns([...OUTCOME_COLUMNS, ...optionalOutcomesOf(scene)], count, 32), ...flags };
}

/** Each column of outcomes from `emptyOutcomes`, with its name. */
export function outcomeEntries(
  outcomes: Outcomes,
): [keyof Outcomes, NonNullable<Outcomes[keyof Outcomes]>][] {
  return Object.entries(outcomes) as ReturnType<typeof outcomeEntries>;
}

/** Copies each row of `source` to the row of `destination` that `rowOf` gives. */
export function scatter(source: Outcomes, destination: Outcomes, rowOf: (row: number) => number): void {
  for (const [name, to] of outcomeEntries(destination)) {
    const from = source[name]!;
    for (let row = 0; row < from.length; row++) to[rowOf(row)] = from[row]!;
  }
}
