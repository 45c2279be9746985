import { subtask, type TaskOptions } from '../../core/task.ts';
import type { Bearing, Gun } from '../../scene/bodies/gun.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Backend } from '../../simulation/backend.ts';
import type { ClosestApproach } from '../../simulation/ensemble.ts';
import { clearOfColliders, withBearing, type InitialGuess } from './problem.ts';

/** After the first fan, each of these splits the most promising cells in nine. */
const CLOSER_LOOKS = 3;
const MOST_SHOTS_PER_LOOK = 9216;
const MOST_GUESSES = 32;
/** A guess whose miss is more than this many times the rise to its neighbours is no hit, unless it is under `NEAR`. */
const FLATTEST_HOLLOW = 4;
/** m */
const NEAR = 0.1;
const AROUND = [-1, 0, 1].flatMap((up) => [-1, 0, 1].map((left) => [left, up] as const));

/** A direction, on a lattice of `rows` elevations and twice as many azimuths. */
type Cell = readonly [column: number, row: number];

interface Trial extends ClosestApproach {
  cell: Cell;
  /** How much more its worst neighbour misses by, in m. */
  rise: number;
  isHollow: boolean;
}

function bearingAt(rows: number, [column, row]: Cell): Bearing {
  return { azimuthDeg: (180 * column) / rows, elevationDeg: (180 * (row + 0.5)) / rows - 90 };
}

/** A shell that starts on a collider and is fired into it slides, and never lands. From just above, it lands. */
function lifted(range: Scene): Scene {
  const gun = range.bodies[0] as Gun;
  const { x, y, z } = clearOfColliders(range, gun.position, 1e-5 * (1 + Math.hypot(...gun.position)));
  return { ...range, bodies: [{ ...gun, position: [x, y, z] }] };
}

/** First the shots that miss by little, and by little compared with their neighbours: a hit may lie in between. */
function ranked(rows: number, cells: readonly Cell[], approaches: readonly ClosestApproach[]): Trial[] {
  const keyOf = (column: number, row: number): number => 2 * rows * row + ((column + 2 * rows) % (2 * rows));
  const misses = new Map(cells.map((cell, at) => [keyOf(...cell), approaches[at]!.miss]));
  const doubtOf = ({ miss, rise }: Trial): number => miss ** 2 / rise;
  return cells
    .map((cell, at): Trial => {
      const { miss, time } = approaches[at]!;
      const around = AROUND.flatMap(([left, up]) => misses.get(keyOf(cell[0] + left, cell[1] + up)) ?? []);
      return { cell, miss, time, rise: Math.max(...around) - miss, isHollow: miss <= Math.min(...around) };
    })
    .filter(({ time, rise }) => time > 0 && rise > 0)
    .toSorted((one, other) => doubtOf(one) - doubtOf(other));
}

/** Fires in all directions, and then ever more densely where a hit may be. The guesses come quickest first. */
export async function gridSearch(
  backend: Backend,
  range: Scene,
  target: Vector,
  watch: TaskOptions,
): Promise<InitialGuess[]> {
  const [flyer, scene] = [await backend.ensembleRunner(), lifted(range)];
  let rows = backend.hardware ? 256 : backend.kind === 'gpu' ? 48 : 18;
  const columns = 2 * rows;
  const shotsPerLook = Math.min((columns * rows) / CLOSER_LOOKS, MOST_SHOTS_PER_LOOK);
  const shotAt = (cell: Cell): Scene => withBearing(scene, bearingAt(rows, cell));
  let trials = ranked(
    rows,
    Array.from({ length: columns * rows }, (_, at) => [at % columns, Math.floor(at / columns)]),
    await flyer.closestApproaches(
      { columns, rows, sceneAt: (...cell) => shotAt(cell) },
      target,
      subtask(watch, 0, 0.5),
    ),
  );
  for (let look = 0; look < CLOSER_LOOKS && trials.length > 0; look++) {
    rows *= 3;
    const cells = trials
      .slice(0, shotsPerLook / AROUND.length)
      .flatMap(({ cell: [column, row] }) =>
        AROUND.map(([left, up]): Cell => [3 * column + left, 3 * row + 1 + up]),
      );
    const list = { columns: cells.length, rows: 1, sceneAt: (at: number) => shotAt(cells[at]!) };
    const part = subtask(subtask(watch, 0.5, 1), look / CLOSER_LOOKS, (look + 1) / CLOSER_LOOKS);
    trials = ranked(rows, cells, await flyer.closestApproaches(list, target, part));
  }
  return trials
    .filter(({ isHollow, miss, rise }) => isHollow && miss < Math.max(FLATTEST_HOLLOW * rise, NEAR))
    .slice(0, MOST_GUESSES)
    .map(({ cell, time }) => ({ ...bearingAt(rows, cell), time }))
    .toSorted((one, other) => one.time - other.time);
}
