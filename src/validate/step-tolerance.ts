import type { Contact } from '../cpu/contact/colliders.ts';
import type { Particle } from '../cpu/common/particle.ts';
import { CpuSimulation } from '../cpu/simulation.ts';
import type { Stepper } from '../cpu/step/stepper.ts';
import { Vec3 } from '../cpu/common/vector.ts';
import type { Scene } from '../scene/schema.ts';
import type { Simulation } from '../simulation/simulation.ts';
import { lengthScale, ULP } from './check.ts';
import { linkRounding } from './link-tolerance.ts';
import { idsOf, separation, type ParticleRow } from './sample.ts';

/** docs/validation.md derives these from WGSL's accuracy rules. */
const PLACEMENT_ULPS = 32;
const FORCE_ULPS = 32;
const DISPLACEMENT_ULPS = 2;
const ULPS_PER_FRACTION = 2;
const CONTACT_ULPS = 32;

const AXES = [new Vec3(1, 0, 0), new Vec3(0, 1, 0), new Vec3(0, 0, 1)];

interface Expectation {
  /** The tolerances, in m. */
  displacement: number;
  position: number;
  nearJump: boolean;
}

/** How far from the true point the GPU may in effect evaluate the field, in m. */
function placementError(scene: Scene, position: Vec3): number {
  return PLACEMENT_ULPS * ULP * lengthScale(scene, position.length());
}

/** How far an f32 program may be from the reference's next step, leaving links aside. */
function expectedStep(stepper: Stepper, particle: Particle): Expectation {
  const { scene } = stepper;
  const { dt } = scene;
  const { position, displacement } = particle;
  const matter = stepper.propertiesOf(particle);
  const reach = placementError(scene, position) + (matter.anchor ? placementError(scene, matter.anchor) : 0);
  const stepFrom = (point: Vec3): Contact => {
    const start = matter.forcesInFlight(point, displacement);
    return stepper.collideFree(start, matter.predict(new Vec3().copy(displacement), start), matter.radius);
  };
  const { shift, displacement: next, touched } = stepFrom(position);
  const [end, exact] = [new Vec3().copy(position).add(shift), new Vec3().copy(next)];
  const changeAt = (axis: Vec3, by: number): number =>
    separation(stepFrom(new Vec3().copy(position).add(axis, by)).displacement, exact);
  // The smaller side is the slope, even where the other lies across a jump.
  const bySlope = AXES.reduce(
    (sum, axis) => sum + Math.min(changeAt(axis, reach), changeAt(axis, -reach)),
    0,
  );

  // Wind or a tether may cancel the field, but not its rounding.
  const { acceleration: push, dragRate } = matter.forcesInFlight(position, displacement);
  const byPlace = stepper.forces.sample(position).acceleration;
  const kick =
    (byPlace.length() + separation(push, byPlace)) * dt * dt + dragRate * dt * displacement.length();
  const { stepDamping, holdBack } = matter.restraints;
  const roundings =
    DISPLACEMENT_ULPS +
    ULPS_PER_FRACTION * [stepDamping, holdBack].filter(Boolean).length +
    (touched ? CONTACT_ULPS : 0);
  const tolerance = bySlope + ULP * (FORCE_ULPS * kick + roundings * displacement.length());
  return {
    displacement: tolerance,
    position: tolerance + ULP * end.length() + (touched ? reach : 0),
    nearJump: [position, end].some(
      (point) => stepper.distanceToDiscontinuity(point, matter.radius) < placementError(scene, point),
    ),
  };
}

/** The reference in the GPU's state, with everything moved by `offset`. */
export function referenceAt(
  { scene, steps }: Simulation,
  starts: readonly ParticleRow[],
  offset = new Vec3(),
): CpuSimulation {
  const reference = new CpuSimulation(scene, idsOf(starts));
  for (const [slot, { position, displacement, life, fate, stopped }] of starts.entries()) {
    const particle = Object.assign(reference.particles[slot]!, { life, fate });
    reference.stepper.spawn(particle);
    particle.position.copy(position).add(offset);
    particle.displacement.copy(displacement);
    if (stopped && particle.linked) particle.park(0);
  }
  reference.skipTo(steps);
  return reference;
}

/** Adds what links bring: their own rounding, that of the rest of the piece, and another way into the colliders. */
async function allowForLinks(
  reference: CpuSimulation,
  starts: readonly ParticleRow[],
  expectations: Map<Particle, Expectation>,
): Promise<void> {
  const { scene, population, particles } = reference;
  if (population.islands.length === 0) return;
  for (const piece of population.islands) {
    const linked = piece.particles.flatMap(
      (particle) => (particle.linked && expectations.get(particle)) || [],
    );
    const worst = linked.reduce((most, { displacement }) => Math.max(most, displacement), 0);
    const shared = {
      displacement: worst + linkRounding(scene, piece),
      nearJump: linked.some((each) => each.nearJump),
    };
    for (const expectation of linked) Object.assign(expectation, shared);
  }

  // Moving a whole piece leaves its links as they are, and shows what its place among the colliders does.
  const farthest = starts.reduce(
    (most, { position }) => Math.max(most, placementError(scene, position) || 0),
    0,
  );
  const offsets =
    scene.colliders.length > 0
      ? AXES.flatMap((axis) => [1, -1].map((way) => new Vec3().add(axis, way * farthest)))
      : [];
  const moved = offsets.map((offset) => referenceAt(reference, starts, offset));
  const exact = referenceAt(reference, starts);
  await Promise.all([exact, ...moved].map((simulation) => simulation.step(1)));
  for (const [slot, particle] of particles.entries()) {
    const expectation = expectations.get(particle);
    if (!particle.linked || !expectation) continue;
    const { displacement, position, inContact } = exact.particles[slot]!;
    if (inContact) {
      const changes = moved.map((other) => separation(other.particles[slot]!.displacement, displacement));
      const bySlope = AXES.reduce(
        (sum, _, axis) => sum + Math.min(changes[2 * axis]!, changes[2 * axis + 1]!),
        0,
      );
      expectation.displacement += bySlope + CONTACT_ULPS * ULP * separation(position, particle.position);
    }
    expectation.position =
      expectation.displacement + ULP * position.length() + (inContact ? placementError(scene, position) : 0);
  }
}

/** For each particle of a reference from `referenceAt` that still moves. */
export async function stepTolerances(
  reference: CpuSimulation,
  starts: readonly ParticleRow[],
): Promise<Map<Particle, Expectation>> {
  const moving = reference.particles.filter((_, slot) => !starts[slot]!.stopped);
  const expectations = new Map(
    moving.map((particle) => [particle, expectedStep(reference.stepper, particle)]),
  );
  await allowForLinks(reference, starts, expectations);
  return expectations;
}
