import type { Topology } from '../../../scene/constraints/topology.ts';
import type { Scene } from '../../../scene/schema.ts';
import { LOOP_BUDGET, loopsPerStep, type Tuning } from '../../device/tuning.ts';
import { hasExtraPasses } from '../method.ts';
import { constraintLayoutOf } from './layout.ts';

/** WebGPU's default limit on a workgroup. */
const MAX_THREADS = 256;
/** From this many particles on, an island earns back the seconds that faster kernels take to compile. */
export const LARGE_ISLAND = 2 ** 13;

/** How a workgroup of a fused kernel takes small islands through a whole batch of steps. */
export interface WorkgroupLayout {
  kernel: 'fusedRopes' | 'fused';
  threads: number;
  /** The particles that a thread holds at once. The unfused particle pass uses the same number. */
  particlesPerThread: number;
  /** This is always a whole number of islands. */
  particlesPerWorkgroup: number;
}

export function workgroupLayoutOf(
  { name, islandSize }: Pick<Topology, 'name' | 'islandSize'>,
  tuning: Tuning,
): WorkgroupLayout {
  if (name !== 'chain' || islandSize > tuning.maxFusedIslandSize) {
    const particlesPerThread = Math.min(tuning.particlesPerThread, islandSize < LARGE_ISLAND ? 2 : Infinity);
    return {
      kernel: 'fused',
      threads: tuning.fusedWorkgroupSize,
      particlesPerThread,
      particlesPerWorkgroup: islandSize,
    };
  }
  const wanted = Math.max(Math.min(tuning.particlesPerThread, islandSize), islandSize / MAX_THREADS);
  // An even number makes every link between two threads an odd one.
  const particlesPerThread = 2 * Math.ceil(wanted / 2);
  const threadsPerRope = Math.ceil(islandSize / particlesPerThread);
  const threads = Math.max(tuning.fusedWorkgroupSize, threadsPerRope);
  return {
    kernel: 'fusedRopes',
    threads,
    particlesPerThread,
    particlesPerWorkgroup: islandSize * Math.floor(threads / threadsPerRope),
  };
}

/** The steps that a fused dispatch may take within the loop budget, or 0 if the islands need a dispatch for each pass. */
export function fusedSteps(topology: Topology, scene: Scene, tuning: Tuning): number {
  if (topology.islandSize > tuning.maxFusedIslandSize || hasExtraPasses(topology)) return 0;
  const { kernel, threads, particlesPerThread, particlesPerWorkgroup } = workgroupLayoutOf(topology, tuning);
  const perThread = (workItems: number): number => Math.ceil(workItems / threads);
  const stageLoops = constraintLayoutOf(topology).stages.reduce(
    (sum, { workItems, linksPerItem }) => sum + 2 + perThread(workItems) * (2 + linksPerItem),
    0,
  );
  const loops =
    perThread(particlesPerWorkgroup / particlesPerThread) * particlesPerThread * loopsPerStep(scene) +
    scene.iterations * (kernel === 'fusedRopes' ? 1 : stageLoops);
  // The batch's last pass over the particles costs up to one more step.
  return Math.max(0, Math.min(tuning.maxStepsPerDispatch, Math.floor(LOOP_BUDGET / loops) - 1));
}
