import { chunks } from '../../core/ranges.ts';
import { provenanceComments, type Provenance } from '../provenance.ts';
import { edgesOf } from './cells.ts';
import {
  headerAndRows,
  packedRows,
  ROWS_PER_CHUNK,
  numberTypeOf,
  type CellBlock,
  type FileChunk,
  type ExportTable,
} from './table.ts';

function* packedCells(cells: CellBlock): Generator<FileChunk> {
  const { pointsPerCell } = cells;
  const components = Array.from({ length: pointsPerCell }, String);
  for (const { firstId, count: rows } of chunks({ firstId: 0, count: cells.count }, ROWS_PER_CHUNK)) {
    const values = new Uint32Array(rows * pointsPerCell).map((_, index) =>
      cells.rowAt(firstId + Math.floor(index / pointsPerCell), index % pointsPerCell),
    );
    const length =
      cells.kind === 'face' ? [{ name: '', values: new Uint8Array(rows).fill(pointsPerCell) }] : [];
    yield packedRows({ rows, attributes: [...length, { name: '', components, values }] });
  }
}

export async function* plyChunks(table: ExportTable, provenance: Provenance): AsyncGenerator<FileChunk> {
  const faces = table.cells.filter(({ kind }) => kind === 'face');
  const edges = table.cells.filter(({ kind }) => kind === 'line').map(edgesOf);
  const element = (name: string, blocks: CellBlock[], ...properties: string[]): string[] =>
    blocks.length > 0
      ? [`element ${name} ${blocks.reduce((sum, { count }) => sum + count, 0)}`, ...properties]
      : [];
  yield* headerAndRows(table, (columns) =>
    [
      'ply',
      'format binary_little_endian 1.0',
      ...provenanceComments('comment', provenance),
      `element vertex ${table.rows}`,
      ...columns.map(({ name, attribute }) => `property ${numberTypeOf(attribute).ply} ${name}`),
      ...element('face', faces, 'property list uchar int vertex_indices'),
      ...element('edge', edges, 'property int vertex1', 'property int vertex2'),
      'end_header\n',
    ].join('\n'),
  );
  for (const cells of [...faces, ...edges]) yield* packedCells(cells);
}
