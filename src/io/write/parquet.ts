import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { PROVENANCE_KEY, type Provenance } from '../provenance.ts';
import { scalarColumnsOf, type FileChunk, type ScalarColumn, type ExportTable } from './table.ts';

function elementOf({ name, attribute: { values, labels: words, optional } }: ScalarColumn): SchemaElement {
  const element = { name, repetition_type: optional ? 'OPTIONAL' : 'REQUIRED' } as const;
  if (words) return { ...element, type: 'BYTE_ARRAY', converted_type: 'UTF8' };
  if (values instanceof Uint32Array) return { ...element, type: 'INT32', converted_type: 'UINT_32' };
  return { ...element, type: values instanceof Float32Array ? 'FLOAT' : 'DOUBLE' };
}

function cellsOf(column: ScalarColumn, rows: number): unknown[] {
  const { labels: words, optional } = column.attribute;
  return Array.from({ length: rows }, (_, row) => {
    const value = column.at(row);
    return words ? words[value] : optional && Number.isNaN(value) ? null : value;
  });
}

/** A row group for each batch. */
export async function* parquetChunks(table: ExportTable, provenance: Provenance): AsyncGenerator<FileChunk> {
  const bytes = new ByteWriter();
  const drained = (): FileChunk => {
    const chunk = new Uint8Array(bytes.getBuffer());
    bytes.index = 0;
    return chunk;
  };
  let writer: ParquetWriter | undefined;
  for await (const { rows, attributes: fields } of table.rowGroups()) {
    const columns = scalarColumnsOf(fields);
    writer ??= new ParquetWriter({
      writer: bytes,
      schema: [{ name: 'root', num_children: columns.length }, ...columns.map(elementOf)],
      kvMetadata: [{ key: PROVENANCE_KEY, value: JSON.stringify(provenance) }],
    });
    const columnData = columns.map((column) => ({
      name: column.name,
      data: cellsOf(column, rows),
      // Numbers seldom repeat, and looking for repeats takes most of the time.
      ...(!column.attribute.labels && { encoding: 'PLAIN' as const }),
    }));
    await writer.write({ columnData, rowGroupSize: Math.max(rows, 1) });
    yield drained();
  }
  await writer!.finish();
  yield drained();
}
