import type { Vector } from '../fields.ts';

/** Where a rotation takes the unit vectors along X, Y and Z. */
export type Axes = [Vector, Vector, Vector];

function turned(vector: Vector, degrees: number, axis: number): Vector {
  const [first, second, angle] = [(axis + 1) % 3, (axis + 2) % 3, (degrees * Math.PI) / 180];
  // A quarter turn is exact, so that a face that should be level is.
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)].map((value) =>
    degrees % 90 ? value : Math.round(value),
  );
  return vector
    .with(first, cos! * vector[first]! - sin! * vector[second]!)
    .with(second, sin! * vector[first]! + cos! * vector[second]!) as Vector;
}

/** The rotation about the scene's X axis, then Y, and then Z. */
export function axesOf(rotationDeg: Vector): Axes {
  return [0, 1, 2].map((axis) => rotationDeg.reduce(turned, [0, 0, 0].with(axis, 1) as Vector)) as Axes;
}

export function rotated([x, y, z]: Axes, vector: ArrayLike<number>): Vector {
  return [0, 1, 2].map((at) => x[at]! * vector[0]! + y[at]! * vector[1]! + z[at]! * vector[2]!) as Vector;
}
