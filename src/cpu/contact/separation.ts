import { Vec3 } from '../common/vector.ts';
import { project } from './projection.ts';
import type { Solids } from './solids.ts';
import type { Ball } from './surfaces.ts';

/** A unit vector that is unlikely to lie along anything in a scene. */
const ASIDE = new Vec3(0.36, 0.48, 0.8);
const MAX_ITERATIONS = 32;

/**
 * Changes `shift` to the nearest that ends outside all solids. A slide runs along a tangent and so leaves a curved
 * surface. `sag` is the fall that may then bring it back.
 */
export function separate(solids: Solids, ball: Ball, start: Vec3, shift: Vec3, sag = new Vec3()): void {
  const point = new Vec3().copy(start).add(shift);
  let leastGap = solids.measure(ball, point, 2 * sag.length(), Infinity);
  const wanted = new Vec3().copy(shift).add(sag);

  // One projection on the tangent planes is outside every solid. Further ones only come closer.
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    if (iteration === 1 && leastGap < 0) {
      // On the line between two overlapping solids their tangent planes leave no way out, so look from beside it.
      shift.add(ASIDE, -leastGap);
    } else {
      const { vector, loaded } = project(
        point.copy(wanted).add(shift, -1),
        'move',
        solids.tangents,
        ball.rounding,
      );
      shift.add(vector);
      // The gap that a move leaves on a curved surface goes with the move's square.
      const converged = vector.length() <= Math.sqrt(ball.rounding) * shift.distanceTo(wanted);
      if (loaded.length === 0 || (leastGap >= 0 && converged)) return;
    }
    leastGap = solids.measure(ball, point.copy(start).add(shift), 2 * shift.distanceTo(wanted), Infinity);
  }
}
