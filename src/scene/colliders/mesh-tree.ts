// A bounding volume hierarchy over a mesh's triangles, laid out so that a search needs no stack.
import { recentCache } from '../../core/cache.ts';
import { cornersOf } from './mesh-corners.ts';
import { treeRowsOf, type MeshShape } from './mesh-shape.ts';

/**
 * Rows of four words, with the nodes in depth-first order. A node's first row has its box's low corner and the number of
 * rows that it and all below it take, and its second has the high corner. A leaf goes on with its triangle's corners.
 * The coordinates are measured from the mesh's middle and rounded to f32, for both backends.
 */
export interface MeshTree {
  floats: Float32Array<ArrayBuffer>;
  words: Uint32Array<ArrayBuffer>;
}

export const [NODE_ROWS, LEAF_ROWS] = [2, 5];

/** Moves the triangles whose key is below `limit` to the front, and returns how many they are. */
function partition(triangles: Uint32Array, keyOf: (triangle: number) => number, limit: number): number {
  let count = 0;
  for (const [at, triangle] of triangles.entries()) {
    if (!(keyOf(triangle) < limit)) continue;
    triangles[at] = triangles[count]!;
    triangles[count++] = triangle;
  }
  return count;
}

/** Below this depth nodes are halved by count, so that a mesh of very unequal triangles still gives a shallow tree. */
const MAX_SPATIAL_DEPTH = 40;

function build(shape: MeshShape): MeshTree {
  const corners = cornersOf(shape);
  const floats = new Float32Array(4 * treeRowsOf(shape));
  const words = new Uint32Array(floats.buffer);
  const centreOf = (triangle: number, axis: number): number =>
    corners[9 * triangle + axis]! + corners[9 * triangle + 3 + axis]! + corners[9 * triangle + 6 + axis]!;

  /** Splits at the middle of the longest extent of the triangles' centres. */
  function divide(triangles: Uint32Array): number {
    let longest = { axis: 0, low: 0, high: 0 };
    for (let axis = 0; axis < 3; axis++) {
      let [low, high] = [Infinity, -Infinity];
      for (const triangle of triangles) {
        low = Math.min(low, centreOf(triangle, axis));
        high = Math.max(high, centreOf(triangle, axis));
      }
      if (high - low > longest.high - longest.low) longest = { axis, low, high };
    }
    const { axis, low, high } = longest;
    return partition(triangles, (triangle) => centreOf(triangle, axis), (low + high) / 2);
  }

  /** Writes a node at a row, and returns the row after all that it holds. */
  function write(triangles: Uint32Array, row: number, depth: number): number {
    let end = row + LEAF_ROWS;
    // The rows of the points that the box must hold.
    let held = [row + 2, row + 3, row + 4];
    if (triangles.length === 1) {
      for (const [corner, at] of held.entries())
        floats.set(corners.subarray(9 * triangles[0]! + 3 * corner).subarray(0, 3), 4 * at);
    } else {
      const count = (depth < MAX_SPATIAL_DEPTH && divide(triangles)) || triangles.length >> 1;
      const second = write(triangles.subarray(0, count), row + NODE_ROWS, depth + 1);
      end = write(triangles.subarray(count), second, depth + 1);
      held = [row + NODE_ROWS, row + NODE_ROWS + 1, second, second + 1];
    }
    for (let axis = 0; axis < 3; axis++) {
      const values = held.map((at) => floats[4 * at + axis]!);
      floats[4 * row + axis] = Math.min(...values);
      floats[4 * row + 4 + axis] = Math.max(...values);
    }
    words[4 * row + 3] = end - row;
    return end;
  }
  write(
    new Uint32Array(shape.triangleCount).map((_, triangle) => triangle),
    0,
    0,
  );
  return { floats, words };
}

/** An edit or a sweep parses the same mesh again and again. */
const trees = recentCache<MeshTree>(64);

export function treeOf(shape: MeshShape): MeshTree {
  return trees(shape.toJSON(), () => build(shape));
}
