export type FileChunk = string | Uint8Array<ArrayBuffer>;

/** Each kind of number, and what the formats call it. */
const NUMBER_TYPES = {
  Uint8Array: { set: 'setUint8', npy: '|u1', ply: 'uchar', vtk: 'UInt8' },
  Uint32Array: { set: 'setUint32', npy: '<u4', ply: 'uint', vtk: 'UInt32' },
  Float32Array: { set: 'setFloat32', npy: '<f4', ply: 'float', vtk: 'Float32' },
  Float64Array: { set: 'setFloat64', npy: '<f8', ply: 'double', vtk: 'Float64' },
} as const;

/** A number or a vector for each row. */
export interface Attribute {
  name: string;
  /** A vector's columns, in the order in which they are packed. */
  components?: readonly string[];
  values: Uint8Array | Uint32Array | Float32Array | Float64Array;
  /** The values are indices into these, for formats that hold words. */
  labels?: readonly string[];
  /** NaN means that the row has no such value. */
  optional?: boolean;
}

export interface RowGroup {
  rows: number;
  attributes: Attribute[];
}

/** A run of cells that are alike: each joins `corners` rows. */
export interface CellBlock {
  kind: 'vertex' | 'line' | 'face';
  count: number;
  pointsPerCell: number;
  rowAt(cell: number, corner: number): number;
}

/** What every format is written from. */
export interface ExportTable {
  rows: number;
  /** At least one, and all with the same fields. A format may ask again, unless it has no use for cells. */
  rowGroups: () => AsyncIterable<RowGroup> | Iterable<RowGroup>;
  cells: CellBlock[];
}

export function numberTypeOf({ values }: Attribute): (typeof NUMBER_TYPES)[keyof typeof NUMBER_TYPES] {
  return NUMBER_TYPES[values[Symbol.toStringTag]];
}

export interface ScalarColumn {
  name: string;
  attribute: Attribute;
  at(row: number): number;
}

export function scalarColumnsOf(fields: readonly Attribute[]): ScalarColumn[] {
  return fields.flatMap((field) => {
    const { values, components: lanes = [field.name] } = field;
    return lanes.map((name, lane) => ({
      name,
      attribute: field,
      at: (row) => values[row * lanes.length + lane]!,
    }));
  });
}

/** Row after row, little-endian and without padding. */
export function packedRows({ rows, attributes: fields }: RowGroup): Uint8Array<ArrayBuffer> {
  const columns = scalarColumnsOf(fields);
  const stride = columns.reduce((sum, { attribute: field }) => sum + field.values.BYTES_PER_ELEMENT, 0);
  const view = new DataView(new ArrayBuffer(rows * stride));
  let offset = 0;
  for (const column of columns) {
    const { set } = numberTypeOf(column.attribute);
    for (let row = 0; row < rows; row++) view[set](row * stride + offset, column.at(row), true);
    offset += column.attribute.values.BYTES_PER_ELEMENT;
  }
  return new Uint8Array(view.buffer);
}

/** A header that depends on the columns, and then each batch. */
export async function* headerAndRows(
  table: ExportTable,
  header: (columns: ScalarColumn[]) => FileChunk,
  body = (batch: RowGroup): Iterable<FileChunk> => [packedRows(batch)],
): AsyncGenerator<FileChunk> {
  let begun = false;
  for await (const batch of table.rowGroups()) {
    if (!begun) yield header(scalarColumnsOf(batch.attributes));
    begun = true;
    yield* body(batch);
  }
}

export const ROWS_PER_CHUNK = 4096;
