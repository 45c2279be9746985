import { mat3d, vec3d } from 'wgpu-matrix';
import { passesOf } from '../../cpu/ensemble/approach.ts';
import { bearingOf, directionOf } from '../../scene/bodies/gun.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Scene } from '../../scene/schema.ts';
import { withBearing, type InitialGuess } from './problem.ts';

const MOST_ROUNDS = 20;
const MOST_SETBACKS = 4;
/** In rad. */
const [FIRST_NUDGE, LEAST_NUDGE, LONGEST_TURN] = [2e-3, 1e-9, 0.2];
/** How much later than in the last round a pass is still looked for. */
const PATIENCE = 1.25;
/** m */
const CLOSE_ENOUGH = 1e-6;

interface Attempt extends InitialGuess {
  /** From the line of flight to the target, in m. */
  error: Float64Array;
  heading: Float64Array;
}

/** The pass nearest to `time`. A shell that stops short counts as flying straight on, so that the error stays smooth. */
function attempt(
  range: Scene,
  target: Vector,
  direction: ArrayLike<number>,
  time: number,
): Attempt | undefined {
  const bearing = bearingOf(Array.from(direction) as Vector);
  const duration = Math.min(PATIENCE * time + 2 * range.dt, range.duration);
  const [pass] = passesOf(withBearing(range, bearing, duration), target).toSorted(
    (one, other) => Math.abs(one.time - time) - Math.abs(other.time - time),
  );
  if (!pass) return undefined;
  const { offset, velocity } = pass;
  const { x, y, z } = offset.add(velocity, -offset.dot(velocity) / velocity.dot(velocity));
  const heading = vec3d.normalize([velocity.x, velocity.y, velocity.z]);
  return { ...bearing, time: pass.time, error: vec3d.create(x, y, z), heading };
}

/**
 * Newton's method on the direction, within a region of trust. It returns the best that it saw, which may still miss.
 * Slopes are taken over about the last turn: a smaller nudge would not cross a jump in the field a step sooner or
 * later, and so would leave out what the jump does.
 */
export function refine(range: Scene, target: Vector, first: InitialGuess): InitialGuess {
  let best = attempt(range, target, directionOf(first), first.time);
  let [nudge, reach, setbacks] = [FIRST_NUDGE, LONGEST_TURN, 0];
  for (let round = 0; best && round < MOST_ROUNDS && setbacks < MOST_SETBACKS; round++) {
    const { azimuthDeg, elevationDeg, time, error, heading } = best;
    if (vec3d.length(error) < CLOSE_ENOUGH) break;
    const forward = directionOf(best);
    const [side, top] = [
      directionOf({ azimuthDeg: azimuthDeg + 90, elevationDeg: 0 }),
      directionOf({ azimuthDeg, elevationDeg: elevationDeg + 90 }),
    ];
    const turned = (left: number, up: number): Attempt | undefined =>
      attempt(range, target, vec3d.addScaled(vec3d.addScaled(forward, side, left), top, up), time);
    const slopes = [turned(nudge, 0), turned(0, nudge)].flatMap((nudged) => [
      ...vec3d.divScalar(vec3d.subtract(error, nudged?.error ?? error), nudge),
    ]);
    const [left = 0, up = 0] = vec3d.transformMat3(error, mat3d.inverse(mat3d.create(...slopes, ...heading)));
    const turn = Math.min(Math.hypot(left, up), reach);
    if (!(turn > 0)) break;
    const next = turned((left * turn) / Math.hypot(left, up), (up * turn) / Math.hypot(left, up));
    if (next && vec3d.length(next.error) < vec3d.length(error)) {
      [best, reach] = [next, Math.min(2 * reach, LONGEST_TURN)];
    } else {
      reach = turn / 3;
      setbacks++;
    }
    nudge = Math.min(Math.max(turn / 4, LEAST_NUDGE), FIRST_NUDGE);
  }
  const { azimuthDeg, elevationDeg, time } = best ?? first;
  return { azimuthDeg, elevationDeg, time };
}
