import { mat3d, vec3d } from 'wgpu-matrix';
import { follow } from '../../cpu/approach.ts';
import { Vec3 } from '../../cpu/vector.ts';
import { bearingOf, directionOf, type Bearing, type Gun } from '../../scene/bodies/gun.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Scene } from '../../scene/schema.ts';

const MOST_ROUNDS = 16;
/** In rad. Small enough to stay between the jumps in the field, and large enough for f64. */
const NUDGE = 1e-7;
const LONGEST_TURN = 0.1;
/** m */
const CLOSE_ENOUGH = 1e-6;

export interface Guess extends Bearing {
  /** s */
  time: number;
}

/** `scene` holds one gun of one shell. */
export function shotAlong(
  scene: Scene,
  { azimuthDeg, elevationDeg }: Bearing,
  duration = scene.duration,
): Scene {
  return { ...scene, duration, bodies: [{ ...(scene.bodies[0] as Gun), azimuthDeg, elevationDeg }] };
}

/** Nothing stops the shell here, so that a miss changes smoothly even where it would have landed. */
function stateAt(
  { fates: _fates, ...scene }: Scene,
  direction: ArrayLike<number>,
  time: number,
): { place: Vector; velocity: Vector } {
  const whole = Math.floor(time / scene.dt);
  const [place, path] = [new Vec3(), new Vec3()];
  follow(
    shotAlong(
      { ...scene, colliders: [] },
      bearingOf(Array.from(direction) as Vector),
      (whole + 1) * scene.dt,
    ),
    (from, to) => {
      path.copy(to).add(from, -1);
      place.copy(from).add(path, time / scene.dt - whole);
    },
  );
  const { x, y, z } = path.scale(1 / scene.dt);
  return { place: [place.x, place.y, place.z], velocity: [x, y, z] };
}

/** Newton's method on the direction and the time. It returns the best that it saw, which may still miss. */
export function refine(scene: Scene, target: Vector, first: Guess): Guess {
  let guess = first;
  let best = { guess, miss: Infinity };
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { azimuthDeg, elevationDeg, time } = guess;
    const forward = directionOf(guess);
    const { place, velocity } = stateAt(scene, forward, time);
    const error = vec3d.subtract(target, place);
    if (vec3d.length(error) < best.miss) best = { guess, miss: vec3d.length(error) };
    if (best.miss < CLOSE_ENOUGH) break;

    const sides = [
      directionOf({ azimuthDeg: azimuthDeg + 90, elevationDeg: 0 }),
      directionOf({ azimuthDeg, elevationDeg: elevationDeg + 90 }),
    ];
    const slopes = sides.flatMap((side) => [
      ...vec3d.divScalar(
        vec3d.subtract(stateAt(scene, vec3d.addScaled(forward, side, NUDGE), time).place, place),
        NUDGE,
      ),
    ]);
    const [left = 0, up = 0, later = 0] = vec3d.transformMat3(
      error,
      mat3d.inverse(mat3d.create(...slopes, ...velocity)),
    );
    const share = Math.min(1, LONGEST_TURN / Math.hypot(left, up), time / (2 * Math.abs(later)));
    const turned = vec3d.addScaled(vec3d.addScaled(forward, sides[0]!, share * left), sides[1]!, share * up);
    guess = { ...bearingOf([...turned] as Vector), time: time + share * later };
    if (!(guess.time <= scene.duration && Number.isFinite(guess.elevationDeg))) break;
  }
  return best.guess;
}
