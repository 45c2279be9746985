import { closestApproach, follow } from '../../cpu/approach.ts';
import { Vec3 } from '../../cpu/vector.ts';
import { directionOf, type Bearing } from '../../scene/bodies/gun.ts';
import { InputError } from '../../scene/errors.ts';
import type { Vector } from '../../scene/fields.ts';
import { parseScene } from '../../scene/parse.ts';
import type { Scene } from '../../scene/schema.ts';
import { partOf, type Approach, type Watch } from '../../simulation/flights.ts';
import type { Backend } from '../../simulation/simulation.ts';
import { requireFlyable } from '../fly-scene.ts';
import { refine, shotAlong, type Guess } from './refine.ts';

/** m */
const MOST_MISS = 0.01;
const MOST_SOLUTIONS = 8;
const MOST_GUESSES = 48;
const MOST_LONG_SHOTS = 6;
/** Two solutions are one if their directions, in rad, and their times, as a share, are this close. */
const ALIKE = 2e-3;
const PATH_POINTS = 300;

export interface Shot {
  from: Vector;
  to: Vector;
  /** m/s */
  speed: number;
}

export interface Hit extends Bearing {
  /** m/s */
  velocity: Vector;
  /** s */
  flightTime: number;
  /** m */
  miss: number;
}

/** One shell in the scene's field, like those of its first gun if it has one. It stops where it lands. */
export function rangeOf(scene: Scene, { from, to, speed }: Shot): Scene {
  if (!(speed > 0)) throw new InputError(`speed: found ${speed}; allowed: a number > 0`);
  const gun = scene.bodies.find(({ type }) => type === 'gun');
  const shell = {
    ...gun,
    type: 'gun',
    count: 1,
    position: from,
    speed,
    spreadDeg: 0,
    speedSpread: 0,
    rolls: false,
  };
  const escapeRadius = Math.max(
    scene.fates?.escapeRadius ?? 200,
    2 * Math.hypot(...from),
    2 * Math.hypot(...to),
  );
  return requireFlyable(parseScene({ ...scene, bodies: [shell], fates: { escapeRadius, after: 'stop' } }));
}

function bearingAt(rows: number, column: number, row: number): Bearing {
  return { azimuthDeg: (180 * column) / rows, elevationDeg: (180 * (row + 0.5)) / rows - 90 };
}

/** The shots that miss by less than their neighbours: first those so near that a hit may lie in between. */
function guessesFrom(approaches: readonly Approach[], rows: number): Guess[] {
  const columns = 2 * rows;
  const at = (column: number, row: number): Approach | undefined =>
    approaches[row * columns + ((column + columns) % columns)];
  const all = approaches.flatMap(({ miss, time }, cell) => {
    const [column, row] = [cell % columns, Math.floor(cell / columns)];
    const around = [-1, 0, 1].flatMap((up) =>
      [-1, 0, 1].flatMap((left) => at(column + left, row + up)?.miss ?? []),
    );
    const promising = miss <= 2 * (Math.max(...around) - miss);
    return time > 0 && miss <= Math.min(...around) ? [{ column, row, time, miss, promising }] : [];
  });
  const hollows = [
    ...all.filter(({ promising }) => promising).toSorted((one, other) => one.time - other.time),
    ...all
      .filter(({ promising }) => !promising)
      .toSorted((one, other) => one.miss - other.miss)
      .slice(0, MOST_LONG_SHOTS),
  ];
  // Near the greatest range one hollow holds both arcs, which are then found from above and below it.
  const beside = hollows
    .slice(0, 4)
    .flatMap(({ column, row }) =>
      [row - 1, row + 1, row - 2, row + 2].flatMap((other) =>
        at(column, other) ? [{ column, row: other, time: at(column, other)!.time }] : [],
      ),
    );
  return [...hollows.slice(0, MOST_GUESSES), ...beside].map(({ column, row, time }) => ({
    ...bearingAt(rows, column, row),
    time,
  }));
}

/** The distinct launches that pass within 1 cm of the target before they land, quickest first. */
export async function aim(backend: Backend, whole: Scene, shot: Shot, watch: Watch = {}): Promise<Hit[]> {
  const scene = rangeOf(whole, shot);
  const rows = backend.hardware ? 256 : backend.kind === 'gpu' ? 48 : 18;
  const fan = {
    columns: 2 * rows,
    rows,
    sceneAt: (column: number, row: number) => shotAlong(scene, bearingAt(rows, column, row)),
  };
  const guesses = guessesFrom(
    await (await backend.flyer()).approach(fan, shot.to, partOf(watch, 0, 0.7)),
    rows,
  );

  const hits: Hit[] = [];
  for (const [done, guess] of guesses.entries()) {
    await new Promise((resolve) => setTimeout(resolve));
    watch.signal?.throwIfAborted();
    watch.onProgress?.(0.7 + (0.3 * done) / guesses.length);
    const { time, ...bearing } = refine(scene, shot.to, guess);
    const { miss } = closestApproach(shotAlong(scene, bearing, time + 2 * scene.dt), shot.to);
    const direction = new Vec3(...directionOf(bearing));
    const isKnown = (hit: Hit): boolean =>
      direction.distanceTo(new Vec3(...directionOf(hit))) < ALIKE &&
      Math.abs(hit.flightTime - time) < 5 * ALIKE * time;
    if (!(miss < MOST_MISS) || hits.some(isKnown)) continue;
    const velocity = directionOf(bearing).map((value) => value * shot.speed) as Vector;
    if (hits.push({ ...bearing, velocity, flightTime: time, miss }) === MOST_SOLUTIONS) break;
  }
  return hits.toSorted((one, other) => one.flightTime - other.flightTime);
}

/** A hit's flight up to the target, for drawing. */
export function pathOf(whole: Scene, shot: Shot, hit: Hit): Vector[] {
  const stride = Math.ceil(hit.flightTime / whole.dt / PATH_POINTS);
  const points: Vector[] = [];
  follow(shotAlong(rangeOf(whole, shot), hit, hit.flightTime), ({ x, y, z }, _, step) => {
    if (step % stride === 0) points.push([x, y, z]);
  });
  return [...points, shot.to];
}
