import { DEGREE } from '../../cpu/common/vector.ts';
import { InputError } from '../../core/errors.ts';
import { requireSpeed } from './problem.ts';

export interface Arc {
  elevationDeg: number;
  /** s */
  flightTime: number;
  /** The greatest height above the gun on the way to the target, in m. */
  apex: number;
}

export interface Arcs {
  reachable: boolean;
  /** At the target's height, in m; null if no shot gets that high, or if nothing limits it. */
  greatestRange: number | null;
  /** Quickest first. */
  solutions: Arc[];
}

/** A radicand within this share of its terms is zero: the target is at the greatest range. */
const ROUNDING = 1e-12;

/** The shots that hit in uniform gravity without air. `height` is the target's above the gun; the rest are ≥ 0. */
export function arcsTo(speed: number, gravity: number, distance: number, height = 0): Arcs {
  requireSpeed(speed);
  if (!Number.isFinite(speed ** 4 + (gravity * Math.hypot(distance, height)) ** 2))
    throw new InputError(
      'found numbers too large to square; allowed: a speed, gravity and distance under 1e75',
    );
  const range = Math.hypot(distance, height);
  const spare = speed ** 2 - 2 * gravity * height;
  const greatestRange =
    gravity > 0 && spare >= -ROUNDING * speed ** 2 ? (speed * Math.sqrt(Math.max(spare, 0))) / gravity : null;

  // |target + g t²/2 ẑ| = speed × t is a quadratic in t², and holds for a target straight overhead too.
  const middle = speed ** 2 - gravity * height;
  const radicand = middle ** 2 - (gravity * range) ** 2;
  const noise = ROUNDING * middle ** 2;
  if (middle <= 0 || radicand < -noise) return { reachable: false, greatestRange, solutions: [] };
  const sum = middle + (radicand > noise ? Math.sqrt(radicand) : 0);
  const squares = [
    (2 * range ** 2) / sum,
    ...(gravity > 0 && radicand > noise ? [(2 * sum) / gravity ** 2] : []),
  ];
  const solutions = squares.map((square) => {
    const flightTime = Math.sqrt(square);
    const elevation = Math.atan2(height + (gravity * square) / 2, distance);
    const climb = speed * Math.sin(elevation);
    const apex = climb > 0 && climb < gravity * flightTime ? climb ** 2 / (2 * gravity) : Math.max(height, 0);
    return { elevationDeg: elevation / DEGREE, flightTime, apex };
  });
  return { reachable: true, greatestRange, solutions };
}
