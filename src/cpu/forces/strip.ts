import type { Mobius } from '../../scene/forces/mobius.ts';
import { Vec3 } from '../common/vector.ts';

/** The strip's directions at one azimuth. */
export class StripFrame {
  /** e */
  readonly outward = new Vec3();
  /** n */
  readonly normal = new Vec3();
  /** w */
  readonly across = new Vec3();

  setAzimuth(azimuth: number): this {
    const cosHalf = Math.cos(azimuth / 2);
    const sinHalf = Math.sin(azimuth / 2);
    const { x, y } = this.outward.set(Math.cos(azimuth), Math.sin(azimuth), 0);
    this.normal.set(cosHalf * x, cosHalf * y, -sinHalf);
    this.across.set(sinHalf * x, sinHalf * y, cosHalf);
    return this;
  }

  /** t = ẑ × e */
  along(): Vec3 {
    return new Vec3(-this.outward.y, this.outward.x, 0);
  }
}

/** Where a point lies relative to the strip. */
export class StripCoordinates extends StripFrame {
  /** p − c */
  readonly offset = new Vec3();
  /** h */
  height = 0;
  /** |p − c| */
  distance = 0;
  inside = false;
  touching = false;

  locate({ radius, halfWidth, contactHeight }: Mobius, position: Vec3, azimuth: number): this {
    this.setAzimuth(azimuth);
    this.distance = this.offset.copy(position).add(this.outward, -radius).length();
    const height = this.offset.dot(this.normal);
    // cos(π/2) is 6e-17, not 0, which would give a point on h = 0 a side.
    this.height = Math.abs(height) > 4 * Number.EPSILON * (radius + this.distance) ? height : 0;
    this.inside = this.distance <= halfWidth;
    this.touching = this.inside && Math.abs(this.height) < contactHeight;
    return this;
  }
}
