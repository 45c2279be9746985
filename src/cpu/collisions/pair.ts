// One contact between two particles. Times are in steps, so an impulse is in kg m, and is the one on the first particle.
import { COLLISION_RULES, type Collisions } from '../../scene/collisions.ts';
import { Vec3 } from '../common/vector.ts';
import type { Sphere } from './sphere.ts';

const {
  SLOP,
  HELD_GAP,
  LOST_GAP,
  RELAXATION,
  SEPARATION_RELAXATION,
  LOADED_SLOP,
  MAX_REWIND,
  MAX_WAITING_CONTACTS,
  MAX_APPROACH,
  MAX_YIELD,
} = COLLISION_RULES;

const [offset, move, normal, slip, impulse, applied] = Array.from({ length: 6 }, () => new Vec3()) as [
  Vec3,
  Vec3,
  Vec3,
  Vec3,
  Vec3,
  Vec3,
];

/** Particles at one point part along a direction that depends on their indices alone. */
function partingDirection(a: Sphere, b: Sphere): Vec3 {
  const mixed = Math.imul(a.index, 0x9e3779b1) ^ Math.imul(b.index, 0x85ebca6b);
  const along = (factor: number): number => (Math.imul(Math.imul(mixed, mixed | 1), factor) + 2 ** 30) | 0;
  return new Vec3(along(0x2c1b3c6d), along(0x297a2d39), along(0xc2b2ae35));
}

/** Turns the tangential impulse that would stop a slip into the one that Coulomb's law allows. */
function limitByFriction(
  wanted: Vec3,
  pressure: number,
  { staticFriction, kineticFriction }: Collisions,
): Vec3 {
  const size = wanted.length();
  return size <= Math.max(staticFriction, kineticFriction) * pressure
    ? wanted
    : wanted.scale((kineticFriction * pressure) / size);
}

function give(
  sum: 'kick' | 'shift' | 'acceleration',
  a: Sphere,
  b: Sphere,
  vector: Vec3,
  factor: number,
): void {
  a[sum].add(vector, factor * a.inverseMass);
  b[sum].add(vector, -factor * b.inverseMass);
}

function mobilityOf({ immovable, inverseMass }: Sphere): number {
  return immovable ? 0 : inverseMass;
}

/** Mass splitting: a particle meets each of its contacts with a part of its mass, so that they can be solved at once. */
function splitMass(a: Sphere, b: Sphere, relaxation: number): number {
  const [partsOfA, partsOfB] = [
    Math.max(a.contacts.length / relaxation, 1),
    Math.max(b.contacts.length / relaxation, 1),
  ];
  return 1 / (mobilityOf(a) * partsOfA + mobilityOf(b) * partsOfB);
}

/** The exact impact of two bodies, at the instant when they touched. It returns the overlap that this has undone. */
function resolveImpact(a: Sphere, b: Sphere, material: Collisions): number {
  const mass = 1 / (mobilityOf(a) + mobilityOf(b));
  const [along, square] = [offset.dot(move), move.dot(move)];
  const depth = Math.max((a.radius + b.radius) ** 2 - offset.dot(offset), 0);
  const stepsAgo = Math.min(depth / (Math.sqrt(along ** 2 + square * depth) + Math.abs(along)), MAX_REWIND);
  const normalThen = new Vec3().copy(offset).add(move, -stepsAgo);
  normalThen.scale(1 / normalThen.length());
  const speed = -move.dot(normalThen);
  const pressure = (1 + material.restitution) * mass * speed;
  limitByFriction(impulse.copy(move).add(normalThen, speed).scale(-mass), pressure, material).add(
    normalThen,
    pressure,
  );
  give('kick', a, b, impulse, 1);
  give('shift', a, b, impulse, stepsAgo);
  return Math.max((stepsAgo * impulse.dot(normal)) / mass, 0);
}

/**
 * Adds a contact to its particles' sums. `load` is as in the column `contactLoads`, and so is the result, which is
 * undefined for a contact that keeps none.
 */
export function resolvePair(
  a: Sphere,
  b: Sphere,
  load: Vec3 | undefined,
  material: Collisions,
  dt: number,
): Vec3 | undefined {
  const reach = a.radius + b.radius;
  const distance = offset.copy(a.particle.position).add(b.particle.position, -1).length();
  const overlap = reach - distance;
  if (a.crowded || b.crowded || (a.immovable && b.immovable) || !(overlap > -LOST_GAP * reach))
    return undefined;
  normal.copy(distance < 1e-6 * reach ? partingDirection(a, b) : offset);
  normal.scale(1 / normal.length());
  const approach = -move.copy(a.particle.displacement).add(b.particle.displacement, -1).dot(normal);

  const mass = splitMass(a, b, RELAXATION);
  const impulsePerLoad = (reach * dt * dt) / (a.inverseMass + b.inverseMass);
  const pressed = load ? applied.copy(load).scale(impulsePerLoad).dot(normal) : applied.set(0, 0, 0).x;
  const smaller = Math.min(a.radius, b.radius);
  if (approach > MAX_APPROACH * smaller || Math.min(pressed / mass, overlap) > MAX_YIELD * smaller)
    a.particle.stepTooLong = b.particle.stepTooLong = true;

  const resting = a.supported || b.supported ? Math.max(a.restingApproach, b.restingApproach) : 0;
  const isFast = !load && approach > resting;
  const canWait =
    material.restitution > 0 &&
    Math.max(a.contacts.length, b.contacts.length) <= MAX_WAITING_CONTACTS &&
    overlap < smaller;
  let closed = 0;
  let kept: Vec3 | undefined;
  if (isFast && a.nominee === b.index && b.nominee === a.index) closed = resolveImpact(a, b, material);
  else if (!(isFast && canWait)) {
    // The step has applied the last load already, and one Jacobi iteration corrects it.
    const pressure = Math.max(
      pressed + mass * Math.min(approach, overlap + (load ? HELD_GAP * reach : 0)),
      0,
    );
    slip.copy(move).add(normal, approach);
    limitByFriction(impulse.copy(applied).add(normal, -pressed).add(slip, -mass), pressure, material);
    impulse.add(normal, pressure).add(applied, -1);
    give('kick', a, b, impulse, 1);
    give('shift', a, b, impulse, 1);
    closed = Math.max(pressure - pressed, 0) / mass;
    if (pressure > 0 && !a.unlisted && !b.unlisted) {
      kept = new Vec3().copy(applied).add(impulse);
      give('acceleration', a, b, kept, 1 / (dt * dt));
      kept.scale(1 / impulsePerLoad);
    }
  }
  // What is left of an overlap is removed from the positions alone, so that it gives no speed.
  const excess = Math.max(overlap - (load ? LOADED_SLOP : SLOP) * reach - closed, 0);
  give(
    'shift',
    a,
    b,
    normal,
    splitMass(a, b, SEPARATION_RELAXATION) * (load && kept && overlap < 0 ? overlap : excess),
  );
  return kept;
}
