// Follows one step's path among the colliders, from impact to impact. Times are in steps, so a velocity is in m per step
// and an acceleration in m per step². Between impacts the path is a parabola.
import { CONTACT_LIMITS, CONTACT_SKIN, GRAZING_ANGLE } from '../../scene/colliders/index.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Obstacle, Particle } from '../common/particle.ts';
import type { Heading, StepLimit } from '../common/step-limit.ts';
import { Vec3 } from '../common/vector.ts';
import { respond } from './impulse.ts';
import type { SurfaceMotion } from './moving-frame.ts';
import { obstacleOf } from './obstacle.ts';
import { separate } from './separation.ts';
import { Solids } from './solids.ts';
import { extentAlong, type Ball, type Tangent } from './surfaces.ts';
import { timeToImpact } from './time-of-impact.ts';

/** The f64 counterpart of CONTACT_SKIN, with room for the rounding of the loads in a narrow wedge. */
const F64_SKIN = 2 ** -40;

/** The step as it would be without colliders. */
export interface FreePath {
  start: Vec3;
  shift: Vec3;
  acceleration: Vec3;
  /** The acceleration without drag, which decides whether a bounce comes to rest. */
  force: Vec3;
  /** The displacement of the step before. */
  lastDisplacement: Vec3;
  /** The velocity at the start, or 0 for a linked particle, whose links may turn it within the step. */
  startVelocity: Vec3;
}

/** The first time in a step that the particle reaches a surface from outside. */
export interface Impact {
  fraction: number;
  /** The move up to then, and the velocity just before. */
  shift: Vec3;
  velocity: Vec3;
}

/** One step's motion, corrected for contact. */
export class Contact {
  /** The move that the particle makes. */
  readonly shift = new Vec3();
  /** The displacement that carries its velocity into the next step. After an impact it differs from the shift. */
  readonly displacement = new Vec3();
  /** The unit vector along which the surfaces pushed last, if they did. */
  normal: Vec3 | undefined;
  /** A surface still carries the particle at the step's end. */
  supported = false;
  /** The move of the surface that pushed last, in the whole step, if it moves. */
  surfaceShift: Vec3 | undefined;
  /** The step held more than MAX_IMPACTS or crushed the particle, and its remainder was dropped. */
  unfinished = false;
  impact: Impact | undefined;
}

/** The step in which the colliders are seen, for those that move. Both are in s. */
export interface StepTime {
  readonly time: number;
  readonly dt: number;
}

export class ColliderSet {
  private readonly solids: Solids;
  private readonly now: StepTime;
  private readonly contact = new Contact();
  private readonly ball: Ball = { radius: 0, travel: 0, rounding: F64_SKIN, elapsed: 0 };

  /** `now` is read at every call. With a dt of 0 the colliders stand still, where they are at its time. */
  constructor(
    { colliders, forces }: Pick<Scene, 'colliders' | 'forces'>,
    now: StepTime = { time: 0, dt: 0 },
  ) {
    this.solids = new Solids(colliders, forces);
    this.now = now;
  }

  /** Takes the gaps that f32 cannot resolve as contact, for a comparison with the GPU. */
  useF32Skin(): void {
    this.ball.rounding = CONTACT_SKIN;
  }

  /** A step that ignores the colliders. The results of this and of `resolve` are valid until the next call of either. */
  withoutContact(shift: Vec3): Contact {
    const { contact } = this;
    contact.shift.copy(shift);
    contact.displacement.copy(shift);
    contact.normal = contact.impact = contact.surfaceShift = undefined;
    contact.supported = contact.unfinished = false;
    return contact;
  }

