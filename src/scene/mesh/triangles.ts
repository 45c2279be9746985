import { vec3d } from 'wgpu-matrix';
import type { MeshFields } from './fields.ts';

type Shape = Pick<MeshFields, 'vertices' | 'faces'>;

/** The places among a face's corners of each of its triangles. A quad is split along a diagonal that lies within it. */
export function splitFace(face: readonly number[], vertices: Shape['vertices']): number[] {
  if (face.length === 3) return [0, 1, 2];
  const [, second, third, fourth] = face.map((vertex) => vec3d.sub(vertices[vertex]!, vertices[face[0]!]!));
  const isWithin = vec3d.dot(vec3d.cross(second!, third!), vec3d.cross(third!, fourth!)) > 0;
  return isWithin ? [0, 1, 2, 0, 2, 3] : [0, 1, 3, 1, 2, 3];
}

/** The three vertices of each triangle, in the faces' order. */
export function trianglesOf({ vertices, faces }: Shape): Uint32Array<ArrayBuffer> {
  return Uint32Array.from(faces.flatMap((face) => splitFace(face, vertices).map((corner) => face[corner]!)));
}
