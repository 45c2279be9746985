// What is left of a body's lines and faces once some of its links have broken.
import { isWhole, type LinkTest } from '../../scene/constraints/breakage.ts';
import type { CellBlock } from './table.ts';

/** Cells that are made of some of a block's corners, each given as its cell × the block's `pointsPerCell` + its point. */
function fromCorners(block: CellBlock, corners: readonly number[], pointsPerCell: number): CellBlock {
  const { texture } = block;
  const source = (cell: number, point: number): [number, number] => {
    const corner = corners[cell * pointsPerCell + point]!;
    return [Math.floor(corner / block.pointsPerCell), corner % block.pointsPerCell];
  };
  return {
    ...block,
    count: corners.length / pointsPerCell,
    pointsPerCell,
    rowAt: (cell, point) => block.rowAt(...source(cell, point)),
    ...(texture && { uvIndexAt: (cell, point) => block.uvIndexAt!(...source(cell, point)) }),
  };
}

function pointsOf({ pointsPerCell, rowAt }: CellBlock, cell: number): number[] {
  return Array.from({ length: pointsPerCell }, (_, point) => rowAt(cell, point));
}

/** The edges that still hold. `holds` takes two rows of the table. */
export function unbrokenEdges(edges: CellBlock, holds: LinkTest): CellBlock {
  const corners: number[] = [];
  for (let edge = 0; edge < edges.count; edge++)
    if (holds(edges.rowAt(edge, 0), edges.rowAt(edge, 1))) corners.push(2 * edge, 2 * edge + 1);
  return fromCorners(edges, corners, 2);
}

/**
 * The faces that are whole, and the triangles that are left of torn quads, as the picture has them. `split` gives the
 * places of the corners of a quad's two triangles.
 */
export function unbrokenFaces(
  faces: CellBlock,
  holds: LinkTest,
  split: (rows: number[]) => number[],
): CellBlock[] {
  const [whole, halves]: number[][] = [[], []];
  const { pointsPerCell } = faces;
  for (let cell = 0; cell < faces.count; cell++) {
    const rows = pointsOf(faces, cell);
    if (isWhole(rows, holds)) whole!.push(...rows.map((_, point) => cell * pointsPerCell + point));
    else if (pointsPerCell === 4) {
      const places = split(rows);
      for (const half of [places.slice(0, 3), places.slice(3)]) {
        const edges = half.filter((place) => half.includes((place + 1) % 4));
        if (edges.every((place) => holds(rows[place]!, rows[(place + 1) % 4]!)))
          halves!.push(...half.map((place) => 4 * cell + place));
      }
    }
  }
  return [fromCorners(faces, whole!, pointsPerCell), fromCorners(faces, halves!, 3)];
}

/** A vertex for each of `size` rows from `firstRow` on that is in none of the blocks. */
export function looseVertices(blocks: readonly CellBlock[], firstRow: number, size: number): CellBlock {
  const isUsed = new Uint8Array(size);
  for (const block of blocks)
    for (let cell = 0; cell < block.count; cell++)
      for (const row of pointsOf(block, cell)) isUsed[row - firstRow] = 1;
  const loose = Uint32Array.from(isUsed.keys()).filter((index) => !isUsed[index]);
  return { kind: 'vertex', count: loose.length, pointsPerCell: 1, rowAt: (cell) => firstRow + loose[cell]! };
}
