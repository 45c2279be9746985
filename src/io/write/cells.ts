import { bodySize, islandSize, topologyOf, type Body } from '../../scene/bodies/index.ts';
import { PLAIN_NAME } from '../../scene/fates.ts';
import type { CellBlock } from './table.ts';

/** Cells of consecutive rows: a polyline for each rope, or with one point per cell a vertex for each particle. */
function polylines(firstRow: number, count: number, pointsPerCell: number): CellBlock {
  const kind = pointsPerCell === 1 ? 'vertex' : 'line';
  return { kind, count, pointsPerCell, rowAt: (cell, corner) => firstRow + cell * pointsPerCell + corner };
}

/** Splits polylines into edges, since PLY has none, and Blender reads only the first edge of one in OBJ. */
export function edgesOf(lines: CellBlock): CellBlock {
  const edgesPerLine = lines.pointsPerCell - 1;
  return {
    kind: 'line',
    count: lines.count * edgesPerLine,
    pointsPerCell: 2,
    rowAt: (edge, end) => lines.rowAt(Math.floor(edge / edgesPerLine), (edge % edgesPerLine) + end),
  };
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
  if (sheet) {
    const { columns, rows } = sheet;
    const uvAt = (point: number): [number, number] => [
      (point % columns) / (columns - 1),
      1 - Math.floor(point / columns) / (rows - 1),
    ];
    return [
      {
        ...quads(columns, rows, (column, row) => firstRow + row * columns + column),
        texture: { firstRow, count: size, uvAt },
      },
    ];
  }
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
  return bodies.flatMap((body, index) => {
    const firstRow = end;
    end += bodySize(body);
    const name = PLAIN_NAME.test(body.name ?? '') ? body.name! : `body ${index}`;
    return cellsOfBody(body, firstRow).flatMap((cells) => (cells.count > 0 ? { ...cells, name } : []));
  });
}
