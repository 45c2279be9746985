import { chunks } from '../../core/ranges.ts';
import { provenanceComments, type Provenance } from '../provenance.ts';
import { edgesOf } from './cells.ts';
import { formatFloat32 } from './csv.ts';
import { ROWS_PER_CHUNK, type CellBlock, type ExportTable, type FileChunk } from './table.ts';

function* inChunks(count: number, lineAt: (index: number) => string): Generator<string> {
  for (const { firstId, count: lines } of chunks({ firstId: 0, count }, ROWS_PER_CHUNK))
    yield Array.from({ length: lines }, (_, offset) => lineAt(firstId + offset)).join('');
}

/** `firstUv` is the number of texture coordinates before the block's own. OBJ counts from 1. */
function* cellLines(cells: CellBlock, missing: ReadonlySet<number>, firstUv: number): Generator<string> {
  const { kind, count, pointsPerCell, texture } = cells;
  // Blender refuses the statement for a point, so a free particle is a vertex alone.
  if (kind === 'vertex') return;
  if (kind === 'face') yield 's 1\n';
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
      : `${kind === 'face' ? 'f' : 'l'} ${rows.map(pointText).join(' ')}\n`;
  });
}

/**
 * Wavefront OBJ, with Y up as its readers assume. It has no way to write a missing number, so an invalid particle is at the
 * origin and in no cell. The others keep their indices from one file of a series to the next.
 */
export async function* objChunks(table: ExportTable, provenance: Provenance): AsyncGenerator<FileChunk> {
  yield `${provenanceComments('#', provenance).join('\n')}\n`;
  const missing = new Set<number>();
  // A reader gives a vertex to the object that it follows, so each object is written whole before the next.
  const objects = table.cells.filter(
    ({ name }, index) => index === 0 || name !== table.cells[index - 1]!.name,
  );
  let [firstRow, firstUv, current] = [0, 0, -1];
  function* finishObject(): Generator<string> {
    if (current < 0) return;
    const [first, next] = [current, current + 1].map((index) => table.cells.indexOf(objects[index]!));
    for (const cells of table.cells.slice(first, next! < 0 ? undefined : next)) {
      yield* cellLines(cells.kind === 'line' ? edgesOf(cells) : cells, missing, firstUv);
      firstUv += cells.texture?.count ?? 0;
    }
  }
  for await (const { rows, attributes } of table.rowGroups()) {
    const { values } = attributes.find(({ name }) => name === 'position')!;
    const format = values instanceof Float32Array ? formatFloat32 : String;
    const vertexAt = (row: number): string => {
      const [x, y, z] = values.subarray(3 * row, 3 * row + 3);
      if (Number.isFinite(x! + y! + z!))
        return `v ${[x!, z!, -y!].map((value) => format(value)).join(' ')}\n`;
      missing.add(firstRow + row);
      return 'v 0 0 0\n';
    };
    for (let row = 0; row < rows;) {
      if (objects[current + 1]?.rowAt(0, 0) === firstRow + row) {
        yield* finishObject();
        yield `o ${(objects[++current]!.name ?? 'mesh').replaceAll(' ', '_')}\n`;
      }
      const [start, end] = [row, Math.min(rows, (objects[current + 1]?.rowAt(0, 0) ?? Infinity) - firstRow)];
      yield* inChunks(end - start, (offset) => vertexAt(start + offset));
      row = end;
    }
    firstRow += rows;
  }
  yield* finishObject();
}
