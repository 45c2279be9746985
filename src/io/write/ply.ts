import { chunks } from '../../core/ranges.ts';
import { escapedJson, PROVENANCE_KEY, type Provenance } from '../provenance.ts';
import {
  headerAndRows,
  packedRows,
  ROWS_PER_CHUNK,
  numberTypeOf,
  type CellBlock,
  type FileChunk,
  type ExportTable,
} from './table.ts';

/** PLY has no polylines. */
function edgesOf(lines: CellBlock): CellBlock {
  const links = lines.pointsPerCell - 1;
  return {
    kind: 'line',
    count: lines.count * links,
    pointsPerCell: 2,
    rowAt: (edge, end) => lines.rowAt(Math.floor(edge / links), (edge % links) + end),
  };
}

function* packedCells(cells: CellBlock): Generator<FileChunk> {
  const { pointsPerCell: corners } = cells;
  const lanes = Array.from({ length: corners }, String);
  for (const { firstId, count: rows } of chunks({ firstId: 0, count: cells.count }, ROWS_PER_CHUNK)) {
    const values = new Uint32Array(rows * corners).map((_, at) =>
      cells.rowAt(firstId + Math.floor(at / corners), at % corners),
    );
    const length = cells.kind === 'face' ? [{ name: '', values: new Uint8Array(rows).fill(corners) }] : [];
    yield packedRows({ rows, attributes: [...length, { name: '', components: lanes, values }] });
  }
}

/** Readers limit the length of a line, and trim it. */
function comments(provenance: Provenance): string[] {
  const parts = escapedJson(provenance)
    .replaceAll(' ', '\\u0020')
    .match(/.{1,200}/g)!;
  return parts.map((part) => `comment ${PROVENANCE_KEY} ${part}`);
}

export async function* plyChunks(table: ExportTable, provenance: Provenance): AsyncGenerator<FileChunk> {
  const faces = table.cells.filter(({ kind }) => kind === 'face');
  const edges = table.cells.filter(({ kind }) => kind === 'line').map(edgesOf);
  const element = (name: string, runs: CellBlock[], ...properties: string[]): string[] =>
    runs.length > 0
      ? [`element ${name} ${runs.reduce((sum, { count }) => sum + count, 0)}`, ...properties]
      : [];
  yield* headerAndRows(table, (columns) =>
    [
      'ply',
      'format binary_little_endian 1.0',
      ...comments(provenance),
      `element vertex ${table.rows}`,
      ...columns.map(({ name, attribute: field }) => `property ${numberTypeOf(field).ply} ${name}`),
      ...element('face', faces, 'property list uchar int vertex_indices'),
      ...element('edge', edges, 'property int vertex1', 'property int vertex2'),
      'end_header\n',
    ].join('\n'),
  );
  for (const cells of [...faces, ...edges]) yield* packedCells(cells);
}
