import { bodySize, islandSize, topologyOf, type Body } from '../../scene/bodies/index.ts';
import type { CellBlock } from './table.ts';

/** Cells of consecutive rows: a polyline for each rope, or with one point per cell a vertex for each particle. */
function polylines(firstRow: number, count: number, pointsPerCell: number): CellBlock {
  const kind = pointsPerCell === 1 ? 'vertex' : 'line';
  return { kind, count, pointsPerCell, rowAt: (cell, corner) => firstRow + cell * pointsPerCell + corner };
}

/** The faces between the points of a grid. */
export function quads(
  columns: number,
  rows: number,
  rowAt: (column: number, row: number) => number,
): CellBlock {
  return {
    kind: 'face',
    count: (columns - 1) * (rows - 1),
    pointsPerCell: 4,
    rowAt: (cell, corner) =>
      rowAt(
        (cell % (columns - 1)) + (corner >> 1),
        Math.floor(cell / (columns - 1)) + (corner === 1 || corner === 2 ? 1 : 0),
      ),
  };
}

function cellsOfBody(body: Body, firstRow: number): CellBlock[] {
  const size = bodySize(body);
  const { sheet, listed } = topologyOf(body) ?? {};
  if (sheet)
    return [quads(sheet.columns, sheet.rows, (column, row) => firstRow + row * sheet.columns + column)];
  if (listed) {
    const links = listed.pairs.map((pairs): CellBlock => ({
      ...polylines(firstRow, pairs.length, 2),
      rowAt: (link, end) => firstRow + pairs[link]![end]!,
    }));
    return [polylines(firstRow, size, 1), ...links];
  }
  const length = islandSize(body);
  const remainder = size % length;
  return [
    polylines(firstRow, (size - remainder) / length, length),
    polylines(firstRow + size - remainder, Math.sign(remainder), remainder),
  ];
}

/**
 * The mesh cells of the bodies: cloth as faces, ropes and listed links as lines, and every other particle as a
 * vertex.
 */
export function cellsOfBodies(bodies: readonly Body[]): CellBlock[] {
  let end = 0;
  return bodies.flatMap((body) => {
    const firstRow = end;
    end += bodySize(body);
    return cellsOfBody(body, firstRow).filter(({ count }) => count > 0);
  });
}
