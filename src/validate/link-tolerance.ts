import type { Particle } from '../cpu/common/particle.ts';
import { uniforms } from '../cpu/common/random.ts';
import { Vec3 } from '../cpu/common/vector.ts';
import type { Island } from '../cpu/constraints/island.ts';
import type { CpuSimulation } from '../cpu/simulation.ts';
import { massOf, topologyOf } from '../scene/bodies/index.ts';
import { windOf } from '../scene/forces/index.ts';
import type { Scene } from '../scene/schema.ts';
import { ULP } from './check.ts';
import { separation } from './sample.ts';

/** docs/validation.md derives these from WGSL's accuracy rules. */
const LENGTH_ULPS = 24;
const MOTION_ULPS = 8;
/** The relative error that all links of an island may share, such as that of their rest length. */
const SHARED_ULPS = 8;
/** A random draw that no body uses. */
const DRAW = 14;

/** A bound on the rounding error that each of an island's links adds to one iteration of its ends, in m. */
function errorsByLink(
  { bodies, dt, forces, precision }: Scene,
  { particles, graph, holds }: Island,
): Float64Array {
  const body = bodies[particles[0]!.bodyIndex]!;
  const { solverGroups, sheet, surface } = topologyOf(body)!;
  const windStep = (sheet ?? surface) ? Math.hypot(...windOf(forces)) * dt : 0;
  const errors = new Float64Array(graph.count);
  for (let link = 0; link < graph.count; link++) {
    const ends = [...graph.ends.subarray(2 * link, 2 * link + 2)];
    if (holds && !holds(ends[0]!, ends[1]!, graph.groups[link])) continue;
    const [one, other] = ends.map((end) => particles[end]!) as [Particle, Particle];
    const { springConstant, restLength = graph.startLengths[link]! } = solverGroups[graph.groups[link]!]!;
    const inverseMassSum = 1 / massOf(body, one.index) + 1 / massOf(body, other.index);
    // The fraction of its stretch that the link corrects in one iteration.
    const gain = springConstant === undefined ? 1 : 1 - 1 / (1 + springConstant * dt * dt * inverseMassSum);
    const length = Math.max(separation(one.position, other.position), restLength);
    const motion = Math.max(one.displacement.length(), other.displacement.length(), windStep);
    // In extended precision the link sees its ends' low parts, which the state given to the reference lacks.
    const hidden = precision === 'extended' ? one.position.length() + other.position.length() : 0;
    errors[link] = gain * (LENGTH_ULPS * length + hidden) + MOTION_ULPS * motion;
  }
  return errors.map((error) => ULP * error);
}

const greatest = (values: Float64Array): number => values.reduce((max, value) => Math.max(max, value), 0);

/**
 * A bound on the rounding error that links add to one step of any particle of an island, in m. Iterative links pass
 * errors on without amplifying them, so the island's worst particle sets the bound for all.
 */
export function linkRounding(scene: Scene, island: Island): number {
  const errors = errorsByLink(scene, island);
  const sums = new Float64Array(island.particles.length);
  for (const [at, end] of island.graph.ends.entries()) sums[end]! += errors[at >> 1] ?? 0;
  return scene.iterations * greatest(sums);
}

/**
 * The direct solver adds up the errors of a line's links, and a taut line is a lever for them. For each island, this is
 * the most by which the reference's step changes when every link is made longer or shorter by a rounding error: all
 * alike, or each at random. `start` makes a reference in the GPU's state.
 */
export async function amplifiedRounding(start: () => CpuSimulation): Promise<number[]> {
  const exact = start();
  const { scene, population } = exact;
  const sizes = population.islands.map((island) => greatest(errorsByLink(scene, island)));
  await exact.step(1);
  const changes = sizes.map(() => 0);
  for (const [run, sign] of [1, -1, 1, -1].entries()) {
    const perturbed = start();
    for (const [index, { particles }] of perturbed.population.islands.entries()) {
      const origin = new Vec3().copy(particles[0]!.position);
      for (const particle of particles) {
        const [x, y, z] = uniforms(particle, DRAW);
        const { position } = particle;
        if (run < 2) position.add(new Vec3().copy(position).add(origin, -1), sign * SHARED_ULPS * ULP);
        else position.add(new Vec3(x - 0.5, y - 0.5, z - 0.5), sign * sizes[index]!);
      }
    }
    await perturbed.step(1);
    for (const [index, { particles }] of perturbed.population.islands.entries())
      for (const [at, { displacement }] of particles.entries())
        changes[index] = Math.max(
          changes[index]!,
          separation(displacement, population.islands[index]!.particles[at]!.displacement) || 0,
        );
  }
  return changes;
}
