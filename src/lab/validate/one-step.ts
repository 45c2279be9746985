import type { Contact } from '../../cpu/contact.ts';
import type { Matter } from '../../cpu/matter.ts';
import { CpuSimulation } from '../../cpu/simulation.ts';
import type { Stepper } from '../../cpu/step.ts';
import { Vec3 } from '../../cpu/vector.ts';
import type { Scene } from '../../scene/schema.ts';
import { runSteps } from '../../simulation/run.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import { judge, lengthScale, ULP, worstOf, type Check, type Miss } from './check.ts';
import { idsOf, readRows, sampleOf, separation, thinned, withSimulation, type Row } from './sample.ts';

const PARTICLES = 4096;
/** Later moments find particles in the torus, on the ground and far out. */
const STEPS_BEFORE = [0, 300, 2000];
const SHARE_APART = 0.001;

/** docs/validation.md derives these from WGSL's accuracy rules. */
const PLACEMENT_ULPS = 32;
const FORCE_ULPS = 32;
const DISPLACEMENT_ULPS = 2;
const ULPS_PER_FRACTION = 2;
const CONTACT_ULPS = 32;

const AXES = [new Vec3(1, 0, 0), new Vec3(0, 1, 0), new Vec3(0, 0, 1)];

interface Expectation {
  end: Vec3;
  /** The tolerances. */
  displacement: number;
  position: number;
}

/** How far from the true point the GPU may in effect evaluate the field, in m. */
function placementError(scene: Scene, position: Vec3): number {
  return PLACEMENT_ULPS * ULP * lengthScale(scene, position.length());
}

/** The reference's step from any state, and how far an f32 program may be from it, in m. */
function expectedStep(
  scene: Scene,
  stepper: Stepper,
  matter: Matter,
  { position, displacement }: Row,
): Expectation {
  const { dt } = scene;
  const reach = placementError(scene, position) + (matter.anchor ? placementError(scene, matter.anchor) : 0);
  const stepFrom = (point: Vec3): Contact =>
    stepper.stepFrom(matter, matter.fieldAfterStep(point, displacement), displacement);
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
  const { push, dragRate } = matter.fieldAfterStep(position, displacement);
  const byPlace = stepper.forces.sample(position).push;
  const kick =
    (byPlace.length() + separation(push, byPlace)) * dt * dt + dragRate * dt * displacement.length();
  const { stepDamping, holdBack } = matter.restraints;
  const roundings =
    DISPLACEMENT_ULPS +
    ULPS_PER_FRACTION * [stepDamping, holdBack].filter(Boolean).length +
    (touched ? CONTACT_ULPS : 0);
  const tolerance = bySlope + ULP * (FORCE_ULPS * kick + roundings * displacement.length());
  return { end, displacement: tolerance, position: tolerance + ULP * end.length() + (touched ? reach : 0) };
}

/** Gives the reference the GPU's state, and takes one step on both. */
async function compareStep(simulation: Simulation, nearJump: Set<Miss>): Promise<Miss[]> {
  const { scene } = simulation;
  const sample = sampleOf(simulation, PARTICLES);
  const starts = await readRows(simulation, sample);
  const reference = new CpuSimulation(scene, idsOf(starts));
  for (const [slot, { position, displacement, life, fate }] of starts.entries()) {
    const particle = Object.assign(reference.particles[slot]!, { life, fate });
    particle.position.copy(position);
    particle.displacement.copy(displacement);
  }
  const matters = reference.particles.map((particle) => reference.stepper.matterOf(particle));
  await Promise.all([simulation.step(1), reference.step(1)]);
  const [ends, expectedEnds] = await Promise.all([readRows(simulation, sample), readRows(reference)]);

  return starts.flatMap((start, slot) => {
    const [end, expected] = [ends[slot]!, expectedEnds[slot]!];
    const [ended, shouldEnd] = [end, expected].map(({ stopped, life }) => stopped || life !== start.life);
    // The flights check what happens at a fate.
    if (start.stopped || (ended && shouldEnd)) return [];

    const matter = matters[slot]!;
    const allowed = expectedStep(scene, reference.stepper, matter, start);
    const miss = (quantity: 'displacement' | 'position'): Miss => ({
      id: start.id,
      quantity,
      error: separation(end[quantity], expected[quantity]),
      tolerance: allowed[quantity],
      unit: 'm',
    });
    const worst = worstOf([miss('displacement'), miss('position')])!;
    const isNear = (point: Vec3): boolean =>
      reference.stepper.distanceToJump(point, matter.radius) < placementError(scene, point);
    if (isNear(start.position) || isNear(allowed.end)) nearJump.add(worst);
    return [worst];
  });
}

export const oneStep: Check = {
  name: 'one step',
  run: (backend, scene) =>
    withSimulation(backend, thinned(scene, PARTICLES), async (simulation) => {
      const misses: Miss[] = [];
      const nearJump = new Set<Miss>();
      for (const steps of STEPS_BEFORE) {
        await runSteps(simulation, steps - simulation.steps);
        misses.push(...(await compareStep(simulation, nearJump)));
      }
      return judge(misses, (miss) => nearJump.has(miss), SHARE_APART, 'steps from identical state');
    }),
};
