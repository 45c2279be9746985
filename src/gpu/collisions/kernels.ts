import { topologyOf } from '../../scene/bodies/index.ts';
import {
  collidingBodies,
  COLLISION_RULES,
  contactLimitOf,
  DRIFT_DRAW,
  MAX_NEIGHBOURS,
} from '../../scene/collisions.ts';
import { LIMITS } from '../../scene/limits.ts';
import type { Scene } from '../../scene/schema.ts';
import { arrayLength } from '../constraints/method.ts';
import type { GpuContext } from '../device/context.ts';
import type { Tuning } from '../device/tuning.ts';
import { loadKernels, type KernelName, type KernelSet } from '../shaders/kernels.ts';
import { extended, floatConstants, u32Constants } from '../shaders/specialisation.ts';
import { listsMasses } from './tables.ts';

/** In the order of shaders/collisions/bindings.wgsl. A `shared` kernel runs once for all partitions. */
export const COLLISION_PASSES = [
  { kernel: 'gatherSpheres', loops: true },
  { kernel: 'scheduleLists', shared: true },
  { kernel: 'clearGrid', shared: true, loops: true },
  { kernel: 'insertSpheres', shared: true, loops: true },
  { kernel: 'listNeighbours', loops: true },
  { kernel: 'countContacts' },
  { kernel: 'countUnlisted', loops: true },
  { kernel: 'solveContacts' },
  { kernel: 'solveUnlisted', loops: true },
] as { kernel: KernelName; shared?: boolean; loops?: boolean }[];

/** One level of the grid for each factor of 2 in radius. */
export const MAX_LEVELS = Math.ceil(Math.log2(LIMITS.radiusRatio));

/** A search that has made this many visits gives up, and its particle counts as crowded. Mesa ends any loop soon after. */
const MAX_VISITS = 50_000;

/** The threads of a workgroup, and the slots of each, in a kernel whose threads loop. */
export function loopLayoutOf({ runsBothBranches, workgroupSize }: Tuning): {
  threads: number;
  slots: number;
} {
  return runsBothBranches ? { threads: 4, slots: 32 } : { threads: workgroupSize, slots: 1 };
}

/** Adds the collision kernels to those of a colliding body. */
export async function loadCollisionKernels(
  gpu: GpuContext,
  tuning: Tuning,
  scene: Scene,
  set: KernelSet,
): Promise<KernelSet> {
  const bodies = collidingBodies(scene);
  const topologies = bodies.map(topologyOf);
  const BODY_COUNT = arrayLength(bodies.length);
  const { threads, slots } = loopLayoutOf(tuning);
  const load = (loops: boolean): Promise<KernelSet> =>
    loadKernels(
      gpu,
      COLLISION_PASSES.filter((pass) => (pass.loops ?? false) === loops).map(({ kernel }) => kernel),
      extended(set.specialisation, {
        conditions: {
          severalBodies: bodies.length > 1,
          listsMasses: bodies.some(listsMasses),
          hasImplicitLinks: topologies.some((topology) => topology?.implicit),
          hasListedLinks: topologies.some((topology) => topology?.listed),
        },
        constants: {
          ...floatConstants(COLLISION_RULES),
          ...u32Constants({
            BODY_COUNT,
            BODY_BITS: Math.log2(BODY_COUNT),
            MAX_LEVELS,
            MAX_NEIGHBOURS,
            MAX_CONTACTS: contactLimitOf(Infinity, 1),
            MAX_VISITS,
            DRIFT_DRAW,
            WORKGROUP_SIZE: loops ? threads : tuning.workgroupSize,
            SLOTS_PER_THREAD: slots,
          }),
        },
      }),
    );
  const [looping, plain] = await Promise.all([load(true), load(false)]);
  return { ...set, kernels: { ...set.kernels, ...looping.kernels, ...plain.kernels } };
}
