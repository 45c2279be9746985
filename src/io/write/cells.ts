import { bodySize, islandSize, topologyOf, type Body } from '../../scene/bodies/index.ts';
import type { CellBlock } from './table.ts';

/** Runs of consecutive rows: ropes, or lone particles. */
function polylines(first: number, count: number, corners: number): CellBlock {
  const kind = corners === 1 ? 'vertex' : 'line';
  return { kind, count, pointsPerCell: corners, rowAt: (cell, corner) => first + cell * corners + corner };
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

function cellsOfBody(body: Body, first: number): CellBlock[] {
  const size = bodySize(body);
  const { sheet, listed } = topologyOf(body) ?? {};
  if (sheet) return [quads(sheet.columns, sheet.rows, (column, row) => first + row * sheet.columns + column)];
  if (listed) {
    const links = listed.pairs.map((pairs): CellBlock => ({
      ...polylines(first, pairs.length, 2),
      rowAt: (link, end) => first + pairs[link]![end]!,
    }));
    return [polylines(first, size, 1), ...links];
  }
  const length = islandSize(body);
  const rest = size % length;
  return [
    polylines(first, (size - rest) / length, length),
    polylines(first + size - rest, Math.sign(rest), rest),
  ];
}

/** Cloth as faces, ropes and listed links as lines, and every other particle as a vertex. */
export function cellsOfBodies(bodies: readonly Body[]): CellBlock[] {
  let end = 0;
  return bodies.flatMap((body) => {
    const first = end;
    end += bodySize(body);
    return cellsOfBody(body, first).filter(({ count }) => count > 0);
  });
}
