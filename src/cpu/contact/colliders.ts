import { CONTACT_PASSES, CONTACT_SKIN, geometryOf, type Collider } from '../../scene/colliders/index.ts';
import { Vec3 } from '../common/vector.ts';
import type { Placement, SignedDistance } from './shape.ts';

const SHAPES = import.meta.glob<SignedDistance>('./shapes/*.ts', { eager: true, import: 'signedDistance' });

/** One step's motion, corrected for contact. `shift` and `displacement` differ, so that a push out of an overlap adds no speed. */
export class Contact {
  /** The move that the step would have made without colliders, in m. */
  readonly predicted = new Vec3();
  /** The move that it does make, in m. */
  readonly shift = new Vec3();
  /** The displacement that carries the velocity into the next step, in m. */
  readonly displacement = new Vec3();
  touched = false;
  /** The normal of the surface that was touched last in this step. */
  readonly normal = new Vec3();
  /** The fraction of the step at which the particle first reached a surface from outside. */
  impactFraction = Infinity;
}

/** In a groove between two surfaces, slow motion across the groove comes to rest. */
function settleInGroove(
  { normal: other, shift, displacement }: Contact,
  normal: Vec3,
  fractionLeft: number,
  restThreshold: number,
): void {
  const cosine = normal.dot(other);
  if (1 - cosine * cosine <= 1e-6) return;
  const sideways = new Vec3()
    .copy(other)
    .add(normal, -cosine)
    .scale(1 / Math.sqrt(1 - cosine * cosine));
  const rocking = new Vec3().add(normal, displacement.dot(normal)).add(sideways, displacement.dot(sideways));
  if (rocking.length() > restThreshold) return;
  displacement.add(rocking, -1);
  shift.add(rocking, -fractionLeft);
}

/** One collider's shape and material. */
class SolidCollider {
  /** The outward normal at the point that was measured last. */
  readonly normal = new Vec3();
  private readonly collider: Collider;
  private readonly placement: Placement;
  private readonly signedDistance: SignedDistance;
  private readonly scratch = new Vec3();

  constructor(collider: Collider) {
    const { shape, origin, direction, radius } = geometryOf(collider);
    this.collider = collider;
    this.placement = { origin: new Vec3(...origin), direction: new Vec3(...direction), radius };
    this.signedDistance = SHAPES[`./shapes/${shape}.ts`]!;
  }

  /** The signed distance from the surface to a point, in m. */
  measure(point: Vec3): number {
    return this.signedDistance(this.placement, point, this.normal);
  }

  /** Corrects the step for this collider, and returns whether it had to. */
  collide(contact: Contact, position: Vec3, radius: number, acceleration: Vec3, dt: number): boolean {
    const { shift, displacement } = contact;
    const { normal, scratch } = this;
    const { staticFriction, kineticFriction, restitution } = this.collider;
    const skin =
      CONTACT_SKIN * (position.length() + this.placement.origin.length() + this.placement.radius + radius);
    const startGap = this.measure(position) - radius;

    // Conservative advancement: the solid is convex, so the path meets a tangent plane no later than the solid itself.
    let fraction = 0;
    for (
      let gap = startGap;
      gap > skin;
      gap = this.measure(scratch.copy(position).add(shift, fraction)) - radius
    ) {
      const closing = -shift.dot(normal);
      fraction += gap / closing;
      if (!(closing > 0 && fraction <= 1)) return false;
    }
    const overlap = startGap < -skin ? -startGap : 0;
    const normalShift = shift.dot(normal);
    const normalSpeed = displacement.dot(normal) / dt;
    if (normalShift >= overlap && normalSpeed >= 0) return false;

    // displacement / dt is the velocity at mid-step, so speeds are carried from there to the impact and back.
    const normalAcceleration = acceleration.dot(normal);
    const sinceMidStep = (fraction - 0.5) * dt;
    const timeLeft = (1 - fraction) * dt;
    const rebound = -restitution * (normalSpeed + normalAcceleration * sinceMidStep);
    const bounces = normalSpeed < 0 && rebound > 2 * acceleration.length() * dt;
    const newSpeed = bounces ? rebound - normalAcceleration * sinceMidStep : Math.max(normalSpeed, 0);
    const rise = bounces ? rebound * timeLeft + (normalAcceleration * timeLeft * timeLeft) / 2 : 0;

    const normalImpulse = newSpeed - normalSpeed;
    const slideSpeed =
      scratch
        .copy(displacement)
        .add(normal, -normalSpeed * dt)
        .length() / dt;
    const braked =
      slideSpeed <= staticFriction * normalImpulse
        ? 1
        : Math.min((kineticFriction * normalImpulse) / slideSpeed, 1);
    shift.add(normal, overlap + rise - (1 - fraction) * normalShift).add(scratch, -braked * (1 - fraction));
    displacement.add(normal, normalImpulse * dt).add(scratch, -braked);
    if (contact.touched) settleInGroove(contact, normal, 1 - fraction, 2 * acceleration.length() * dt * dt);
    contact.normal.copy(normal);
    contact.touched = true;
    if (startGap > skin) contact.impactFraction = Math.min(contact.impactFraction, fraction);
    return true;
  }
}

export class ColliderSet {
  private readonly solids: SolidCollider[];
  private readonly contact = new Contact();

  constructor(colliders: readonly Collider[]) {
    this.solids = colliders.map((collider) => new SolidCollider(collider));
  }

  /** A step that ignores the colliders. The results of this and of `resolve` are valid until the next call of either. */
  withoutContact(displacement: Vec3): Contact {
    const { contact } = this;
    contact.predicted.copy(displacement);
    contact.shift.copy(displacement);
    contact.displacement.copy(displacement);
    contact.touched = false;
    contact.impactFraction = Infinity;
    return contact;
  }

  resolve(position: Vec3, displacement: Vec3, radius: number, acceleration: Vec3, dt: number): Contact {
    const contact = this.withoutContact(displacement);
    const { length } = this.solids;
    for (let visit = 0, satisfied = 0; visit < CONTACT_PASSES * length && satisfied < length; visit++) {
      satisfied = this.solids[visit % length]!.collide(contact, position, radius, acceleration, dt)
        ? 1
        : satisfied + 1;
    }
    return contact;
  }

  distanceToSurface(position: Vec3, radius: number): number {
    return Math.min(...this.solids.map((solid) => Math.abs(solid.measure(position) - radius)));
  }
}
