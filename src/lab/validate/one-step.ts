import type { ForceSum } from '../../cpu/field.ts';
import type { Matter } from '../../cpu/matter.ts';
import { CpuSimulation } from '../../cpu/simulation.ts';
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

const AXES = [new Vec3(1, 0, 0), new Vec3(0, 1, 0), new Vec3(0, 0, 1)];

/** How far from the true point the GPU may in effect evaluate the field, in m. */
function placementError(scene: Scene, position: Vec3): number {
  return PLACEMENT_ULPS * ULP * lengthScale(scene, position.length());
}

function nextDisplacement(matter: Matter, position: Vec3, displacement: Vec3): Vec3 {
  return matter.advance(new Vec3().copy(displacement), matter.fieldAfterStep(position, displacement));
}

function displacementTolerance(
  scene: Scene,
  forces: ForceSum,
  matter: Matter,
  { position, displacement }: Row,
): number {
  const { dt } = scene;
  const reach = placementError(scene, position) + (matter.anchor ? placementError(scene, matter.anchor) : 0);
  const stepFrom = (axis: Vec3, by: number): Vec3 =>
    nextDisplacement(matter, new Vec3().copy(position).add(axis, by), displacement);
  // The smaller side is the slope, even where the other lies across a jump.
  const bySlope = AXES.reduce(
    (sum, axis) =>
      sum + Math.min(...[reach, -reach].map((by) => separation(stepFrom(axis, by), stepFrom(axis, 0)))),
    0,
  );
  // Wind or a tether may cancel the field, but not its rounding.
  const { push, dragRate } = matter.fieldAfterStep(position, displacement);
  const byPlace = forces.sample(position).push;
  const kick =
    (byPlace.length() + separation(push, byPlace)) * dt * dt + dragRate * dt * displacement.length();
  const { stepDamping, holdBack } = matter.restraints;
  const roundings = DISPLACEMENT_ULPS + ULPS_PER_FRACTION * [stepDamping, holdBack].filter(Boolean).length;
  return bySlope + ULP * (FORCE_ULPS * kick + roundings * displacement.length());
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
  const { forces } = reference.stepper;

  return starts.flatMap((start, slot) => {
    const [end, expected] = [ends[slot]!, expectedEnds[slot]!];
    const [ended, shouldEnd] = [end, expected].map(({ stopped, life }) => stopped || life !== start.life);
    // The flights check what happens at a fate.
    if (start.stopped || (ended && shouldEnd)) return [];

    const matter = matters[slot]!;
    const tolerance = displacementTolerance(scene, forces, matter, start);
    const miss = (quantity: 'displacement' | 'position', extra: number): Miss => ({
      id: start.id,
      quantity,
      error: separation(end[quantity], expected[quantity]),
      tolerance: tolerance + extra,
      unit: 'm',
    });
    const worst = worstOf([miss('displacement', 0), miss('position', ULP * expected.position.length())])!;
    const landing = nextDisplacement(matter, start.position, start.displacement).add(start.position);
    const critical = ended === shouldEnd ? start.position : landing;
    if (reference.stepper.distanceToJump(critical) < placementError(scene, critical)) nearJump.add(worst);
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