  resolve(path: FreePath, radius: number): Contact {
    const { solids } = this;
    const ball = this.ballOf(radius, path.shift.length() + path.acceleration.length());
    const contact = this.withoutContact(path.shift);
    if (!solids.isWithinReach(ball, path.start)) return contact;

    // Verlet's displacement is the velocity at mid-step.
    const velocity = new Vec3().copy(path.shift).add(path.acceleration, -1 / 2);
    const position = new Vec3().copy(path.start);
    const shift = contact.shift.set(0, 0, 0);
    const sag = new Vec3();
    // A slide runs along a tangent, and still touches a curved surface that is within this gap, in m.
    let reach = 0;
    let [elapsed, cornerBounces, overlaps, mayLift] = [0, 0, false, false];
    contact.unfinished = true;

    for (let impacts = 0; contact.unfinished && impacts < CONTACT_LIMITS.MAX_IMPACTS; impacts++) {
      ball.elapsed = elapsed;
      if (impacts > 0 || solids.meshes.length > 0)
        solids.measure(ball, position.copy(path.start).add(shift), reach);
      const touched = solids.tangents.filter(({ gap }) => gap <= reach);
      overlaps ||= touched.some(({ gap }) => gap < 0);
      // A slide cuts into a band's hollows, and is lifted out before it goes on.
      const band: Tangent | undefined = mayLift
        ? solids.surfaces.findLast(({ isBand, gap }) => isBand && gap < 0)
        : undefined;
      mayLift = !band;
      if (band) {
        shift.add(band.normal, -band.gap);
        continue;
      }
      const mayBounce = cornerBounces < CONTACT_LIMITS.MAX_CORNER_BOUNCES;
      const after = respond(touched, ball.rounding, velocity, 0, mayBounce ? path.force : undefined);
      // Half a step of the forces, less what the surfaces take of it, gives the acceleration until the next impact.
      const midStep = respond(
        touched,
        ball.rounding,
        new Vec3().copy(after.velocity).add(path.acceleration, 1 / 2),
        1 / 2,
      );
      if (after.crushed || midStep.crushed) break;
      const { carrier } = midStep.support ? midStep : after;
      const acceleration = midStep.support
        ? new Vec3().copy(midStep.velocity).add(after.velocity, -1).scale(2)
        : path.acceleration;

      const support = midStep.support ?? after.support;
      // In a vice, the loads may cancel.
      if (support?.length()) {
        contact.normal = support.scale(1 / support.length());
        contact.surfaceShift =
          carrier && new Vec3().copy(carrier.velocity).add(carrier.acceleration, 1 / 2 - elapsed);
        if (!contact.impact && arrives(path, ball, shift, position, contact.normal, carrier)) {
          // A hop that is shorter than a step is not followed, but it lands when its parabola would.
          const { normal } = contact;
          const rate = velocity.dot(normal) - (carrier?.velocity.dot(normal) ?? 0);
          const flight =
            (-2 * rate) / (path.acceleration.dot(normal) - (carrier?.acceleration.dot(normal) ?? 0));
          const hop = after.support ? 0 : Math.min(Math.max(flight, 0), 1 - elapsed);
          contact.impact = {
            fraction: elapsed + hop,
            shift: new Vec3()
              .copy(shift)
              .add(velocity, hop)
              .add(path.acceleration, (hop * hop) / 2),
            velocity: new Vec3().copy(velocity).add(path.acceleration, hop),
          };
        }
      }

      const timeLeft = 1 - elapsed;
      const time = timeToImpact(
        solids,
        ball,
        { start: position, velocity: after.velocity, acceleration },
        timeLeft,
      );
      shift.add(after.velocity, time).add(acceleration, (time * time) / 2);
      velocity.copy(after.velocity).add(acceleration, time);
      contact.unfinished = time < timeLeft;
      contact.supported = midStep.support !== undefined;
      // The displacement is the velocity at mid-step on the path that the particle now follows. Friction holds one that has stuck.
      contact.displacement.copy(midStep.velocity);
      const onward = midStep.sticks ? carrier?.acceleration : acceleration;
      if (onward) contact.displacement.add(onward, -elapsed);
      const pressing = carrier ? path.force.distanceTo(carrier.acceleration) : path.force.length();
      reach = midStep.support ? pressing * time : 0;
      sag.set(0, 0, 0);
      if (midStep.support) sag.add(midStep.support, (-reach * time) / 2);
      cornerBounces = time === 0 ? cornerBounces + 1 : 0;
      elapsed += time;
    }

    if (contact.unfinished)
      contact.displacement.copy(velocity).add(path.acceleration, contact.supported ? 0 : -1 / 2);
    // A path that has met nothing keeps Verlet's own rounding.
    else if (!contact.normal) this.withoutContact(path.shift);
    // A collider moves on where the particle's own step has been cut short.
    overlaps ||= contact.unfinished && solids.frames.length > 0;
    ball.elapsed = 1;
    if (contact.normal || overlaps) separate(solids, ball, path.start, shift, sag);
    return contact;
  }

