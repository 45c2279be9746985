import { bodySize, islandSize, topologyOf, type Body } from '../../scene/bodies/index.ts';
import { linkTestOf, type LinkTest } from '../../scene/constraints/breakage.ts';
import { canBreak, type Sheet, type Surface } from '../../scene/constraints/topology.ts';
import { PLAIN_NAME } from '../../scene/fates.ts';
import { splitFace } from '../../scene/mesh/triangles.ts';
import { looseVertices, unbrokenEdges, unbrokenFaces } from './broken-cells.ts';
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

function sheetCells({ columns, rows }: Sheet, firstRow: number): CellBlock {
  const faces = quads(columns, rows, (column, row) => firstRow + row * columns + column);
  const uvAt = (point: number): number[] => [
    (point % columns) / (columns - 1),
    1 - Math.floor(point / columns) / (rows - 1),
  ];
  return {
    ...faces,
    texture: { count: columns * rows, uvAt },
    uvIndexAt: (cell, point) => faces.rowAt(cell, point) - firstRow,
  };
}

/** A block for each set of a mesh's faces that have the same number of corners and are in the same groups. */
function surfaceCells({ mesh }: Surface, firstRow: number): CellBlock[] {
  const { faces, uvs, uvFaces = faces, groups } = mesh;
  const namesOf = faces.map((): string[] => []);
  for (const group of groups ?? []) for (const face of group.faces) namesOf[face]!.push(group.name);
  const sets = new Map<string, number[]>();
  for (const [at, face] of faces.entries()) {
    const key = JSON.stringify([face.length, namesOf[at]]);
    if (!sets.has(key)) sets.set(key, []);
    sets.get(key)!.push(at);
  }
  return Array.from(sets.values(), (members) => ({
    kind: 'face',
    count: members.length,
    pointsPerCell: faces[members[0]!]!.length,
    rowAt: (cell, point) => firstRow + faces[members[cell]!]![point]!,
    ...(groups && { groups: namesOf[members[0]!]! }),
    ...(uvs && {
      texture: { count: uvs.length, uvAt: (index) => uvs[index]! },
      uvIndexAt: (cell, point) => uvFaces[members[cell]!]![point]!,
    }),
  }));
}

function wholeCells(body: Body, firstRow: number): CellBlock[] {
  const size = bodySize(body);
  const { sheet, surface, listed } = topologyOf(body) ?? {};
  if (sheet) return [sheetCells(sheet, firstRow)];
  if (surface) return surfaceCells(surface, firstRow);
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

function tornCells(body: Body, firstRow: number, brokenLinks: Uint32Array): CellBlock[] {
  const topology = topologyOf(body)!;
  const { surface, listed } = topology;
  const test = linkTestOf(topology, (index) => brokenLinks[firstRow + index]!);
  const split = (rows: number[]): number[] =>
    surface
      ? splitFace(
          rows.map((row) => row - firstRow),
          surface.mesh.vertices,
        )
      : [0, 1, 2, 0, 2, 3];
  const blocks = wholeCells(body, firstRow).flatMap((block, at) => {
    // The lines of listed links follow the block of vertices, group by group.
    const group = listed && block.kind === 'line' ? at - 1 : 0;
    const holds: LinkTest = (a, b) => test(a - firstRow, b - firstRow, group);
    if (block.kind === 'vertex' || block.count === 0) return block;
    return block.kind === 'line' ? unbrokenEdges(edgesOf(block), holds) : unbrokenFaces(block, holds, split);
  });
  return [...blocks, looseVertices(blocks, firstRow, bodySize(body))];
}

/**
 * The mesh cells of the bodies: cloth as faces, ropes and listed links as lines, and every other particle as a vertex.
 * Links that can break need the scene's column `brokenLinks`.
 */
export function cellsOfBodies(bodies: readonly Body[], brokenLinks?: Uint32Array): CellBlock[] {
  let end = 0;
  return bodies.flatMap((body, index) => {
    const firstRow = end;
    end += bodySize(body);
    const object = { name: PLAIN_NAME.test(body.name ?? '') ? body.name! : `body ${index}`, firstRow };
    const blocks = canBreak(topologyOf(body))
      ? tornCells(body, firstRow, brokenLinks!)
      : wholeCells(body, firstRow);
    return blocks.flatMap((cells) => (cells.count > 0 ? { ...cells, object } : []));
  });
}
