// Follows one step's path among the colliders, from impact to impact. Times are in steps, so a velocity is in m per step
// and an acceleration in m per step². Between impacts the path is a parabola.
import { CONTACT_LIMITS, CONTACT_SKIN, GRAZING_ANGLE, type Collider } from '../../scene/colliders/index.ts';
import type { Obstacle, Particle } from '../common/particle.ts';
import type { Heading, StepLimit } from '../common/step-limit.ts';
import { Vec3 } from '../common/vector.ts';
import { respond } from './impulse.ts';
import { obstacleOf } from './obstacle.ts';
import { separate } from './separation.ts';
import { extentAlong, measureAll, Surface, type Ball } from './surfaces.ts';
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
  /** The step held more than MAX_IMPACTS, and its remainder was dropped. */
  unfinished = false;
  impact: Impact | undefined;
}

export class ColliderSet {
  private readonly surfaces: Surface[];
  private readonly contact = new Contact();
  private readonly ball: Ball = { radius: 0, travel: 0, rounding: F64_SKIN };

  constructor(colliders: readonly Collider[]) {
    this.surfaces = colliders.map((collider) => new Surface(collider));
  }

  /** Takes the gaps that f32 cannot resolve as contact, for a comparison with the GPU. */
  useF32Skin(): void {
    this.ball.rounding = CONTACT_SKIN;
  }

  /** Takes out of a shift whatever it would add to an overlap with a collider. */
  keepOut(position: Vec3, shift: Vec3, radius: number): void {
    const ball = { ...this.ball, radius, travel: 0 };
    for (const surface of this.surfaces) {
      const gap = surface.measure(ball, new Vec3().copy(position).add(shift));
      shift.add(surface.normal, -Math.min(Math.max(gap, shift.dot(surface.normal)), 0));
    }
  }

  /** A step that ignores the colliders. The results of this and of `resolve` are valid until the next call of either. */
  withoutContact(shift: Vec3): Contact {
    const { contact } = this;
    contact.shift.copy(shift);
    contact.displacement.copy(shift);
    contact.normal = contact.impact = undefined;
    contact.supported = contact.unfinished = false;
    return contact;
  }

  resolve(path: FreePath, radius: number): Contact {
    const { surfaces } = this;
    const ball = this.ballOf(radius, path.shift.length() + path.acceleration.length());
    const contact = this.withoutContact(path.shift);
    if (!(measureAll(surfaces, ball, path.start) <= ball.travel)) return contact;

    // Verlet's displacement is the velocity at mid-step.
    const velocity = new Vec3().copy(path.shift).add(path.acceleration, -1 / 2);
    const position = new Vec3().copy(path.start);
    const shift = contact.shift.set(0, 0, 0);
    const sag = new Vec3();
    // A slide runs along a tangent, and still touches a curved surface that is within this gap, in m.
    let reach = 0;
    let [elapsed, cornerBounces, overlaps] = [0, 0, false];
    contact.unfinished = true;

    for (let impacts = 0; contact.unfinished && impacts < CONTACT_LIMITS.MAX_IMPACTS; impacts++) {
      if (impacts > 0) measureAll(surfaces, ball, position.copy(path.start).add(shift));
      const touched = surfaces.filter(({ gap }) => gap <= reach);
      overlaps ||= touched.some(({ gap }) => gap < 0);
      const mayBounce = cornerBounces < CONTACT_LIMITS.MAX_CORNER_BOUNCES;
      const after = respond(touched, ball.rounding, velocity, mayBounce ? path.force : undefined);
      // Half a step of the forces, less what the surfaces take of it, gives the acceleration until the next impact.
      const midStep = respond(
        touched,
        ball.rounding,
        new Vec3().copy(after.velocity).add(path.acceleration, 1 / 2),
      );
      const acceleration = midStep.support
        ? new Vec3().copy(midStep.velocity).add(after.velocity, -1).scale(2)
        : path.acceleration;

      const support = midStep.support ?? after.support;
      if (support) {
        contact.normal = support.scale(1 / support.length());
        if (!contact.impact && arrives(path, ball, shift, position, contact.normal)) {
          // A hop that is shorter than a step is not followed, but it lands when its parabola would.
          const flight = (-2 * velocity.dot(contact.normal)) / path.acceleration.dot(contact.normal);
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
        surfaces,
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
      if (!contact.supported || midStep.velocity.length() > 0)
        contact.displacement.add(acceleration, -elapsed);
      reach = midStep.support ? path.force.length() * time : 0;
      sag.set(0, 0, 0);
      if (midStep.support) sag.add(midStep.support, (-reach * time) / 2);
      cornerBounces = time === 0 ? cornerBounces + 1 : 0;
      elapsed += time;
    }

    if (contact.unfinished)
      contact.displacement.copy(velocity).add(path.acceleration, contact.supported ? 0 : -1 / 2);
    // A path that has met nothing keeps Verlet's own rounding.
    else if (!contact.normal) this.withoutContact(path.shift);
    if (contact.normal || overlaps) separate(surfaces, ball, path.start, shift, sag);
    return contact;
  }

  /** The collider in the way of a particle of the direct solver, whose displacement has been predicted. */
  obstacleOf(particle: Particle, radius: number): Obstacle | undefined {
    if (this.surfaces.length === 0) return undefined;
    return obstacleOf(this.surfaces, this.ballOf(radius, particle.displacement.length()), particle);
  }

  /** The fraction of a straight move at which a ball first runs into a collider, or Infinity. */
  cast(start: Vec3, move: Vec3, radius: number): number {
    const ball = this.ballOf(radius, move.length());
    measureAll(this.surfaces, ball, start);
    const fraction = timeToImpact(
      this.surfaces,
      ball,
      { start, velocity: move, acceleration: new Vec3() },
      1,
    );
    return fraction < 1 ? fraction : Infinity;
  }

  /** The nearest point at which a ball is outside every collider. */
  nearestOutside(point: Vec3, radius: number): Vec3 {
    const shift = new Vec3();
    separate(this.surfaces, this.ballOf(radius, 0), point, shift);
    return shift.add(point);
  }

  /** A collider is convex, so an adaptive flight cannot reach it before its nearest tangent plane. */
  stepLimit(limit: StepLimit, position: Vec3, radius: number, { velocity, acceleration }: Heading): void {
    const ball = this.ballOf(radius, 0);
    for (const surface of this.surfaces)
      limit.jumpAcross(surface.measure(ball, position), -surface.normal.dot(velocity), acceleration);
  }

  distanceToSurface(position: Vec3, radius: number): number {
    const ball = { radius, travel: 0, rounding: 0 };
    return Math.min(...this.surfaces.map((surface) => Math.abs(surface.measure(ball, position))));
  }

  private ballOf(radius: number, travel: number): Ball {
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
  { radius, travel }: Ball,
  shift: Vec3,
  position: Vec3,
  normal: Vec3,
): boolean {
  return (
    -shift.dot(normal) > CONTACT_SKIN * (2 * extentAlong(normal, position) + radius + travel) ||
    -path.lastDisplacement.dot(normal) > CONTACT_SKIN * travel ||
    Math.abs(path.startVelocity.dot(normal)) >
      GRAZING_ANGLE * path.startVelocity.length() + CONTACT_SKIN * travel
  );
}
