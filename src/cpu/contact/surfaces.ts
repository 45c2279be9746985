import { geometryOf, type Collider } from '../../scene/colliders/index.ts';
import { Vec3 } from '../common/vector.ts';
import type { Placement, SignedDistance } from './shape.ts';

const SHAPES = import.meta.glob<SignedDistance>('./shapes/*.ts', { eager: true, import: 'signedDistance' });

/** The particle that collides. */
export interface Ball {
  /** In m. */
  radius: number;
  /** The size of its move in this step, in m. The rounding of a gap grows with it. */
  travel: number;
  /** The rounding of a length, as a fraction of it. */
  rounding: number;
}

/** The size of the coordinates that enter a distance along `normal`, in m. */
export function extentAlong(normal: Vec3, { x, y, z }: Vec3): number {
  return Math.abs(normal.x * x) + Math.abs(normal.y * y) + Math.abs(normal.z * z);
}

/** A collider, and its tangent plane nearest to the point measured last. It is convex, so it lies behind that plane. */
export class Surface {
  readonly collider: Collider;
  /** The outward unit normal. */
  readonly normal = new Vec3();
  /** The gap to the ball, in m. One within rounding error is 0. */
  gap = NaN;
  private readonly placement: Placement;
  private readonly signedDistance: SignedDistance;

  constructor(collider: Collider) {
    const { shape, origin, direction, radius, slabs = [] } = geometryOf(collider);
    this.collider = collider;
    this.placement = {
      origin: new Vec3(...origin),
      direction: new Vec3(...direction),
      radius,
      slabs: slabs.map(([x, y, z, halfWidth]) => ({ axis: new Vec3(x, y, z), halfWidth })),
    };
    this.signedDistance = SHAPES[`./shapes/${shape}.ts`]!;
  }

  /** Moves the tangent plane to face a ball at this point, and returns the gap. */
  measure({ radius, travel, rounding }: Ball, point: Vec3): number {
    const { placement, normal } = this;
    const gap = this.signedDistance(placement, point, normal) - radius;
    const extent = extentAlong(normal, point) + extentAlong(normal, placement.origin) + placement.radius;
    this.gap = Math.abs(gap) <= rounding * (extent + radius + travel) ? 0 : gap;
    return this.gap;
  }
}

/** Measures every surface, and returns the least gap. */
export function measureAll(surfaces: readonly Surface[], ball: Ball, point: Vec3): number {
  let leastGap = Infinity;
  for (const surface of surfaces) leastGap = Math.min(leastGap, surface.measure(ball, point));
  return leastGap;
}
