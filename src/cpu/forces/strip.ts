import type { Mobius } from '../../scene/forces/mobius.ts';
import type { SurfaceSample } from '../common/force.ts';
import { azimuthOf, Vec3 } from '../common/vector.ts';
import { zeroCrossing } from '../common/zero-crossing.ts';

/** The strip's local frame at one azimuth, in the notation of docs/model.md. */
export class StripFrame {
  /** The unit vector e, away from the Z axis. */
  readonly outward = new Vec3();
  /** The unit normal n. */
  readonly normal = new Vec3();
  /** The unit vector w, across the strip. */
  readonly across = new Vec3();

  setAzimuth(azimuth: number): this {
    const cosHalf = Math.cos(azimuth / 2);
    const sinHalf = Math.sin(azimuth / 2);
    const { x, y } = this.outward.set(Math.cos(azimuth), Math.sin(azimuth), 0);
    this.normal.set(cosHalf * x, cosHalf * y, -sinHalf);
    this.across.set(sinHalf * x, sinHalf * y, cosHalf);
    return this;
  }

  /** The unit tangent t = ẑ × e. */
  along(): Vec3 {
    return new Vec3(-this.outward.y, this.outward.x, 0);
  }
}

/** Where a point lies relative to the strip, whose ground is the surface that the Möbius force offers. */
export class StripCoordinates extends StripFrame implements SurfaceSample {
  /** The offset p − c from the nearest point of the centre circle, in m. */
  readonly offset = new Vec3();
  /** The signed height h above the strip, in m. */
  height = 0;
  /** The length of `offset`, in m. */
  distance = 0;
  /** The point is inside the torus around the strip. */
  inside = false;
  /** The point is inside the torus, and below the contact height. */
  touching = false;
  private readonly position = new Vec3();
  private mobius!: Mobius;

  locate(mobius: Mobius, position: Vec3, azimuth: number): this {
    const { radius, halfWidth, contactHeight } = mobius;
    this.mobius = mobius;
    this.position.copy(position);
    this.setAzimuth(azimuth);
    this.distance = this.offset.copy(position).add(this.outward, -radius).length();
    const height = this.offset.dot(this.normal);
    // cos(π/2) is 6e-17 and not 0, which would put a point with h = 0 on one side.
    this.height = Math.abs(height) > 4 * Number.EPSILON * (radius + this.distance) ? height : 0;
    this.inside = this.distance <= halfWidth;
    this.touching = this.inside && Math.abs(this.height) < contactHeight;
    return this;
  }

  contactNormal(): Vec3 | undefined {
    const { touching, normal, height } = this;
    return touching && height !== 0 ? new Vec3().add(normal, Math.sign(height)) : undefined;
  }

  liftOut(point: Vec3): Vec3 {
    const { touching, normal, height } = this;
    return touching ? point.add(normal, (height < 0 ? -1 : 1) * this.mobius.contactHeight - height) : point;
  }

  landing(end: this): number | undefined {
    if (this.touching) return undefined;

    // Both heights are measured on the side that the particle came from, since n flips once a lap.
    const side = this.height < 0 ? -1 : 1;
    const heightBefore = side * this.height;
    const heightAfter = side * Math.sign(this.normal.dot(end.normal)) * end.height;
    if (!end.touching && heightAfter >= 0) return undefined;
    return this.landingFraction(end, heightBefore, heightAfter);
  }

  /** A particle lands when it is both inside the torus and below the contact height. */
  private landingFraction(end: this, heightBefore: number, heightAfter: number): number | undefined {
    const { contactHeight, halfWidth } = this.mobius;
    const reachesGround = zeroCrossing(contactHeight - heightBefore, contactHeight - heightAfter);
    const entersTorus = ({ distance }: StripCoordinates): number =>
      zeroCrossing(halfWidth - this.distance, halfWidth - distance);

    if (end.touching) return Math.max(reachesGround, entersTorus(end));

    // The step has crossed h = 0, which is a landing only within the strip's width.
    const crosses = heightBefore / (heightBefore - heightAfter);
    const point = new Vec3()
      .copy(this.position)
      .scale(1 - crosses)
      .add(end.position, crosses);
    const crossing = new StripCoordinates().locate(this.mobius, point, azimuthOf(point));
    return crossing.inside ? Math.max(reachesGround, crosses * entersTorus(crossing)) : undefined;
  }
}