  /** The collider in the way of a particle of the direct solver, whose displacement has been predicted. */
  obstacleOf(particle: Particle, radius: number): Obstacle | undefined {
    if (this.solids.surfaces.length + this.solids.meshes.length === 0) return undefined;
    return obstacleOf(this.solids, this.ballOf(radius, particle.displacement.length()), particle);
  }

  /** The fraction of a straight move at which a ball first runs into a collider, or Infinity. */
  cast(start: Vec3, move: Vec3, radius: number): number {
    const ball = this.ballOf(radius, move.length());
    this.solids.measure(ball, start, 0);
    const fraction = timeToImpact(this.solids, ball, { start, velocity: move, acceleration: new Vec3() }, 1);
    return fraction < 1 ? fraction : Infinity;
  }

  /** The nearest point at which a ball is outside every collider. */
  nearestOutside(point: Vec3, radius: number): Vec3 {
    const shift = new Vec3();
    separate(this.solids, this.ballOf(radius, 0), point, shift);
    return shift.add(point);
  }

  /** Each collider's tangent plane at a point, and for a mesh those of its triangles within `reach`. They are valid until the next call. */
  tangentsAt(point: Vec3, radius: number, reach = 0): readonly Tangent[] {
    this.solids.measure(this.ballOf(radius, 0), point, reach);
    return this.solids.tangents;
  }

  /** An adaptive flight cannot reach a convex collider before its nearest tangent plane. A shell may lie in any direction. */
  stepLimit(limit: StepLimit, position: Vec3, radius: number, { velocity, acceleration }: Heading): void {
    const ball = this.ballOf(radius, 0);
    for (const surface of this.solids.surfaces) {
      const gap = surface.measure(ball, position);
      limit.jumpAcross(gap, surface.isBand ? velocity.length() : -surface.normal.dot(velocity), acceleration);
    }
    for (const mesh of this.solids.meshes)
      limit.jumpAcross(mesh.leastGap(ball, position), velocity.length(), acceleration);
  }

  distanceToSurface(position: Vec3, radius: number): number {
    const ball = { ...this.ballOf(radius, 0), rounding: 0 };
    const { surfaces, meshes } = this.solids;
    const gaps = [
      ...surfaces.map((each) => each.measure(ball, position)),
      ...meshes.map((each) => each.leastGap(ball, position)),
    ];
    return Math.min(...gaps.map(Math.abs));
  }

  /** The ball at the start of the present step, to which it also takes the colliders. */
  private ballOf(radius: number, travel: number): Ball {
    for (const frame of this.solids.frames) frame.setStep(this.now.time, this.now.dt);
    this.ball.elapsed = 0;
    this.ball.radius = radius;
    this.ball.travel = travel;
    return this.ball;
  }
}

/**
 * Whether the particle has come to this surface from outside. One that starts on it and slides along it has not. This
 * takes f32's skin on both backends, so that a start that is typed to seven digits is on the surface for both.
 */
function arrives(
  path: FreePath,
  { radius, travel, elapsed = 0 }: Ball,
  shift: Vec3,
  position: Vec3,
  normal: Vec3,
  carrier: SurfaceMotion | undefined,
): boolean {
  let approach = -shift.dot(normal);
  let lastApproach = -path.lastDisplacement.dot(normal);
  let skin = CONTACT_SKIN * travel;
  let { startVelocity } = path;
  if (carrier) {
    // The surface's velocity at a time in this step.
    const ownAt = (time: number): Vec3 =>
      new Vec3().copy(carrier.velocity).add(carrier.acceleration, time - elapsed);
    approach += elapsed * ownAt(elapsed / 2).dot(normal);
    lastApproach += ownAt(-1 / 2).dot(normal);
    skin += CONTACT_SKIN * carrier.velocity.length();
    if (startVelocity.length() > 0) startVelocity = ownAt(0).scale(-1).add(startVelocity);
  }
  return (
    approach > CONTACT_SKIN * (2 * extentAlong(normal, position) + radius + travel) ||
    lastApproach > skin ||
    Math.abs(startVelocity.dot(normal)) > GRAZING_ANGLE * startVelocity.length() + skin
  );
}
