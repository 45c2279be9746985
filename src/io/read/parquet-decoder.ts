// Runs in a worker, because hyparquet can loop for ever on a damaged page and only a worker can be stopped.
import { expose, transfer, wrap, type Endpoint } from 'comlink';
import { parquetMetadata, parquetScan, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError, messageOf } from '../../core/errors.ts';
import { namedHeadings, ParticleTable, requireRowCount, quoted } from './particle-table.ts';

export interface Columns {
  headings: readonly string[];
  rows: number;
  /** The values of each column, at the index of its heading. A column that is not read leaves a hole. */
  numbers: Float64Array[];
}

export type DecodeParquet = (file: ArrayBuffer) => Promise<Columns>;
/** Is told how many values will be decoded next, so that the caller can set a time limit for them. */
export type OnDecoding = (valueCount: number) => void;

async function decode(file: ArrayBuffer, onDecoding: OnDecoding): Promise<Columns> {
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
      onDecoding(range.rowEnd - range.rowStart);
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
  return { headings, rows, numbers };
}

/** Exposes a `DecodeParquet` on the endpoint, whose other side must expose an `OnDecoding`. */
export function exposeParquetDecoder(endpoint: Endpoint): void {
  const onDecoding = wrap<OnDecoding>(endpoint);
  const decodeParquet: DecodeParquet = async (file) => {
    try {
      const columns = await decode(file, (valueCount) => void onDecoding(valueCount));
      return transfer(
        columns,
        Object.values(columns.numbers).map(({ buffer }) => buffer),
      );
    } catch (error) {
      if (error instanceof InputError) throw error;
      // hyparquet's own messages name the fault. Any other, such as a RangeError, would only confuse.
      const reason = /^parquet (.*)/.exec(messageOf(error))?.[1] ?? 'it is damaged';
      throw new InputError(`found no whole Parquet file (${reason})`);
    }
  };
  expose(decodeParquet, endpoint);
}
