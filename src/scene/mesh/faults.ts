import type { Vector } from '../fields.ts';

/** Three corners count as one line if the sine of the angle between them is below this. */
const MIN_SINE = 1e-9;

/** Written out, since wgpu-matrix would add 3 kB to every program. */
function span(from: Vector, to: Vector): Vector {
  return [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
}

/** What is wrong with a face whose corners all exist, worded to follow "found"; undefined if nothing is. */
export function shapeFault(face: readonly number[], vertices: readonly Vector[]): string | undefined {
  const corners = face.map((vertex) => vertices[vertex]!);
  if (corners.some((one, at) => corners.some((other, each) => each < at && !span(one, other).some(Boolean))))
    return 'two corners at one point; allowed: corners that lie apart';
  // The cross product of a quad's diagonals, or of two of a triangle's edges, is twice its area.
  const [x, y, z] = span(corners[0]!, corners[2]!);
  const [u, v, w] = span(corners[1]!, corners[3 % face.length]!);
  return Math.hypot(y * w - z * v, z * u - x * w, x * v - y * u) >
    MIN_SINE * Math.hypot(x, y, z) * Math.hypot(u, v, w)
    ? undefined
    : 'a face without area; allowed: corners that are not in one line, in their order around the face';
}
