import { chunks } from '../../core/ranges.ts';
import {
  scalarColumnsOf,
  headerAndRows,
  ROWS_PER_CHUNK,
  type RowGroup,
  type FileChunk,
  type ScalarColumn,
  type ExportTable,
} from './table.ts';

/** The powers of ten that an f64 holds exactly. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** Formats a number with the fewest digits that parse back to the same f32. */
export function formatFloat32(value: number): string {
  const exponent = Math.floor(Math.log10(Math.abs(value)));
  for (let digits = 7; ; digits++) {
    // Rounding by arithmetic is several times as fast as `toPrecision`.
    const scale = POWERS_OF_TEN[digits - 1 - exponent];
    const rounded = scale ? Math.round(value * scale) / scale : Number(value.toPrecision(digits));
    if (digits === 9 || Math.fround(rounded) === value) return String(rounded);
  }
}

function cellText(column: ScalarColumn, row: number): string {
  const { labels, optional, values } = column.attribute;
  const value = column.at(row);
  if (labels) return labels[value]!;
  if (optional && Number.isNaN(value)) return '';
  return values instanceof Float32Array ? formatFloat32(value) : String(value);
}

function* lines({ rows, attributes }: RowGroup): Generator<string> {
  const columns = scalarColumnsOf(attributes);
  for (const { firstId, count } of chunks({ firstId: 0, count: rows }, ROWS_PER_CHUNK)) {
    let text = '';
    for (let row = firstId; row < firstId + count; row++)
      text += `${columns.map((column) => cellText(column, row)).join()}\n`;
    yield text;
  }
}

/** The only text from a scene is a PLAIN_NAME, so nothing needs quoting. */
export function csvChunks(table: ExportTable): AsyncGenerator<FileChunk> {
  return headerAndRows(table, (columns) => `${columns.map(({ name }) => name).join()}\n`, lines);
}
