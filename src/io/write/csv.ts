import { chunks } from '../../core/ranges.ts';
import {
  columnsOf,
  headedRows,
  ROWS_PER_CHUNK,
  type Batch,
  type Chunk,
  type Column,
  type Table,
} from './table.ts';

/** Those that an f64 holds exactly. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** The fewest digits that read back as the same f32. */
export function singleText(value: number): string {
  const exponent = Math.floor(Math.log10(Math.abs(value)));
  for (let digits = 7; ; digits++) {
    // Rounding by arithmetic is several times as quick as by way of text.
    const scale = POWERS_OF_TEN[digits - 1 - exponent];
    const rounded = scale ? Math.round(value * scale) / scale : Number(value.toPrecision(digits));
    if (digits === 9 || Math.fround(rounded) === value) return String(rounded);
  }
}

function cellText(column: Column, row: number): string {
  const { words, optional, values } = column.field;
  const value = column.at(row);
  if (words) return words[value]!;
  if (optional && Number.isNaN(value)) return '';
  return values instanceof Float32Array ? singleText(value) : String(value);
}

function* lines({ rows, fields }: Batch): Generator<string> {
  const columns = columnsOf(fields);
  for (const { firstId, count } of chunks({ firstId: 0, count: rows }, ROWS_PER_CHUNK)) {
    let text = '';
    for (let row = firstId; row < firstId + count; row++)
      text += `${columns.map((column) => cellText(column, row)).join()}\n`;
    yield text;
  }
}

/** No cell holds users' text, so nothing needs quoting. */
export function csvChunks(table: Table): AsyncGenerator<Chunk> {
  return headedRows(table, (columns) => `${columns.map(({ name }) => name).join()}\n`, lines);
}
