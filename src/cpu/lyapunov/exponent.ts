import { LOST } from '../accumulators/tangent.ts';
import type { Accumulated } from '../common/accumulator.ts';

/** Jacobi's method converges quadratically, and takes a 6 × 6 matrix to the rounding of f64 in fewer sweeps than this. */
const SWEEPS = 10;

/** One-sided Jacobi rotations make the columns orthogonal, and their lengths are then the singular values. */
function largestSingularValue(columns: number[][]): number {
  const dot = (a: number[], b: number[]): number => a.reduce((sum, entry, at) => sum + entry * b[at]!, 0);
  for (let sweep = 0; sweep < SWEEPS; sweep++)
    for (const [first, a] of columns.entries())
      for (const b of columns.slice(first + 1)) {
        const angle = Math.atan2(2 * dot(a, b), dot(a, a) - dot(b, b)) / 2;
        const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
        for (const [at, entry] of a.entries()) {
          a[at] = cosine * entry + sine * b[at]!;
          b[at] = cosine * b[at]! - sine * entry;
        }
      }
  return Math.max(...columns.map((column) => Math.hypot(...column)));
}

/** The finite-time Lyapunov exponent, in 1/s. It is 0 before the first step. */
export function exponentOf({ tangent, tangentScale }: Accumulated): number {
  const [lag, doublings, began, ended] = tangentScale as [number, number, number, number];
  if (lag === LOST) return NaN;
  if (ended === began) return 0;
  const columns = [0, 6, 12, 18, 24, 30].map((at) => tangent.slice(at, at + 6));
  return (Math.log(largestSingularValue(columns)) + doublings * Math.LN2) / (ended - began);
}
