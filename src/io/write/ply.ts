import { chunks } from '../../core/ranges.ts';
import { provenanceComments, type Provenance } from '../provenance.ts';
import { edgesOf } from './cells.ts';
import {
  cellsOf,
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
  const blocks = await cellsOf(table);
  const faces = blocks.filter(({ kind }) => kind === 'face');
  const edges = blocks.filter(({ kind }) => kind === 'line').map(edgesOf);
  const element = (name: string, parts: CellBlock[], ...properties: string[]): string[] =>
    parts.length > 0
      ? [`element ${name} ${parts.reduce((sum, { count }) => sum + count, 0)}`, ...properties]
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
