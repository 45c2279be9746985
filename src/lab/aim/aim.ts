import { vec3d } from 'wgpu-matrix';
import { subtask, type TaskOptions } from '../../core/task.ts';
import { ForceSample } from '../../cpu/common/force.ts';
import { Particle } from '../../cpu/common/particle.ts';
import { Vec3 } from '../../cpu/common/vector.ts';
import { follow, passesOf, type Pass } from '../../cpu/ensemble/approach.ts';
import { Stepper } from '../../cpu/step/stepper.ts';
import { bearingOf, directionOf, type Bearing } from '../../scene/bodies/gun.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Backend } from '../../simulation/backend.ts';
import { gridSearch } from './grid-search.ts';
import { refine } from './refine.ts';
import { singleShellScene, withBearing, type InitialGuess, type AimProblem } from './problem.ts';

export type { AimProblem };

/** m */
export const HIT_TOLERANCE = 0.01;
const MOST_SOLUTIONS = 8;
/** The share by which two times or velocities of one way may differ. */
const ALIKE = 0.1;
/** rad */
const SAME_DIRECTION = 2e-3;
/** A generous time from the torus wall to the ground. */
const SECONDS_AFTER_A_JUMP = 4;
/** Near the greatest range the two arcs are too close for the fan. They are found from this far above and below. */
const BESIDE_DEG = 2;
const PATH_POINTS = 300;

export interface Hit extends Bearing {
  /** m/s */
  velocity: Vector;
  /** s */
  flightTime: number;
  /** m */
  miss: number;
}

/** The fan can't see a lob to a near target, which it passes closer on the way up. It leaves about against the force. */
function lobsOf(open: Scene, { from, to }: AimProblem): InitialGuess[] {
  const shell = new Stepper(open).propertiesOf(new Particle(open.seed, 0, 0));
  const { x, y, z } = shell.forcesAtVelocity(new Vec3(...from), new Vec3(), new ForceSample()).acceleration;
  const upward = bearingOf([-x, -y, -z]);
  return passesOf(withBearing(open, upward), to)
    .slice(0, 2)
    .map(({ time }) => ({ ...upward, time }));
}

/** `open` is `range` without colliders. A shell that needs one to get there has slid or bounced, and is no hit. */
function hitsAlong(
  range: Scene,
  open: Scene,
  { to, speed }: AimProblem,
  { time, ...bearing }: InitialGuess,
): Hit[] {
  const hitsIn = (scene: Scene): Pass[] =>
    passesOf(withBearing(scene, bearing, Math.min(time + 2 * scene.dt, scene.duration)), to).filter(
      ({ miss }) => miss < HIT_TOLERANCE,
    );
  const free = hitsIn(open);
  const passes = free.length > 0 && range.colliders.length > 0 ? hitsIn(range) : free;
  // An orbit that comes by again in the same way is no new solution.
  const repeats = ({ velocity }: Pass, at: number): boolean =>
    passes.slice(0, at).some((earlier) => earlier.velocity.distanceTo(velocity) < ALIKE * velocity.length());
  const velocity = directionOf(bearing).map((value) => value * speed) as Vector;
  return passes
    .filter(
      (pass, at) => !repeats(pass, at) && free.some((twin) => Math.abs(twin.time - pass.time) < 2 * range.dt),
    )
    .map(({ time: flightTime, miss }) => ({ ...bearing, velocity, flightTime, miss }));
}

/**
 * Two hits are one way if the shot midway between them hits too. The strip's field jumps, and taking a jump a step
 * sooner shifts a flight, which breaks one way into a row of hits with near misses in between.
 */
function areOneWay(open: Scene, target: Vector, one: Hit, other: Hit): boolean {
  const [sooner, later] = [
    Math.min(one.flightTime, other.flightTime),
    Math.max(one.flightTime, other.flightTime),
  ];
  if (later > (1 + ALIKE) * sooner) return false;
  if (vec3d.distance(directionOf(one), directionOf(other)) < SAME_DIRECTION) return true;
  const midway = bearingOf([...vec3d.add(one.velocity, other.velocity)] as Vector);
  const slack = HIT_TOLERANCE + (open.forces.mobius?.surfaceGravity ?? 0) * open.dt * SECONDS_AFTER_A_JUMP;
  return passesOf(withBearing(open, midway, (1 + ALIKE) * later), target).some(({ miss }) => miss < slack);
}

/** The distinct launches that pass within 1 cm of the target before they land, quickest first. */
export async function aim(
  backend: Backend,
  whole: Scene,
  shot: AimProblem,
  watch: TaskOptions = {},
): Promise<Hit[]> {
  const range = singleShellScene(whole, shot);
  // Colliders are left out while refining, so that a miss changes smoothly even where the shell would have landed.
  const open = { ...range, colliders: [] };
  const guesses = [
    ...lobsOf(open, shot),
    ...(await gridSearch(backend, range, shot.to, subtask(watch, 0, 0.8))),
  ];

  const hits: Hit[] = [];
  for (let done = 0; done < guesses.length; done++) {
    await new Promise((resolve) => setTimeout(resolve));
    watch.signal?.throwIfAborted();
    watch.onProgress?.(0.8 + (0.2 * done) / guesses.length);
    const guess = guesses[done]!;
    if (guess.time > (hits[MOST_SOLUTIONS - 1]?.flightTime ?? Infinity)) continue;
    for (const hit of hitsAlong(range, open, shot, refine(open, shot.to, guess))) {
      if (hits.some((known) => areOneWay(open, shot.to, known, hit))) continue;
      const { azimuthDeg, elevationDeg, flightTime: time } = hit;
      if (hits.push(hit) === 1)
        guesses.push(
          ...[-1, 1].map((side) => ({ azimuthDeg, elevationDeg: elevationDeg + side * BESIDE_DEG, time })),
        );
    }
    hits.sort((one, other) => one.flightTime - other.flightTime);
  }
  return hits.slice(0, MOST_SOLUTIONS);
}

/** A hit's flight up to the target, for drawing. */
export function trajectoryOf(whole: Scene, shot: AimProblem, hit: Hit): Vector[] {
  const points: Vector[] = [];
  follow(withBearing(singleShellScene(whole, shot), hit, hit.flightTime), ({ x, y, z }, _, time) => {
    if (time >= (points.length * hit.flightTime) / PATH_POINTS) points.push([x, y, z]);
  });
  return [...points, shot.to];
}
