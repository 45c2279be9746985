import { subtask, type TaskOptions } from '../../core/task.ts';
import type { Bearing, Gun } from '../../scene/bodies/gun.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Backend } from '../../simulation/backend.ts';
import type { ClosestApproach } from '../../simulation/ensemble.ts';
import { clearOfColliders, withBearing, type InitialGuess } from './problem.ts';

/** After the first grid, each refinement splits the cells likeliest to hold a hit into 3 × 3. */
const REFINEMENTS = 3;
const MAX_TRIALS_PER_LEVEL = 9216;
const MAX_GUESSES = 32;
/** A local minimum is dropped if its miss is over this many times its `rise`, since it is too flat to reach zero. */
const MAX_MISS_TO_RISE = 4;
/** A local minimum that misses by less than this, in m, is kept however flat it is. */
const NEAR_MISS = 0.1;
const NEIGHBOURHOOD = [-1, 0, 1].flatMap((up) => [-1, 0, 1].map((left) => [left, up] as const));

/** A launch direction, on a grid of `rows` elevations and twice as many azimuths. */
type Cell = readonly [column: number, row: number];

interface Trial extends ClosestApproach {
  cell: Cell;
  /** How much farther from the target its worst neighbour passes, in m. */
  rise: number;
  isLocalMinimum: boolean;
}

function bearingAt(rows: number, [column, row]: Cell): Bearing {
  return { azimuthDeg: (180 * column) / rows, elevationDeg: (180 * (row + 0.5)) / rows - 90 };
}

/**
 * Lifts the gun just clear of the colliders. A shell that is fired into one that it touches would slide, and never
 * land.
 */
function withGunLifted(shellScene: Scene): Scene {
  const gun = shellScene.bodies[0] as Gun;
  const { x, y, z } = clearOfColliders(shellScene, gun.position, 1e-5 * (1 + Math.hypot(...gun.position)));
  return { ...shellScene, bodies: [{ ...gun, position: [x, y, z] }] };
}

/**
 * Sorts first the trials whose miss is small, both absolutely and against the local slope, since a hit may lie next to
 * them.
 */
function ranked(rows: number, cells: readonly Cell[], approaches: readonly ClosestApproach[]): Trial[] {
  const keyOf = (column: number, row: number): number => 2 * rows * row + ((column + 2 * rows) % (2 * rows));
  const misses = new Map(cells.map((cell, at) => [keyOf(...cell), approaches[at]!.miss]));
  const costOf = ({ miss, rise }: Trial): number => miss ** 2 / rise;
  return cells
    .map((cell, at): Trial => {
      const { miss, time } = approaches[at]!;
      const neighbours = NEIGHBOURHOOD.flatMap(
        ([left, up]) => misses.get(keyOf(cell[0] + left, cell[1] + up)) ?? [],
      );
      return {
        cell,
        miss,
        time,
        rise: Math.max(...neighbours) - miss,
        isLocalMinimum: miss <= Math.min(...neighbours),
      };
    })
    .filter(({ time, rise }) => time > 0 && rise > 0)
    .toSorted((one, other) => costOf(one) - costOf(other));
}

/** A coarse-to-fine search over all launch directions for local minima of the miss. The guesses come quickest first. */
export async function gridSearch(
  backend: Backend,
  shellScene: Scene,
  target: Vector,
  options: TaskOptions,
): Promise<InitialGuess[]> {
  const [runner, scene] = [await backend.ensembleRunner(), withGunLifted(shellScene)];
  let rows = backend.hardware ? 256 : backend.kind === 'gpu' ? 48 : 18;
  const columns = 2 * rows;
  const trialsPerLevel = Math.min((columns * rows) / REFINEMENTS, MAX_TRIALS_PER_LEVEL);
  const sceneFor = (cell: Cell): Scene => withBearing(scene, bearingAt(rows, cell));
  let trials = ranked(
    rows,
    Array.from({ length: columns * rows }, (_, at) => [at % columns, Math.floor(at / columns)]),
    await runner.closestApproaches(
      { columns, rows, sceneAt: (...cell) => sceneFor(cell) },
      target,
      subtask(options, 0, 0.5),
    ),
  );
  for (let level = 0; level < REFINEMENTS && trials.length > 0; level++) {
    rows *= 3;
    const cells = trials
      .slice(0, trialsPerLevel / NEIGHBOURHOOD.length)
      .flatMap(({ cell: [column, row] }) =>
        NEIGHBOURHOOD.map(([left, up]): Cell => [3 * column + left, 3 * row + 1 + up]),
      );
    const list = { columns: cells.length, rows: 1, sceneAt: (at: number) => sceneFor(cells[at]!) };
    const levelOptions = subtask(subtask(options, 0.5, 1), level / REFINEMENTS, (level + 1) / REFINEMENTS);
    trials = ranked(rows, cells, await runner.closestApproaches(list, target, levelOptions));
  }
  return trials
    .filter(
      ({ isLocalMinimum, miss, rise }) =>
        isLocalMinimum && miss < Math.max(MAX_MISS_TO_RISE * rise, NEAR_MISS),
    )
    .slice(0, MAX_GUESSES)
    .map(({ cell, time }) => ({ ...bearingAt(rows, cell), time }))
    .toSorted((one, other) => one.time - other.time);
}
