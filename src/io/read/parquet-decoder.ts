// Runs in a thread of its own, since the library can loop without end on a damaged page.
import { parquetMetadata, parquetScan, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError, messageOf } from '../../core/errors.ts';
import { namedHeadings, ParticleTable, requireRowCount, quoted } from './particle-table.ts';

export interface Columns {
  headings: readonly string[];
  rows: number;
  /** By the index of the heading, for those that are read. */
  numbers: Float64Array[];
}

/** The last says how it ended. Each before it says how many values are to be decoded next. */
export type News = { values: number } | { columns: Columns } | { refusal: string };

async function decode(file: ArrayBuffer, tell: (news: News) => void): Promise<Columns> {
  const metadata = parquetMetadata(file);
  const rows = Number(metadata.num_rows);
  requireRowCount(rows);
  if (metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0) !== rows)
    throw new Error('parquet row groups do not add up');
  const names = parquetSchema(metadata).children.map(({ element }) => element.name);
  const headings = namedHeadings(names);
  const table = new ParticleTable(headings);
  const columns = table.columns.map((column) => names[column]!);
  const scan = await parquetScan({ file, metadata, columns, compressors });
  const numbers: Float64Array[] = [];
  for (const range of scan.ranges) {
    for (const column of table.columns) {
      tell({ values: range.rowEnd - range.rowStart });
      const cells: ArrayLike<unknown> = await scan.readColumn({ column: names[column]!, ...range });
      const values = (numbers[column] ??= new Float64Array(rows));
      for (let row = range.rowStart; row < range.rowEnd; row++) {
        const cell = cells[row - range.rowStart] ?? undefined;
        if (typeof cell !== 'number' && typeof cell !== 'bigint') {
          const found =
            typeof cell === 'string' ? `the text ${quoted(cell)}` : `another type (${typeof cell})`;
          table.refuse(row + 1, column, cell === undefined ? 'nothing' : found, 'a number');
        }
        values[row] = Number(cell);
      }
    }
  }
  // Handing them over takes time too.
  tell({ values: rows });
  return { headings, rows, numbers };
}

export async function decodeParquet(file: ArrayBuffer, tell: (news: News) => void): Promise<void> {
  try {
    tell({ columns: await decode(file, tell) });
  } catch (error) {
    // The library's own complaints name the fault; the engine's would only confuse.
    const reason = /^parquet (.*)/.exec(messageOf(error))?.[1] ?? 'it is damaged';
    tell({
      refusal: error instanceof InputError ? error.message : `found no whole Parquet file (${reason})`,
    });
  }
}
