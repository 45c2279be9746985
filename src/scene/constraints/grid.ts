import { ConstraintGraph } from './constraint-graph.ts';
import type { ClothLinks } from './link-fields.ts';
import { linkGroup, type LinkGroup, type Sheet, type Topology } from './topology.ts';

/** The link groups of a grid, numbered as in shaders/constraints/topology/grid.wgsl. */
const [STRETCH_ACROSS, STRETCH_DOWN, SHEAR_DOWN, SHEAR_UP, BEND_ACROSS, BEND_DOWN] = [
  0, 1, 2, 3, 4, 5,
] as const;

/** The columns and rows that a link spans, for each group in order. A chain has only the first. */
export const GRID_SPANS = [
  [1, 0],
  [0, 1],
  [1, 1],
  [-1, 1],
  [2, 0],
  [0, 2],
] as const;

/** Each stage covers the grid with square tiles of this many particles a side, and one thread solves one tile. */
export const TILE_SIDE = 3;
/** The column and row at which each stage's first tile starts, so each tiling is shifted diagonally by one from the last. */
const TILING_STARTS = [0, -2, -1];

// A tile's particles are numbered row by row, from 0 to 8.
/** The top left corners of three of a tile's faces. The fourth face is the first of a tile in the next stage. */
const FACES = [0, 1, 3];
const ROWS = [0, 3, 6];
const COLUMNS = [0, 1, 2];

/**
 * A tile's links, with the stiffest last, so that those end up nearest to solved. Each stretch link lies in two tiles
 * and has half its strength in each, which halves the sag of a hanging cloth.
 */
const TILE_LINKS = [
  ...ROWS.map((left) => [left, left + 2, BEND_ACROSS]),
  ...COLUMNS.map((top) => [top, top + 6, BEND_DOWN]),
  ...FACES.flatMap((face) => [
    [face, face + 4, SHEAR_DOWN],
    [face + 3, face + 1, SHEAR_UP],
  ]),
  ...ROWS.flatMap((left) => [left + 1, left].map((a) => [a, a + 1, STRETCH_ACROSS])),
  ...COLUMNS.flatMap((top) => [top + 3, top].map((a) => [a, a + 3, STRETCH_DOWN])),
] as [a: number, b: number, group: number][];

/**
 * The stretch links across are solved again, in reverse, after those down, as in symmetric Gauss-Seidel. A one-sided
 * order feeds energy into a stiff cloth wherever it is sheared, so that it never comes to rest.
 */
function gridGraph({ columns, rows }: Sheet, capacity: number): ConstraintGraph {
  const graph = new ConstraintGraph(capacity);
  for (const start of TILING_STARTS) {
    const faces: number[] = [];
    const repeats: number[] = [];
    graph.beginStage({ faces, repeats });
    for (let top = start; top < rows; top += TILE_SIDE) {
      for (let left = start; left < columns; left += TILE_SIDE) {
        // The tile's particles, with −1 where it overhangs the grid.
        const tile = Array.from({ length: TILE_SIDE ** 2 }, (_, at) => {
          const [column, row] = [left + (at % TILE_SIDE), top + Math.floor(at / TILE_SIDE)];
          return column >= 0 && column < columns && row >= 0 && row < rows ? row * columns + column : -1;
        });
        for (const corners of FACES.map((face) => [0, 1, 3, 4].map((offset) => tile[face + offset]!)))
          if (!corners.includes(-1)) faces.push(...corners);
        for (const [a, b, group] of TILE_LINKS) {
          if (tile[a]! < 0 || tile[b]! < 0) continue;
          if (group === STRETCH_ACROSS) repeats.push(graph.count);
          graph.add(tile[a]!, tile[b]!, group);
        }
      }
    }
    repeats.reverse();
  }
  return graph;
}

function halved({ springConstant, damping, innerFriction, ...rest }: LinkGroup): LinkGroup {
  return {
    ...rest,
    springConstant: springConstant && springConstant / 2,
    damping: damping / 2,
    innerFriction: innerFriction / 2,
  };
}

/** A sheet with stretch, shear and bend links. `restLength` is that of a link that spans so many columns and rows. */
export function gridTopology(
  sheet: Sheet,
  { stretch, shear, bend, breakingStrain }: ClothLinks,
  restLength: (columns: number, rows: number) => number,
): Topology {
  const { columns, rows } = sheet;
  const edges = { ...stretch, breakingStrain };
  const [across, down] = [linkGroup(edges, restLength(1, 0)), linkGroup(edges, restLength(0, 1))];
  const others = [
    linkGroup(shear, restLength(1, 1)),
    linkGroup(shear, restLength(1, -1)),
    linkGroup(bend, restLength(2, 0)),
    linkGroup(bend, restLength(0, 2)),
  ];
  const stretchLinks = (columns - 1) * rows + (rows - 1) * columns;
  const linkCount =
    stretchLinks + 2 * (columns - 1) * (rows - 1) + (columns - 2) * rows + (rows - 2) * columns;
  const tiles = (particles: number): number => Math.ceil((particles + TILE_SIDE - 1) / TILE_SIDE);
  const lines = [
    { count: rows, spacing: columns, length: columns, stride: 1, group: STRETCH_ACROSS },
    { count: columns, spacing: 1, length: rows, stride: columns, group: STRETCH_DOWN },
  ];
  return {
    name: 'grid',
    islandSize: columns * rows,
    linkCount,
    groups: [across, down, ...others],
    solverGroups: [halved(across), halved(down), ...others],
    wireframeGroups: 2,
    strands: [
      { particles: columns, group: across, timesSolved: 2 },
      { particles: rows, group: down, timesSolved: 2 },
    ],
    sheet,
    lines,
    // A particle has a multiplier for each group, and one more for the second half of each stretch link.
    implicit: {
      stageThreads: TILING_STARTS.map(() => tiles(columns) * tiles(rows)),
      multipliersPerParticle: 8,
    },
    constraintGraph: () => gridGraph(sheet, linkCount + stretchLinks),
  };
}
