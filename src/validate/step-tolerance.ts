import type { Contact } from '../cpu/contact/colliders.ts';
import type { Particle } from '../cpu/common/particle.ts';
import { CpuSimulation } from '../cpu/simulation.ts';
import type { Stepper } from '../cpu/step/stepper.ts';
import { Vec3 } from '../cpu/common/vector.ts';
import { definitionOf } from '../scene/bodies/index.ts';
import { pinMotionOf } from '../scene/motion/pins.ts';
import type { Scene } from '../scene/schema.ts';
import type { Simulation } from '../simulation/simulation.ts';
import { lengthScale, ULP } from './check.ts';
import { amplifiedRounding, linkRounding } from './link-tolerance.ts';
import { idsOf, separation, type StepStart } from './sample.ts';

/** docs/validation.md derives these from WGSL's accuracy rules. */
const POSITION_ULPS = 32;
const FORCE_ULPS = 32;
const DISPLACEMENT_ULPS = 2;
const ULPS_PER_FRACTION = 2;
const CONTACT_ULPS = 32;
const PATH_ULPS = 4;

const AXES = [new Vec3(1, 0, 0), new Vec3(0, 1, 0), new Vec3(0, 0, 1)];

/** The errors allowed in one particle's step, in m. */
interface StepTolerance {
  displacement: number;
  position: number;
  /** Set if the step starts or ends within rounding error of a discontinuity. */
  nearDiscontinuity: boolean;
}

/** The backward error in position: how far from the true point the GPU may in effect evaluate the forces, in m. */
function backwardError(scene: Scene, position: Vec3): number {
  return POSITION_ULPS * ULP * lengthScale(scene, position.length());
}

/** How far an f32 program may be from the reference's next step, ignoring links. */
function freeStepTolerance(stepper: Stepper, particle: Particle): StepTolerance {
  const { scene } = stepper;
  const { dt } = scene;
  const { position, displacement } = particle;
  const properties = stepper.propertiesOf(particle);
  const positionError =
    backwardError(scene, position) + (properties.anchor ? backwardError(scene, properties.anchor) : 0);
  const stepFrom = (point: Vec3): Contact =>
    stepper.stepFree(
      properties,
      properties.forcesFromDisplacement(point, displacement),
      displacement,
      particle.inContact,
    );
  const { shift, displacement: next, normal } = stepFrom(position);
  // A particle that starts in a solid is moved out, even if no surface has to push it.
  const touched = normal !== undefined || shift.distanceTo(stepper.shift) > 0;
  const [end, exact] = [new Vec3().copy(position).add(shift), new Vec3().copy(next)];
  const changeAt = (axis: Vec3, by: number): number =>
    separation(stepFrom(new Vec3().copy(position).add(axis, by)).displacement, exact);
  // Of the two one-sided differences, the smaller gives the slope even if the other crosses a discontinuity.
  const sensitivity = AXES.reduce(
    (sum, axis) => sum + Math.min(changeAt(axis, positionError), changeAt(axis, -positionError)),
    0,
  );

  // Wind or a tether may cancel the field's acceleration but not its rounding error, so their magnitudes are added.
  const { acceleration, dragRate } = properties.forcesFromDisplacement(position, displacement);
  const fieldAcceleration = stepper.forces.sample(position).acceleration;
  const forceStep =
    (fieldAcceleration.length() + separation(acceleration, fieldAcceleration)) * dt * dt +
    dragRate * dt * displacement.length();
  const { stepDamping, holdBack } = properties.restraints;
  const roundings =
    DISPLACEMENT_ULPS +
    ULPS_PER_FRACTION * [stepDamping, holdBack].filter(Boolean).length +
    (touched ? CONTACT_ULPS : 0);
  const tolerance = sensitivity + ULP * (FORCE_ULPS * forceStep + roundings * displacement.length());
  return {
    displacement: tolerance,
    position: tolerance + ULP * end.length() + (touched ? positionError : 0),
    nearDiscontinuity: [position, end].some(
      (point) => stepper.distanceToDiscontinuity(point, properties.radius) < backwardError(scene, point),
    ),
  };
}

/** The error of a moving pin's displacement, in m. It is the difference of two places, so their size sets its rounding. */
function pathRounding({ bodies }: Scene, island: readonly Particle[]): number {
  const body = bodies[island[0]!.bodyIndex]!;
  const pivot = pinMotionOf(body)?.pivot;
  if (!pivot) return 0;
  const sizeOf = ({ index, position }: Particle): number =>
    Math.hypot(...definitionOf(body).startOf!(body, index)) + Math.hypot(...pivot) + position.length();
  return PATH_ULPS * ULP * island.reduce((most, each) => Math.max(most, each.held ? sizeOf(each) : 0), 0);
}

