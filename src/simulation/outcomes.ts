import { allocateColumns, columnsFor, type Columns } from './columns.ts';

/** How each of a number of flights went. */
export type Outcomes = Columns<'outcome'>;

export const OUTCOME_COLUMNS = columnsFor('outcome');

export function emptyOutcomes(count: number): Outcomes {
  return allocateColumns(OUTCOME_COLUMNS, count, 32);
}

/** Copies each row of `source` to the row of `destination` that `rowOf` gives. */
export function scatter(source: Outcomes, destination: Outcomes, rowOf: (row: number) => number): void {
  for (const { name } of OUTCOME_COLUMNS) {
    const [from, to] = [source[name], destination[name]];
    for (let row = 0; row < from.length; row++) to[rowOf(row)] = from[row]!;
  }
}
