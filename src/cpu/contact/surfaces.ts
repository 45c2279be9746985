import { CONTACT_SKIN, geometryOf, motionOf, type Collider } from '../../scene/colliders/index.ts';
import { CONTACT_RULES } from '../../scene/colliders/rules.ts';
import type { Forces } from '../../scene/forces/index.ts';
import { Vec3 } from '../common/vector.ts';
import { MovingFrame, type SurfaceMotion } from './moving-frame.ts';
import { placementOf, type Placement, type SignedDistance } from './shape.ts';
import { distanceFromMiddle, hollowOf } from './shells/band.ts';

const SHAPES = import.meta.glob<SignedDistance>('./shapes/*.ts', { eager: true, import: 'signedDistance' });

/** The particle that collides. */
export interface Ball {
  /** In m. */
  radius: number;
  /** The size of its move in this step, in m. The rounding of a gap grows with it. */
  travel: number;
  /** The rounding of a length, as a fraction of it. */
  rounding: number;
  /** The fraction of the step at which it sees the colliders, if not 0. */
  elapsed?: number;
}

/** The size of the coordinates that enter a distance along `normal`, in m. */
export function extentAlong(normal: Vec3, { x, y, z }: Vec3): number {
  return Math.abs(normal.x * x) + Math.abs(normal.y * y) + Math.abs(normal.z * z);
}

/** The plane that touches a solid at its point nearest to a ball. */
export interface Tangent {
  readonly collider: Collider;
  /** The outward unit normal. */
  readonly normal: Vec3;
  /** The gap to the ball, in m. One within rounding error is 0. */
  gap: number;
  /** How a point that is fixed to the solid moves at the ball's centre, if the solid moves. */
  motion: SurfaceMotion | undefined;
}

/** A collider, and its tangent plane nearest to the point measured last. Unless it is a band, it lies behind that plane. */
export class Surface implements Tangent {
  readonly collider: Collider;
  readonly normal = new Vec3();
  gap = NaN;
  motion: SurfaceMotion | undefined;
  readonly frame: MovingFrame | undefined;
  readonly placement: Placement;
  readonly isBand: boolean;
  private readonly signedDistance: SignedDistance;

  constructor(collider: Collider, forces?: Forces) {
    const [geometry, motion] = [geometryOf(collider, forces), motionOf(collider)];
    this.collider = collider;
    this.frame = motion && new MovingFrame(motion, geometry.centre ?? geometry.origin);
    this.placement = placementOf(geometry);
    this.isBand = geometry.shape === 'band';
    this.signedDistance = SHAPES[`./shapes/${geometry.shape}.ts`]!;
  }

  /** The distance from a band's middle surface at which the ball touches it, in m. */
  standoffOf({ radius }: Ball): number {
    const { placement } = this;
    return Math.max(
      radius + placement.direction.z,
      CONTACT_RULES.MIN_STANDOFF_SKINS * CONTACT_SKIN * placement.radius,
    );
  }

  /** Moves the tangent plane to face a ball at this point, and returns the gap. */
  measure(ball: Ball, point: Vec3): number {
    const { placement, normal, frame } = this;
    const { radius, travel, rounding } = ball;
    let gap: number;
    let extent = placement.radius;
    if (frame) {
      frame.setElapsed(ball.elapsed ?? 0);
      gap = this.signedDistance(placement, frame.pointWithin(point), normal) - radius;
      frame.turnOut(normal);
      this.motion = frame.motionAt(point);
      const origin = frame.carried(placement.origin);
      extent +=
        extentAlong(normal, point) + extentAlong(normal, origin) + extentAlong(normal, frame.travelled());
      if (frame.hasTurned) extent += point.distanceTo(frame.pivot) + origin.distanceTo(frame.pivot);
    } else {
      const standoff = this.isBand ? this.standoffOf(ball) : radius;
      gap = this.isBand
        ? distanceFromMiddle(placement, point, standoff + hollowOf(placement), normal) - standoff
        : this.signedDistance(placement, point, normal) - standoff;
      extent += extentAlong(normal, point) + extentAlong(normal, placement.origin);
    }
    this.gap = Math.abs(gap) <= rounding * (extent + radius + travel) ? 0 : gap;
    return this.gap;
  }
}
