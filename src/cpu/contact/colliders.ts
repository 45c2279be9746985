import { CONTACT_PASSES, CONTACT_SKIN, geometryOf, type Collider } from '../../scene/colliders/index.ts';
import { Vec3 } from '../common/vector.ts';

/** A step after contact. The particle shifts by one vector and goes on with another. */
export class Contact {
  readonly shift = new Vec3();
  readonly displacement = new Vec3();
  touched = false;
  /** Of the surface last touched in this step. */
  readonly normal = new Vec3();
  /** The fraction of the step at which it first arrived on a surface from outside. */
  impact = Infinity;
}

/** Like a slow bounce, a slow rocking between two surfaces comes to rest. */
function settleInCrease(
  { normal: other, shift, displacement }: Contact,
  normal: Vec3,
  shareLeft: number,
  slow: number,
): void {
  const cosine = normal.dot(other);
  if (1 - cosine * cosine <= 1e-6) return;
  const sideways = new Vec3()
    .copy(other)
    .add(normal, -cosine)
    .scale(1 / Math.sqrt(1 - cosine * cosine));
  const rocking = new Vec3().add(normal, displacement.dot(normal)).add(sideways, displacement.dot(sideways));
  if (rocking.length() > slow) return;
  displacement.add(rocking, -1);
  shift.add(rocking, -shareLeft);
}

class Solid {
  /** At the point last measured. */
  readonly normal = new Vec3();
  private readonly collider: Collider;
  private readonly origin: Vec3;
  private readonly direction: Vec3;
  private readonly radius: number;
  private readonly scratch = new Vec3();

  constructor(collider: Collider) {
    const { origin, direction, radius } = geometryOf(collider);
    this.collider = collider;
    this.origin = new Vec3(...origin);
    this.direction = new Vec3(...direction);
    this.radius = radius;
  }

  /** The signed distance from the surface to a point. */
  measure(point: Vec3): number {
    const { direction, normal } = this;
    const along = normal.copy(point).add(this.origin, -1).dot(direction);
    if (this.collider.type === 'plane') {
      normal.copy(direction);
      return along;
    }
    const nearest = along <= 0 ? 0 : Math.min(along / direction.dot(direction), 1);
    const distance = normal.add(direction, -nearest).length();
    if (distance > 0) normal.scale(1 / distance);
    else normal.set(0, 0, 1);
    return distance - this.radius;
  }

  /** Returns whether it corrected the step. */
  collide(contact: Contact, position: Vec3, radius: number, push: Vec3, dt: number): boolean {
    const { shift, displacement } = contact;
    const { normal, scratch } = this;
    const { staticFriction, kineticFriction, restitution } = this.collider;
    const skin = CONTACT_SKIN * (position.length() + this.origin.length() + this.radius + radius);
    const startGap = this.measure(position) - radius;

    // The solid is convex, so the path meets a tangent plane no later than the solid itself.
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

    // d/dt is the velocity at mid-step, so speeds are carried from there to the impact and back.
    const acceleration = push.dot(normal);
    const sinceMidStep = (fraction - 0.5) * dt;
    const timeLeft = (1 - fraction) * dt;
    const rebound = -restitution * (normalSpeed + acceleration * sinceMidStep);
    const bounces = normalSpeed < 0 && rebound > 2 * push.length() * dt;
    const newSpeed = bounces ? rebound - acceleration * sinceMidStep : Math.max(normalSpeed, 0);
    const rise = bounces ? rebound * timeLeft + (acceleration * timeLeft * timeLeft) / 2 : 0;

    const load = newSpeed - normalSpeed;
    const slideSpeed =
      scratch
        .copy(displacement)
        .add(normal, -normalSpeed * dt)
        .length() / dt;
    const braked =
      slideSpeed <= staticFriction * load ? 1 : Math.min((kineticFriction * load) / slideSpeed, 1);
    shift.add(normal, overlap + rise - (1 - fraction) * normalShift).add(scratch, -braked * (1 - fraction));
    displacement.add(normal, load * dt).add(scratch, -braked);
    if (contact.touched) settleInCrease(contact, normal, 1 - fraction, 2 * push.length() * dt * dt);
    contact.normal.copy(normal);
    contact.touched = true;
    if (startGap > skin) contact.impact = Math.min(contact.impact, fraction);
    return true;
  }
}

export class ColliderSet {
  private readonly solids: Solid[];
  private readonly contact = new Contact();

  constructor(colliders: readonly Collider[]) {
    this.solids = colliders.map((collider) => new Solid(collider));
  }

  /** The results of this and of `contactOf` are valid until the next call of either. */
  withoutContact(displacement: Vec3): Contact {
    const { contact } = this;
    contact.shift.copy(displacement);
    contact.displacement.copy(displacement);
    contact.touched = false;
    contact.impact = Infinity;
    return contact;
  }

  resolve(position: Vec3, displacement: Vec3, radius: number, push: Vec3, dt: number): Contact {
    const contact = this.withoutContact(displacement);
    const { length } = this.solids;
    for (let visit = 0, satisfied = 0; visit < CONTACT_PASSES * length && satisfied < length; visit++) {
      satisfied = this.solids[visit % length]!.collide(contact, position, radius, push, dt)
        ? 1
        : satisfied + 1;
    }
    return contact;
  }

  distanceToSurface(position: Vec3, radius: number): number {
    return Math.min(...this.solids.map((solid) => Math.abs(solid.measure(position) - radius)));
  }
}
