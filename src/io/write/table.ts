export type Chunk = string | Uint8Array<ArrayBuffer>;

/** Each kind of number, and what the formats call it. */
const NUMBER_TYPES = {
  Uint8Array: { set: 'setUint8', npy: '|u1', ply: 'uchar', vtk: 'UInt8' },
  Uint32Array: { set: 'setUint32', npy: '<u4', ply: 'uint', vtk: 'UInt32' },
  Float32Array: { set: 'setFloat32', npy: '<f4', ply: 'float', vtk: 'Float32' },
  Float64Array: { set: 'setFloat64', npy: '<f8', ply: 'double', vtk: 'Float64' },
} as const;

/** A number or a vector for each row. */
export interface Field {
  name: string;
  /** A vector's columns, in the order in which they are packed. */
  lanes?: readonly string[];
  values: Uint8Array | Uint32Array | Float32Array | Float64Array;
  /** The values are indices into these, for formats that hold words. */
  words?: readonly string[];
  /** NaN means that the row has no such value. */
  optional?: boolean;
}

export interface Batch {
  rows: number;
  fields: Field[];
}

/** A run of cells that are alike: each joins `corners` rows. */
export interface Cells {
  kind: 'vertex' | 'line' | 'face';
  count: number;
  corners: number;
  rowAt(cell: number, corner: number): number;
}

/** What every format is written from. */
export interface Table {
  rows: number;
  /** At least one, and all with the same fields. A format may ask again, unless it has no use for cells. */
  batches: () => AsyncIterable<Batch> | Iterable<Batch>;
  cells: Cells[];
}

export function typeOf({ values }: Field): (typeof NUMBER_TYPES)[keyof typeof NUMBER_TYPES] {
  return NUMBER_TYPES[values[Symbol.toStringTag]];
}

export interface Column {
  name: string;
  field: Field;
  at(row: number): number;
}

export function columnsOf(fields: readonly Field[]): Column[] {
  return fields.flatMap((field) => {
    const { values, lanes = [field.name] } = field;
    return lanes.map((name, lane) => ({ name, field, at: (row) => values[row * lanes.length + lane]! }));
  });
}

/** Row after row, little-endian and without padding. */
export function packedRows({ rows, fields }: Batch): Uint8Array<ArrayBuffer> {
  const columns = columnsOf(fields);
  const stride = columns.reduce((sum, { field }) => sum + field.values.BYTES_PER_ELEMENT, 0);
  const view = new DataView(new ArrayBuffer(rows * stride));
  let offset = 0;
  for (const column of columns) {
    const { set } = typeOf(column.field);
    for (let row = 0; row < rows; row++) view[set](row * stride + offset, column.at(row), true);
    offset += column.field.values.BYTES_PER_ELEMENT;
  }
  return new Uint8Array(view.buffer);
}

/** A header that depends on the columns, and then each batch. */
export async function* headedRows(
  table: Table,
  header: (columns: Column[]) => Chunk,
  body = (batch: Batch): Iterable<Chunk> => [packedRows(batch)],
): AsyncGenerator<Chunk> {
  let begun = false;
  for await (const batch of table.batches()) {
    if (!begun) yield header(columnsOf(batch.fields));
    begun = true;
    yield* body(batch);
  }
}

export const ROWS_PER_CHUNK = 4096;
