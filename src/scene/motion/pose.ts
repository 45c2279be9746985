// Where a `motion` has taken its owner at a time, in f64. Both backends and the picture take it from here.
import { cached } from '../../core/cache.ts';
import { InputError } from '../../core/errors.ts';
import { interpolate, interpolateLinearly, type Knot } from '../../core/interpolate.ts';
import type { Vector } from '../fields.ts';
import { FieldError } from '../formula/fields.ts';
import { axesOf, rotated, type Axes } from './axes.ts';
import { formulasOf } from './formulas.ts';
import type { Motion } from './schema.ts';

/** A turn about the pivot, followed by a move. */
export interface Pose {
  /** The pivot's move, in m. */
  offset: Vector;
  rotationDeg: Vector;
  axes: Axes;
}

function componentsOf(motion: Motion): (time: number) => number[] {
  const formulas = formulasOf(motion);
  const between = motion.interpolation === 'linear' ? interpolateLinearly : interpolate;
  const tracks = (['offset', 'rotationDeg'] as const).flatMap((key) =>
    [0, 1, 2].map((axis) =>
      motion.keyframes.flatMap(({ time, [key]: value }): Knot[] => (value ? [[time, value[axis]!]] : [])),
    ),
  );
  return (time) =>
    formulas(time).map((value, at) => value + (tracks[at]!.length > 0 ? between(tracks[at]!, time) : 0));
}

/** The pose at a time in s, which before 0 is that at 0. It throws an InputError if a formula is undefined then. */
export function poseAt(motion: Motion, time: number): Pose {
  try {
    const values = cached(motion, 'components', () => componentsOf(motion))(Math.max(time, 0));
    const [offset, rotationDeg] = [values.slice(0, 3), values.slice(3)] as [Vector, Vector];
    return { offset, rotationDeg, axes: axesOf(rotationDeg) };
  } catch (error) {
    if (!(error instanceof FieldError)) throw error;
    throw new InputError(`motion.${error.path.join('.')}: ${error.message}`);
  }
}

/** The point that an owner with this centre turns about, before it has moved. */
export function pivotOf({ pivot }: Motion, centre: Vector): Vector {
  return centre.map((value, axis) => value + pivot[axis]!) as Vector;
}

/** Where a pose takes a point of its owner. */
export function posed({ offset, axes }: Pose, pivot: Vector, point: Vector): Vector {
  const arm = point.map((value, axis) => value - pivot[axis]!);
  // Adding only what the turn changes leaves a point exact where nothing turns.
  return rotated(axes, arm).map(
    (value, axis) => point[axis]! + (value - arm[axis]!) + offset[axis]!,
  ) as Vector;
}
