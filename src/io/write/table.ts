export type FileChunk = string | Uint8Array<ArrayBuffer>;

/** For each typed array, its DataView setter and the name of its type in each format. */
const NUMBER_TYPES = {
  Uint8Array: { set: 'setUint8', npy: '|u1', ply: 'uchar', vtk: 'UInt8' },
  Uint32Array: { set: 'setUint32', npy: '<u4', ply: 'uint', vtk: 'UInt32' },
  Float32Array: { set: 'setFloat32', npy: '<f4', ply: 'float', vtk: 'Float32' },
  Float64Array: { set: 'setFloat64', npy: '<f8', ply: 'double', vtk: 'Float64' },
} as const;

/** A scalar or a vector for each row, like a three.js BufferAttribute. */
export interface Attribute {
  name: string;
  /** The names of a vector's components, which are interleaved in `values`. */
  components?: readonly string[];
  values: Uint8Array | Uint32Array | Float32Array | Float64Array;
  /** If set, the values are indices into these labels, and formats that can hold text write the label. */
  labels?: readonly string[];
  /** If set, NaN means that the row has no value, and is written as an empty cell or a null. */
  optional?: boolean;
}

/** Consecutive rows of a table. Writers hold one group in memory at a time. */
export interface RowGroup {
  rows: number;
  attributes: Attribute[];
}

/** Mesh cells of one kind and size, in VTK's sense of a cell. Their points are rows of the table. */
export interface CellBlock {
  kind: 'vertex' | 'line' | 'face';
  count: number;
  pointsPerCell: number;
  rowAt: (cell: number, point: number) => number;
  /** The object that the cells belong to: its PLAIN_NAME, and the first of its rows. */
  object?: { name: string; firstRow: number };
  /** The names of the mesh's groups that the cells are in. */
  groups?: readonly string[];
  /** The texture coordinates, which all blocks of an object share, and the index among them of each cell's points. */
  texture?: { count: number; uvAt(index: number): readonly number[] };
  uvIndexAt?(cell: number, point: number): number;
}

/** The input of every writer. */
export interface ExportTable {
  rows: number;
  /** Yields at least one group, and all have the same attributes. Only the mesh formats may call it more than once. */
  rowGroups: () => AsyncIterable<RowGroup> | Iterable<RowGroup>;
  /** It is a function where the cells have to be read, since links may have broken. */
  cells: CellBlock[] | (() => Promise<CellBlock[]>);
}

export async function cellsOf({ cells }: ExportTable): Promise<CellBlock[]> {
  return Array.isArray(cells) ? cells : cells();
}

export function numberTypeOf({ values }: Attribute): (typeof NUMBER_TYPES)[keyof typeof NUMBER_TYPES] {
  return NUMBER_TYPES[values[Symbol.toStringTag]];
}

/** A scalar attribute, or one component of a vector attribute. */
export interface ScalarColumn {
  name: string;
  attribute: Attribute;
  at(row: number): number;
}

export function scalarColumnsOf(attributes: readonly Attribute[]): ScalarColumn[] {
  return attributes.flatMap((attribute) => {
    const { values, components = [attribute.name] } = attribute;
    return components.map((name, component) => ({
      name,
      attribute,
      at: (row) => values[row * components.length + component]!,
    }));
  });
}

/** Packs the rows one after another, little-endian and without padding. */
export function packedRows({ rows, attributes }: RowGroup): Uint8Array<ArrayBuffer> {
  const columns = scalarColumnsOf(attributes);
  const stride = columns.reduce((sum, { attribute }) => sum + attribute.values.BYTES_PER_ELEMENT, 0);
  const view = new DataView(new ArrayBuffer(rows * stride));
  let offset = 0;
  for (const column of columns) {
    const { set } = numberTypeOf(column.attribute);
    for (let row = 0; row < rows; row++) view[set](row * stride + offset, column.at(row), true);
    offset += column.attribute.values.BYTES_PER_ELEMENT;
  }
  return new Uint8Array(view.buffer);
}

/** Yields a header that is made from the first group's columns, and then the rows of every group. */
export async function* headerAndRows(
  table: ExportTable,
  header: (columns: ScalarColumn[]) => FileChunk,
  body = (group: RowGroup): Iterable<FileChunk> => [packedRows(group)],
): AsyncGenerator<FileChunk> {
  let hasHeader = false;
  for await (const group of table.rowGroups()) {
    if (!hasHeader) yield header(scalarColumnsOf(group.attributes));
    hasHeader = true;
    yield* body(group);
  }
}

export const ROWS_PER_CHUNK = 4096;