/** A CPU simulation in the GPU's state, with every position moved by `offset`. */
export function referenceAt(
  { scene, steps }: Simulation,
  starts: readonly StepStart[],
  offset = new Vec3(),
): CpuSimulation {
  const reference = new CpuSimulation(scene, idsOf(starts));
  for (const [slot, { position, displacement, life, fate, stopped, inContact }] of starts.entries()) {
    const particle = Object.assign(reference.particles[slot]!, { life, fate });
    if (particle.emitted && !stopped) Object.assign(particle, { absent: false, stop: undefined });
    reference.stepper.spawn(particle);
    particle.position.copy(position).add(offset);
    particle.displacement.copy(displacement);
    particle.inContact = inContact;
    particle.brokenLinks = starts[slot]!.brokenLinks || 0;
    if (stopped && particle.linked) particle.park(0);
  }
  reference.stepper.colliders.useF32Skin();
  reference.skipTo(steps);
  return reference;
}

/**
 * Widens the tolerances of linked particles by the links' rounding, the errors of the rest of the island, and the
 * sensitivity of contact, which acts after the links have corrected the step.
 */
async function allowForLinks(
  reference: CpuSimulation,
  starts: readonly StepStart[],
  tolerances: Map<Particle, StepTolerance>,
): Promise<void> {
  const { scene, population, particles } = reference;
  if (population.islands.length === 0) return;
  const amplified =
    scene.linkSolver === 'direct' ? await amplifiedRounding(() => referenceAt(reference, starts)) : [];
  for (const [index, island] of population.islands.entries()) {
    const linked = island.particles.flatMap(
      (particle) => (particle.linked && tolerances.get(particle)) || [],
    );
    const worst = linked.reduce((max, { displacement }) => Math.max(max, displacement), 0);
    const shared = {
      displacement:
        worst + pathRounding(scene, island.particles) + linkRounding(scene, island) + (amplified[index] ?? 0),
      nearDiscontinuity: linked.some((each) => each.nearDiscontinuity),
    };
    for (const allowed of linked) Object.assign(allowed, shared);
  }

  // Translating a whole island leaves its links unchanged, and so measures only the sensitivity of contact to position.
  const maxPositionError = starts.reduce(
    (max, { position }) => Math.max(max, backwardError(scene, position) || 0),
    0,
  );
  const offsets =
    scene.colliders.length > 0
      ? AXES.flatMap((axis) => [1, -1].map((sign) => new Vec3().add(axis, sign * maxPositionError)))
      : [];
  const moved = offsets.map((offset) => referenceAt(reference, starts, offset));
  const exact = referenceAt(reference, starts);
  await Promise.all([exact, ...moved].map((simulation) => simulation.step(1)));
  for (const [slot, particle] of particles.entries()) {
    const allowed = tolerances.get(particle);
    if (!particle.linked || !allowed) continue;
    const { displacement, position, inContact: isCarried } = exact.particles[slot]!;
    // After a bounce, the move differs from the displacement that the particle goes on with.
    const unbounced = new Vec3().copy(particle.position).add(displacement);
    const inContact = isCarried || unbounced.distanceTo(position) > 0;
    if (inContact) {
      const changes = moved.map((other) => separation(other.particles[slot]!.displacement, displacement));
      const sensitivity = AXES.reduce(
        (sum, _, axis) => sum + Math.min(changes[2 * axis]!, changes[2 * axis + 1]!),
        0,
      );
      allowed.displacement += sensitivity + CONTACT_ULPS * ULP * separation(position, particle.position);
    }
    allowed.position =
      allowed.displacement + ULP * position.length() + (inContact ? backwardError(scene, position) : 0);
  }
}

/** The tolerances of each moving particle of a simulation from `referenceAt`. */
export async function stepTolerances(
  reference: CpuSimulation,
  starts: readonly StepStart[],
): Promise<Map<Particle, StepTolerance>> {
  const moving = reference.particles.filter((_, slot) => !starts[slot]!.stopped);
  const tolerances = new Map(
    moving.map((particle) => [particle, freeStepTolerance(reference.stepper, particle)]),
  );
  await allowForLinks(reference, starts, tolerances);
  return tolerances;
}
