import { chunks } from '../../core/ranges.ts';
import { provenanceComments, type Provenance } from '../provenance.ts';
import { edgesOf } from './cells.ts';
import { formatFloat32 } from './csv.ts';
import { cellsOf, ROWS_PER_CHUNK, type CellBlock, type ExportTable, type FileChunk } from './table.ts';

function* inChunks(count: number, lineAt: (index: number) => string): Generator<string> {
  for (const { firstId, count: lines } of chunks({ firstId: 0, count }, ROWS_PER_CHUNK))
    yield Array.from({ length: lines }, (_, offset) => lineAt(firstId + offset)).join('');
}

/** `firstUv` is the number of texture coordinates before those of the block's object. OBJ counts from 1. */
function* cellLines(cells: CellBlock, missing: ReadonlySet<number>, firstUv: number): Generator<string> {
  const { kind, count, pointsPerCell, groups } = cells;
  // Blender refuses the statement for a point, so a free particle is a vertex alone.
  if (kind === 'vertex') return;
  if (groups) yield `g ${groups.map((name) => name.replaceAll(/[\s#\\]/g, '_')).join(' ') || 'default'}\n`;
  yield* inChunks(count, (cell) => {
    const rows = Array.from({ length: pointsPerCell }, (_, point) => cells.rowAt(cell, point));
    if (rows.some((row) => missing.has(row))) return '';
    const points = rows.map((row, point) =>
      cells.uvIndexAt ? `${row + 1}/${firstUv + cells.uvIndexAt(cell, point) + 1}` : row + 1,
    );
    return `${kind === 'face' ? 'f' : 'l'} ${points.join(' ')}\n`;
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
  const objects: { name: string; firstRow: number; blocks: CellBlock[] }[] = [];
  for (const block of await cellsOf(table)) {
    const { object = { name: 'mesh', firstRow: 0 } } = block;
    if (objects.at(-1)?.firstRow !== object.firstRow) objects.push({ ...object, blocks: [] });
    objects.at(-1)!.blocks.push(block);
  }
  let [firstRow, firstUv, current] = [0, 0, -1];
  function* finishObject(): Generator<string> {
    const blocks = objects[current]?.blocks ?? [];
    const texture = blocks.find((block) => block.texture)?.texture;
    if (blocks.some(({ kind }) => kind === 'face')) yield 's 1\n';
    const uvText = (index: number): string =>
      texture!
        .uvAt(index)
        .map((value) => formatFloat32(Math.fround(value)))
        .join(' ');
    yield* inChunks(texture?.count ?? 0, (index) => `vt ${uvText(index)}\n`);
    for (const cells of blocks)
      yield* cellLines(cells.kind === 'line' ? edgesOf(cells) : cells, missing, firstUv);
    firstUv += texture?.count ?? 0;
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
      if (objects[current + 1]?.firstRow === firstRow + row) {
        yield* finishObject();
        yield `o ${objects[++current]!.name.replaceAll(' ', '_')}\n`;
      }
      const [start, end] = [row, Math.min(rows, (objects[current + 1]?.firstRow ?? Infinity) - firstRow)];
      yield* inChunks(end - start, (offset) => vertexAt(start + offset));
      row = end;
    }
    firstRow += rows;
  }
  yield* finishObject();
}
