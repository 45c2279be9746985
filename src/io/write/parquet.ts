import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { PROVENANCE_KEY, type Provenance } from '../provenance.ts';
import { columnsOf, type Chunk, type Column, type Table } from './table.ts';

function elementOf({ name, field: { values, words, optional } }: Column): SchemaElement {
  const element = { name, repetition_type: optional ? 'OPTIONAL' : 'REQUIRED' } as const;
  if (words) return { ...element, type: 'BYTE_ARRAY', converted_type: 'UTF8' };
  if (values instanceof Uint32Array) return { ...element, type: 'INT32', converted_type: 'UINT_32' };
  return { ...element, type: values instanceof Float32Array ? 'FLOAT' : 'DOUBLE' };
}

function cellsOf(column: Column, rows: number): unknown[] {
  const { words, optional } = column.field;
  return Array.from({ length: rows }, (_, row) => {
    const value = column.at(row);
    return words ? words[value] : optional && Number.isNaN(value) ? null : value;
  });
}

/** A row group for each batch. */
export async function* parquetChunks(table: Table, provenance: Provenance): AsyncGenerator<Chunk> {
  const bytes = new ByteWriter();
  const drained = (): Chunk => {
    const chunk = new Uint8Array(bytes.getBuffer());
    bytes.index = 0;
    return chunk;
  };
  let writer: ParquetWriter | undefined;
  for await (const { rows, fields } of table.batches()) {
    const columns = columnsOf(fields);
    writer ??= new ParquetWriter({
      writer: bytes,
      schema: [{ name: 'root', num_children: columns.length }, ...columns.map(elementOf)],
      kvMetadata: [{ key: PROVENANCE_KEY, value: JSON.stringify(provenance) }],
    });
    const columnData = columns.map((column) => ({
      name: column.name,
      data: cellsOf(column, rows),
      // Numbers seldom repeat, and looking for repeats takes most of the time.
      ...(!column.field.words && { encoding: 'PLAIN' as const }),
    }));
    await writer.write({ columnData, rowGroupSize: Math.max(rows, 1) });
    yield drained();
  }
  await writer!.finish();
  yield drained();
}
