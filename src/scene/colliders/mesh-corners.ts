import { trianglesOf } from '../mesh/triangles.ts';
import type { MeshShape } from './mesh-shape.ts';

/** Each triangle's three corners, as nine numbers measured from the mesh's middle. */
export function cornersOf(shape: MeshShape): Float32Array<ArrayBuffer> {
  const { vertices, middle } = shape;
  const indices = trianglesOf(shape);
  const corners = new Float32Array(3 * indices.length);
  for (let at = 0; at < corners.length; at++)
    corners[at] = vertices[indices[Math.floor(at / 3)]!]![at % 3]! - middle[at % 3]!;
  return corners;
}
