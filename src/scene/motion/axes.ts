import type { Vector } from '../fields.ts';
import { turned } from '../rotation.ts';

/** Where a rotation takes the unit vectors along X, Y and Z. */
export type Axes = [Vector, Vector, Vector];

/** The rotation about the scene's X axis, then Y, and then Z. */
export function axesOf(rotationDeg: Vector): Axes {
  return [0, 1, 2].map((axis) => rotationDeg.reduce(turned, [0, 0, 0].with(axis, 1) as Vector)) as Axes;
}

export function rotated([x, y, z]: Axes, vector: ArrayLike<number>): Vector {
  return [0, 1, 2].map((at) => x[at]! * vector[0]! + y[at]! * vector[1]! + z[at]! * vector[2]!) as Vector;
}
