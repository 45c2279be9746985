import { CONTACT_LIMITS } from '../../scene/colliders/index.ts';
import { Vec3 } from '../common/vector.ts';
import { pointOn, timeToClose, type Parabola } from './parabola.ts';
import { hollowOf } from './shells/band.ts';
import type { Solids } from './solids.ts';
import type { Ball, Surface, Tangent } from './surfaces.ts';

/** A grazing path converges slowly, at one bit an iteration. */
const MAX_ITERATIONS = 8 * CONTACT_LIMITS.SEARCH_ITERATIONS;

/** After the impulses, only a rebound from another surface runs into one that is touched. */
function runsInto({ normal, motion }: Tangent, { rounding, travel }: Ball, velocity: Vec3): boolean {
  const tolerance = 4 * rounding * (travel + velocity.length() + (motion?.velocity.length() ?? 0));
  return velocity.dot(normal) - (motion?.velocity.dot(normal) ?? 0) < -tolerance;
}

/** A time within which a path, from `time` on, cannot close a gap to the surface as it was measured there. */
function safeTime(surface: Surface, gap: number, path: Parabola, time: number, point: Vec3): number {
  const { normal, frame, motion, placement } = surface;
  const closing = path.acceleration.dot(normal);
  const rate = path.velocity.dot(normal) + time * closing;
  if (!frame && !surface.isBand) return timeToClose(gap, rate, closing);

  const velocity = new Vec3().copy(path.velocity).add(path.acceleration, time);
  if (frame) {
    const bend = frame.bendOfTurning(normal, point, velocity, path.acceleration);
    return timeToClose(
      gap,
      rate - motion!.velocity.dot(normal),
      closing - frame.acceleration.dot(normal) - bend,
    );
  }
  // A band stays behind a ball that touches it from outside, and is nowhere nearer than the gap.
  const speed = velocity.length() + path.acceleration.length();
  return Math.max(timeToClose(gap, rate, closing - speed ** 2 / hollowOf(placement)), gap / speed);
}

/**
 * The time to the next impact, or `limit` if that is sooner. The solids must have been measured at the start. It uses
 * conservative advancement: move to where the path meets the nearest tangent plane, and repeat.
 */
export function timeToImpact(solids: Solids, ball: Ball, path: Parabola, limit: number): number {
  const { elapsed = 0 } = ball;
  const point = new Vec3();
  let soonest = limit;
  for (const surface of solids.surfaces) {
    let { gap } = surface;
    if (gap <= 0 && !runsInto(surface, ball, path.velocity)) {
      if (!surface.isBand) continue;
      // A band may curve into a path that leaves it or slides on it, so that path is followed to half the ball's depth.
      gap = (surface.standoffOf(ball) + gap) / 2;
    }
    let time = 0;
    point.copy(path.start);
    for (let iteration = 0; iteration < MAX_ITERATIONS && gap > 0; iteration++) {
      time += safeTime(surface, gap, path, time, point);
      if (time >= soonest) break;
      ball.elapsed = elapsed + time;
      gap = surface.measure(ball, pointOn(path, time, point));
    }
    if (time < soonest) soonest = time;
  }
  ball.elapsed = elapsed;
  if (solids.touches.some((touch) => touch.gap <= 0 && runsInto(touch, ball, path.velocity))) return 0;
  for (const mesh of solids.meshes) if (soonest > 0) soonest = mesh.timeToImpact(ball, path, soonest);
  return soonest;
}
