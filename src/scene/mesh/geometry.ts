import { cached } from '../../core/cache.ts';
import type { Vector } from '../fields.ts';
import { turned } from '../rotation.ts';
import { MESH_UNITS, type MeshFields } from './fields.ts';

/** The vertices in the scene, in m: after the unit, the up axis, the scale, the rotation and the position. */
export function placedVertices(mesh: MeshFields): Vector[] {
  return cached(mesh, 'placed vertices', () => {
    const { vertices, unit, up, scale, rotationDeg, position } = mesh;
    const [x, y, z] = [0, 1, 2].map((axis) => {
      const edge = [0, 0, 0].with(axis, scale * MESH_UNITS[unit]) as Vector;
      return rotationDeg.reduce(turned, turned(edge, up === 'y' ? 90 : 0, 0));
    }) as [Vector, Vector, Vector];
    return vertices.map(
      ([a, b, c]) =>
        position.map((start, axis) => start + a * x[axis]! + b * y[axis]! + c * z[axis]!) as Vector,
    );
  });
}
