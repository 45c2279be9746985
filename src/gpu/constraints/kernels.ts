import { TILE_SIDE } from '../../scene/constraints/grid.ts';
import type { Topology } from '../../scene/constraints/topology.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Tuning } from '../device/tuning.ts';
import { topologyModule } from '../shaders/generated.ts';
import type { KernelName } from '../shaders/kernels.ts';
import { u32Constants, type ShaderSettings } from '../shaders/specialisation.ts';
import { constraintLayoutOf } from './layout.ts';
import { fusedSteps, LARGE_ISLAND, workgroupLayoutOf } from './workgroups.ts';

/** The kernels that step a linked body. */
export function constraintKernelNames(topology: Topology, scene: Scene, tuning: Tuning): KernelName[] {
  // More than one iteration may become any number while the scene runs, and then outgrow a fused dispatch.
  const iterates = scene.iterations > 1;
  const fused = fusedSteps(topology, { ...scene, iterations: iterates ? 2 : 1 }, tuning) > 0;
  const names: KernelName[] = [];
  if (topology.listed?.linkedParticles().includes(0)) names.push('step');
  if (fused) names.push(workgroupLayoutOf(topology, tuning).kernel);
  if (iterates || !fused) names.push('particlePass', 'stagePass');
  if (topology.islandSize >= LARGE_ISLAND) names.push('undampedStagePass');
  return names;
}

/** Array lengths are rounded up to a power of two, so that more bodies share their kernels. */
function arrayLength(entries: number): number {
  return 2 ** Math.ceil(Math.log2(entries));
}

export function constraintSpecialisation(topology: Topology, scene: Scene, tuning: Tuning): ShaderSettings {
  const { threads, particlesPerThread } = workgroupLayoutOf(topology, tuning);
  return {
    generated: topologyModule(topology),
    conditions: { linked: true, iterates: scene.iterations > 1 },
    constants: u32Constants({
      GROUP_COUNT: arrayLength(topology.groups.length),
      STAGE_COUNT: arrayLength(constraintLayoutOf(topology).stages.length),
      FUSED_WORKGROUP_SIZE: threads,
      PARTICLES_PER_THREAD: particlesPerThread,
      ENDPOINT_COUNT: Math.max(particlesPerThread + 1, TILE_SIDE ** 2),
      MULTIPLIERS_PER_PARTICLE: topology.implicit?.multipliersPerParticle ?? 0,
      // Only ropes need it, and other bodies share more kernels without it.
      ISLAND_SIZE: topology.name === 'chain' ? topology.islandSize : 0,
    }),
  };
}
