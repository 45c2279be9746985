import { asyncBufferFromBlob, parquetMetadataAsync, parquetScan, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError, messageOf } from '../../scene/errors.ts';
import { namedHeadings, ParticleTable, requireRows, shown, type Particles } from './particle-table.ts';

async function read(blob: Blob): Promise<Particles> {
  const file = asyncBufferFromBlob(blob);
  const metadata = await parquetMetadataAsync(file);
  requireRows(Number(metadata.num_rows));
  const headings = parquetSchema(metadata).children.map(({ element }) => element.name);
  const table = new ParticleTable(namedHeadings(headings));
  const columns = table.columns.map((column) => headings[column]!);
  const scan = await parquetScan({ file, metadata, columns, compressors });
  for (const range of scan.ranges) {
    const cells: ArrayLike<unknown>[] = [];
    for (const column of table.columns)
      cells[column] = await scan.readColumn({ column: headings[column]!, ...range });
    for (let row = range.rowStart; row < range.rowEnd; row++) {
      table.add(row + 1, (column) => {
        const cell = cells[column]![row - range.rowStart] ?? undefined;
        if (typeof cell === 'number' || typeof cell === 'bigint') return Number(cell);
        const found = typeof cell === 'string' ? `the text ${shown(cell)}` : `another type (${typeof cell})`;
        return table.refuse(row + 1, column, cell === undefined ? 'nothing' : found, 'a number');
      });
    }
  }
  return table.finish();
}

export function readParquet(file: Blob): Promise<Particles> {
  return read(file).catch((error: unknown) => {
    if (error instanceof InputError) throw error;
    // The library's own complaints name the fault; the engine's would only confuse.
    const reason = /^parquet (.*)/.exec(messageOf(error))?.[1] ?? 'it is damaged';
    throw new InputError(`found no whole Parquet file (${reason})`);
  });
}
