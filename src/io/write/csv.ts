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

/** Those that an f64 holds exactly. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** The fewest digits that read back as the same f32. */
export function formatFloat32(value: number): string {
  const exponent = Math.floor(Math.log10(Math.abs(value)));
  for (let digits = 7; ; digits++) {
    // Rounding by arithmetic is several times as quick as by way of text.
    const scale = POWERS_OF_TEN[digits - 1 - exponent];
    const rounded = scale ? Math.round(value * scale) / scale : Number(value.toPrecision(digits));
    if (digits === 9 || Math.fround(rounded) === value) return String(rounded);
  }
}

function cellText(column: ScalarColumn, row: number): string {
  const { labels: words, optional, values } = column.attribute;
  const value = column.at(row);
  if (words) return words[value]!;
  if (optional && Number.isNaN(value)) return '';
  return values instanceof Float32Array ? formatFloat32(value) : String(value);
}

function* lines({ rows, attributes: fields }: RowGroup): Generator<string> {
  const columns = scalarColumnsOf(fields);
  for (const { firstId, count } of chunks({ firstId: 0, count: rows }, ROWS_PER_CHUNK)) {
    let text = '';
    for (let row = firstId; row < firstId + count; row++)
      text += `${columns.map((column) => cellText(column, row)).join()}\n`;
    yield text;
  }
}

/** No cell holds users' text, so nothing needs quoting. */
export function csvChunks(table: ExportTable): AsyncGenerator<FileChunk> {
  return headerAndRows(table, (columns) => `${columns.map(({ name }) => name).join()}\n`, lines);
}
