import type { Vector } from './fields.ts';

/** The vector after a turn about one of the scene's axes, which is 0 for X. */
export function turned(vector: Vector, degrees: number, axis: number): Vector {
  const [first, second, angle] = [(axis + 1) % 3, (axis + 2) % 3, (degrees * Math.PI) / 180];
  // A quarter turn is exact, so that a face that should be level is.
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)].map((value) =>
    degrees % 90 ? value : Math.round(value),
  );
  return vector
    .with(first, cos! * vector[first]! - sin! * vector[second]!)
    .with(second, sin! * vector[first]! + cos! * vector[second]!) as Vector;
}
