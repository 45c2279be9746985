import { emissionOf } from '../../scene/bodies/index.ts';
import { axesOf, stridesOf, type Emitter } from '../../scene/bodies/emitter.ts';
import type { Vector } from '../../scene/fields.ts';
import { uniforms, type RandomKey } from '../common/random.ts';
import { DEGREE, Vec3 } from '../common/vector.ts';
import type { InitialState, SpawnContext } from './initial-state.ts';

/** A birth's point of the low-discrepancy sequence, in the cube of half side 1. Like a random draw, it has 24 bits. */
function pointInCube(body: Emitter, key: RandomKey): Vector {
  const birth = Math.imul(key.life, emissionOf(body)!.size) + key.index;
  const first = uniforms({ ...key, index: 0, life: 0 }, 1);
  return stridesOf(body).map((stride, axis) => {
    const unit = (first[axis]! + (Math.imul(birth, stride) >>> 8) / 2 ** 24) % 1;
    return 2 * unit - 1;
  }) as Vector;
}

/** The concentric map, in which each square about the middle becomes a circle, with its perimeter divided evenly. */
function discFromSquare(x: number, y: number): [number, number] {
  if (x === 0 && y === 0) return [0, 0];
  const [radius, angleDeg] = Math.abs(x) > Math.abs(y) ? [x, (45 * y) / x] : [y, 90 - (45 * x) / y];
  return [radius * Math.cos(angleDeg * DEGREE), radius * Math.sin(angleDeg * DEGREE)];
}

/** Each cylinder about the middle becomes a sphere. Its wall has two thirds of the volume, and so of the height. */
function ballFromCylinder(x: number, y: number, z: number): Vec3 {
  const fromAxis = Math.hypot(x, y);
  const radius = Math.max(fromAxis, Math.abs(z));
  const height = fromAxis >= Math.abs(z) ? (2 * z) / 3 : z - fromAxis ** 2 / (3 * z);
  const scale = Math.sqrt(radius ** 2 - height ** 2) / fromAxis || 0;
  return new Vec3(scale * x, scale * y, height);
}

function offsetOf(body: Emitter, [x, y, z]: Vector, across: Vec3, up: Vec3): Vec3 {
  const { shape, radius, size } = body;
  const disc = discFromSquare(x, y);
  switch (shape) {
    case 'point':
      return new Vec3();
    case 'box':
      return new Vec3(x * size[0], y * size[1], z * size[2]).scale(0.5);
    case 'disc':
      return new Vec3().add(across, radius * disc[0]).add(up, radius * disc[1]);
    case 'sphere':
      return ballFromCylinder(...disc, z).scale(radius);
  }
}

export function initialState(body: Emitter, { key }: SpawnContext): InitialState {
  const [across, up, forward] = axesOf(body).map((axis) => new Vec3(...axis)) as [Vec3, Vec3, Vec3];
  const position = offsetOf(body, pointInCube(body, key), across, up).add(new Vec3(...body.position));
  const draws = uniforms(key, 0);
  // A cone's solid angle grows as the squared sine of a quarter of its opening.
  const tilt = 2 * Math.asin(Math.sqrt(draws[0]) * Math.sin((body.spreadDeg * DEGREE) / 2));
  const turn = 2 * Math.PI * draws[1];
  const velocity = forward
    .scale(Math.cos(tilt))
    .add(across, Math.sin(tilt) * Math.cos(turn))
    .add(up, Math.sin(tilt) * Math.sin(turn))
    .scale(Math.hypot(...body.velocity) + body.speedSpread * (draws[2] + draws[3] - 1));
  return { position, velocity };
}
