import { chunks } from '../../core/ranges.ts';
import { provenanceComments, type Provenance } from '../provenance.ts';
import { formatFloat32 } from './csv.ts';
import { ROWS_PER_CHUNK, type CellBlock, type ExportTable, type FileChunk } from './table.ts';

const STATEMENTS = { vertex: 'p', line: 'l', face: 'f' };

function* inChunks(count: number, lineAt: (index: number) => string): Generator<string> {
  for (const { firstId, count: lines } of chunks({ firstId: 0, count }, ROWS_PER_CHUNK))
    yield Array.from({ length: lines }, (_, offset) => lineAt(firstId + offset)).join('');
}

/** `firstUv` is the number of texture coordinates before the block's own. OBJ counts from 1. */
function* cellLines(cells: CellBlock, missing: ReadonlySet<number>, firstUv: number): Generator<string> {
  const { kind, count, pointsPerCell, texture } = cells;
  if (texture)
    yield* inChunks(
      texture.count,
      (point) =>
        `vt ${texture
          .uvAt(point)
          .map((value) => formatFloat32(Math.fround(value)))
          .join(' ')}\n`,
    );
  const pointText = (row: number): string =>
    texture ? `${row + 1}/${firstUv + row - texture.firstRow + 1}` : String(row + 1);
  yield* inChunks(count, (cell) => {
    const rows = Array.from({ length: pointsPerCell }, (_, point) => cells.rowAt(cell, point));
    return rows.some((row) => missing.has(row))
      ? ''
      : `${STATEMENTS[kind]} ${rows.map(pointText).join(' ')}\n`;
  });
}

/**
 * Wavefront OBJ, with Y up as its readers assume. It has no way to write a missing number, so an invalid particle is at the
 * origin and in no cell. The others keep their indices from one file of a series to the next.
 */
export async function* objChunks(table: ExportTable, provenance: Provenance): AsyncGenerator<FileChunk> {
  yield `${provenanceComments('#', provenance).join('\n')}\n`;
  const missing = new Set<number>();
  let firstRow = 0;
  for await (const { rows, attributes } of table.rowGroups()) {
    const { values } = attributes.find(({ name }) => name === 'position')!;
    const format = values instanceof Float32Array ? formatFloat32 : String;
    yield* inChunks(rows, (row) => {
      const [x, y, z] = values.subarray(3 * row, 3 * row + 3);
      if (Number.isFinite(x! + y! + z!))
        return `v ${[x!, z!, -y!].map((value) => format(value)).join(' ')}\n`;
      missing.add(firstRow + row);
      return 'v 0 0 0\n';
    });
    firstRow += rows;
  }
  let [name, firstUv] = ['', 0];
  for (const cells of table.cells) {
    if (cells.name && cells.name !== name) yield `o ${(name = cells.name).replaceAll(' ', '_')}\n`;
    if (cells.kind === 'face') yield 's 1\n';
    yield* cellLines(cells, missing, firstUv);
    firstUv += cells.texture?.count ?? 0;
  }
}
