import type { Vector } from '../fields.ts';

/** The lowest and the highest coordinate along each axis. */
export function boundsOf(vertices: readonly Vector[]): [Vector, Vector] {
  return [Math.min, Math.max].map((pick) =>
    [0, 1, 2].map((axis) =>
      vertices.reduce((found, vertex) => pick(found, vertex[axis]!), vertices[0]![axis]!),
    ),
  ) as [Vector, Vector];
}
