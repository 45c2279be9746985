import { DEGREE } from '../../cpu/common/vector.ts';
import { InputError } from '../../core/errors.ts';
import { requireSpeed } from './problem.ts';

export interface Arc {
  elevationDeg: number;
  /** In s. */
  flightTime: number;
  /** The greatest height above the gun before the shell reaches the target, in m. */
  apex: number;
}

export interface Arcs {
  reachable: boolean;
  /** The greatest range at the target's height, in m; null if no shell gets that high, or if there is no gravity. */
  greatestRange: number | null;
  /** Quickest first. */
  solutions: Arc[];
}

/** A discriminant under this fraction of its terms counts as zero: the target is at the greatest range. */
const ROUNDING = 1e-12;

/**
 * The ballistic arcs that hit a target in uniform gravity without drag. `distance` is horizontal, and `height` is the
 * target's above the gun. Only `height` may be negative.
 */
export function arcsTo(speed: number, gravity: number, distance: number, height = 0): Arcs {
  requireSpeed(speed);
  if (!Number.isFinite(speed ** 4 + (gravity * Math.hypot(distance, height)) ** 2))
    throw new InputError(
      'found numbers so large that the formula overflows; allowed: a speed, gravity and distance under 1e75',
    );
  const slantRange = Math.hypot(distance, height);
  const arrivalSpeedSquared = speed ** 2 - 2 * gravity * height;
  const greatestRange =
    gravity > 0 && arrivalSpeedSquared >= -ROUNDING * speed ** 2
      ? (speed * Math.sqrt(Math.max(arrivalSpeedSquared, 0))) / gravity
      : null;

  // |target + g t²/2 ẑ| = speed × t is a quadratic in t², and holds for a target straight overhead too.
  const linearTerm = speed ** 2 - gravity * height;
  const discriminant = linearTerm ** 2 - (gravity * slantRange) ** 2;
  const noise = ROUNDING * linearTerm ** 2;
  if (linearTerm <= 0 || discriminant < -noise) return { reachable: false, greatestRange, solutions: [] };
  const sum = linearTerm + (discriminant > noise ? Math.sqrt(discriminant) : 0);
  const squaredTimes = [
    (2 * slantRange ** 2) / sum,
    ...(gravity > 0 && discriminant > noise ? [(2 * sum) / gravity ** 2] : []),
  ];
  const solutions = squaredTimes.map((squaredTime) => {
    const flightTime = Math.sqrt(squaredTime);
    const elevation = Math.atan2(height + (gravity * squaredTime) / 2, distance);
    const verticalSpeed = speed * Math.sin(elevation);
    const apex =
      verticalSpeed > 0 && verticalSpeed < gravity * flightTime
        ? verticalSpeed ** 2 / (2 * gravity)
        : Math.max(height, 0);
    return { elevationDeg: elevation / DEGREE, flightTime, apex };
  });
  return { reachable: true, greatestRange, solutions };
}
