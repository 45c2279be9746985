import { massOf, radiusOf } from '../../scene/bodies/index.ts';
import {
  collides,
  COLLISION_RULES,
  contactLimitOf,
  DRIFT_DRAW,
  leastRadiusOf,
  MAX_NEIGHBOURS,
} from '../../scene/collisions.ts';
import type { Scene } from '../../scene/schema.ts';
import { FINITE_RANGE, FLYING } from '../../simulation/fates.ts';
import { ForceSample } from '../common/force.ts';
import type { Particle } from '../common/particle.ts';
import { uniforms } from '../common/random.ts';
import { azimuthOf, Vec3 } from '../common/vector.ts';
import type { Population } from '../population.ts';
import { extendPath } from '../step/records.ts';
import type { Stepper } from '../step/stepper.ts';
import { resolvePair } from './pair.ts';
import { SphereTree } from './sphere-tree.ts';
import { Sphere } from './sphere.ts';

const { NEAR_GAP, RESTING_STEPS, MAX_SHIFT, DRIFT } = COLLISION_RULES;

function isPresent({ diverged, position }: Particle): boolean {
  return !diverged && position.length() < FINITE_RANGE;
}

/** Resolves the collisions between particles, after each step. The population must hold every particle that collides. */
export class CollisionSolver {
  private readonly spheres: Sphere[];
  private readonly tree: SphereTree;
  /** The `keyOf` of each pair that a link joins. */
  private readonly linked = new Set<number>();
  private readonly sample = new ForceSample();

  constructor(scene: Scene, { all, islands }: Population) {
    this.spheres = all
      .filter(({ bodyIndex }) => collides(scene.bodies[bodyIndex]!, scene))
      .map((particle, index) => new Sphere(particle, index));
    this.tree = new SphereTree(this.spheres.length);
    const indices = new Map(this.spheres.map(({ particle, index }) => [particle, index]));
    for (const island of islands) {
      const first = indices.get(island.particles[0]!);
      if (first === undefined) continue;
      const { ends, count } = island.graph;
      for (let link = 0; link < count; link++)
        this.linked.add(this.keyOf(first + ends[2 * link]!, first + ends[2 * link + 1]!));
    }
  }

  /** The pairs that touched in the last step. */
  get contactCount(): number {
    return this.spheres.reduce((sum, { contacts }) => sum + contacts.length, 0) / 2;
  }

  /** The stepper's forces must be at the time of the step's end. */
  resolve(stepper: Stepper): void {
    const { spheres } = this;
    const { collisions, dt } = stepper.scene;
    const leastRadius = leastRadiusOf(stepper.scene);
    for (const sphere of spheres) this.prepare(sphere, stepper, leastRadius);
    this.tree.refit();
    for (const sphere of spheres) this.findContacts(sphere, leastRadius);
    for (const a of spheres) {
      for (const index of a.contacts) {
        if (index < a.index) continue;
        const b = spheres[index]!;
        const load = resolvePair(a, b, a.particle.contactLoads?.get(index), collisions!, dt);
        for (const [{ particle }, other] of [
          [a, index],
          [b, a.index],
        ] as const)
          if (load) (particle.contactLoads ??= new Map()).set(other, load);
          else particle.contactLoads?.delete(other);
      }
    }
    for (const sphere of spheres) this.apply(sphere, stepper);
  }

  private keyOf(one: number, other: number): number {
    return Math.min(one, other) * this.spheres.length + Math.max(one, other);
  }

