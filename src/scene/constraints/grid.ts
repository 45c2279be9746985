import type { Cloth } from '../bodies/cloth.ts';
import { ACROSS, BEND_ACROSS, BEND_DOWN, DOWN, FALLING, RISING } from './index.ts';
import type { ConstraintGraph } from './constraint-graph.ts';

/** Stages cover the cloth with tiles of this many particles a side, each a place further down and right. */
export const TILE_SIDE = 3;

/** Places within a tile count row by row. The fourth face is the first of a tile of the next stage. */
const FACES = [0, 1, 3];
const ROWS = [0, 3, 6];
const COLUMNS = [0, 1, 2];

/**
 * A tile's links, the stiffest last, so that they are the nearest to solved. Each stretch link lies in two tiles,
 * at half strength in each, which halves what a hanging cloth gives.
 */
const TILE_LINKS = [
  ...ROWS.map((left) => [left, left + 2, BEND_ACROSS]),
  ...COLUMNS.map((top) => [top, top + 6, BEND_DOWN]),
  ...FACES.flatMap((face) => [
    [face, face + 4, FALLING],
    [face + 3, face + 1, RISING],
  ]),
  ...ROWS.flatMap((left) => [left + 1, left].map((one) => [one, one + 1, ACROSS])),
  ...COLUMNS.flatMap((top) => [top + 3, top].map((one) => [one, one + 3, DOWN])),
] as [one: number, other: number, kind: number][];

/**
 * Adds a cloth's stages. The links across are solved again, in reverse, after those down: a one-sided order feeds
 * energy into a stiff cloth wherever it is sheared, and it never comes to rest.
 */
export function weave({ columns, rows }: Cloth, network: ConstraintGraph): void {
  for (const start of [0, -2, -1]) {
    const faces: number[] = [];
    const across: number[] = [];
    network.beginStage({ faces, repeats: across });
    for (let top = start; top < rows; top += TILE_SIDE) {
      for (let left = start; left < columns; left += TILE_SIDE) {
        const tile = Array.from({ length: TILE_SIDE ** 2 }, (_, place) => {
          const [column, row] = [left + (place % TILE_SIDE), top + Math.floor(place / TILE_SIDE)];
          return column >= 0 && column < columns && row >= 0 && row < rows ? row * columns + column : -1;
        });
        for (const corners of FACES.map((face) => [0, 1, 3, 4].map((step) => tile[face + step]!)))
          if (!corners.includes(-1)) faces.push(...corners);
        for (const [one, other, kind] of TILE_LINKS) {
          if (tile[one]! < 0 || tile[other]! < 0) continue;
          if (kind === ACROSS) across.push(network.count);
          network.add(tile[one]!, tile[other]!, kind);
        }
      }
    }
    across.reverse();
  }
}
