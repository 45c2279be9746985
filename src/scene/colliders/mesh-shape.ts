import { cached } from '../../core/cache.ts';
import type { Vector } from '../fields.ts';

interface Lists {
  vertices: Vector[];
  faces: number[][];
}

/** What contact knows of a mesh's lists, wherever it is placed. Lengths are in the mesh's own unit. */
export interface MeshShape extends Lists {
  /** The middle of its bounding box, from which the GPU measures the vertices, and the farthest one's distance. */
  middle: Vector;
  radius: number;
  triangleCount: number;
  /** A hash of the lists, which stands for them wherever scenes are compared. */
  toJSON(): string;
}

/** Two FNV-1a hashes, with different primes. */
function hashOf({ vertices, faces }: Lists): string {
  let [first, second] = [0x811c9dc5, 0x811c9dc5];
  for (const list of [vertices, faces])
    for (const half of new Uint16Array(
      Float64Array.from(list.flatMap((row) => [row.length, ...row])).buffer,
    )) {
      first = Math.imul(first ^ half, 0x01000193);
      second = Math.imul(second ^ half ^ (second >>> 15), 0x85ebca6b);
    }
  return `${first},${second}`;
}

function describe(lists: Lists): MeshShape {
  const { vertices, faces } = lists;
  const middle = [0, 1, 2].map(
    (axis) =>
      vertices.reduce((low, vertex) => Math.min(low, vertex[axis]!), Infinity) / 2 +
      vertices.reduce((high, vertex) => Math.max(high, vertex[axis]!), -Infinity) / 2,
  ) as Vector;
  const radius = vertices.reduce(
    (most, [x, y, z]) => Math.max(most, Math.hypot(x - middle[0], y - middle[1], z - middle[2])),
    0,
  );
  const triangleCount = faces.reduce((sum, { length }) => sum + length - 2, 0);
  const toJSON = (): string => cached(toJSON, 'hash', () => hashOf(lists));
  return { vertices, faces, middle, radius, triangleCount, toJSON };
}

export function meshShapeOf({ vertices, faces }: Lists): MeshShape {
  const byVertices = cached(faces, 'shapes', () => new WeakMap<Vector[], MeshShape>());
  if (!byVertices.has(vertices)) byVertices.set(vertices, describe({ vertices, faces }));
  return byVertices.get(vertices)!;
}

/** The rows of four words in a mesh's tree: two for each node, of which there is one less than twice the triangles, and three for each triangle. */
export function treeRowsOf({ triangleCount }: MeshShape): number {
  return 7 * triangleCount - 2;
}