  private prepare(sphere: Sphere, { scene, forces }: Stepper, leastRadius: number): void {
    const { particle, index } = sphere;
    const body = scene.bodies[particle.bodyIndex]!;
    sphere.radius = radiusOf(body);
    sphere.inverseMass = 1 / massOf(body, particle.index);
    sphere.immovable = particle.held || particle.stop !== undefined || body.holdBack === 1;
    for (const sum of [sphere.kick, sphere.shift, sphere.acceleration]) sum.set(0, 0, 0);
    if (!isPresent(particle)) return this.tree.remove(index);
    this.tree.place(index, particle.position, sphere.radius);

    const { acceleration, surface } = forces.sample(particle.position, this.sample);
    const load = Math.hypot(...particle.accumulated!.contactAcceleration);
    sphere.supported =
      sphere.immovable ||
      particle.inContact ||
      particle.linked ||
      load > 0 ||
      surface?.contactNormal() !== undefined;
    // The GPU has five bits for it, so it is rounded up to a power of two of the least radius.
    const exponent =
      Math.floor(Math.log2((RESTING_STEPS * (acceleration.length() + load) * scene.dt ** 2) / leastRadius)) +
      1;
    sphere.restingApproach = leastRadius * 2 ** Math.min(Math.max(exponent, -31), 0);
  }

  private findContacts(sphere: Sphere, leastRadius: number): void {
    const { particle, index } = sphere;
    const { contactLoads, position, displacement } = particle;
    const contacts = [...(contactLoads?.keys() ?? [])];
    const limit = contactLimitOf(sphere.radius, leastRadius);
    let [near, fastest] = [contacts.length, 0];
    sphere.nominee = -1;
    this.tree.search(index, NEAR_GAP * leastRadius, (other, gap) => {
      if (contactLoads?.has(other) || this.linked.has(this.keyOf(index, other))) return true;
      near++;
      if (gap >= 0) return true;
      const neighbour = this.spheres[other]!.particle;
      const toward = new Vec3().copy(neighbour.position).add(position, -1);
      const approach = (displacement.dot(toward) - neighbour.displacement.dot(toward)) / toward.length();
      if (approach > fastest || (approach === fastest && other < sphere.nominee))
        [fastest, sphere.nominee] = [approach, other];
      return contacts.push(other) <= limit;
    });
    sphere.unlisted = near > MAX_NEIGHBOURS;
    sphere.crowded = contacts.length > limit;
    // A crowded particle needs only its loaded contacts, to drop them.
    if (sphere.crowded) contacts.length = contactLoads?.size ?? 0;
    sphere.contacts = contacts.toSorted((a, b) => a - b);
  }

  private apply(
    { particle, radius, immovable, crowded, kick, shift, acceleration }: Sphere,
    { scene, forces, colliders }: Stepper,
  ): void {
    const { position } = particle;
    particle.stepTooLong ||= crowded;
    (immovable ? new Vec3() : acceleration).store(particle.accumulated!.contactAcceleration, 0);
    if (crowded) {
      const { seed, bodyIndex, index } = particle;
      const [x, y, z] = uniforms({ seed, bodyIndex, index, life: 0 }, DRIFT_DRAW);
      shift.set(x - 0.5, y - 0.5, z - 0.5).scale(DRIFT * radius);
    }
    if (immovable) return;
    particle.displacement.add(kick);
    if (shift.length() === 0) return;
    shift.scale(Math.min(1, (MAX_SHIFT * radius) / shift.length()));
    // The shift must add nothing to an overlap with a collider.
    const wanted = new Vec3().copy(shift);
    for (const { normal, gap } of colliders.tangentsAt(new Vec3().copy(position).add(wanted), radius)) {
      const along = shift.dot(normal);
      if (gap <= 0) shift.add(normal, -Math.min(Math.max(gap + along - wanted.dot(normal), along), 0));
    }
    // Only a step finds a landing, so it is left to a step to cross into the ground.
    const isOnGround = (point: Vec3): boolean =>
      forces.sample(point, this.sample).surface?.contactNormal() !== undefined;
    if (scene.fates && isOnGround(new Vec3().copy(position).add(shift)) && !isOnGround(position)) return;
    const azimuth = azimuthOf(position);
    position.add(shift);
    if (particle.fate === FLYING) extendPath(particle, azimuth, position);
  }
}
