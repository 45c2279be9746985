import { canBreak, type Topology } from '../../scene/constraints/topology.ts';
import type { UniformValues } from '../../scene/uniform-values.ts';
import type { Tuning } from '../device/tuning.ts';
import type { KernelName } from '../shaders/kernels.ts';
import type { ShaderSettings } from '../shaders/specialisation.ts';

export interface ConstraintDispatch {
  kernel: KernelName;
  workgroups: [x: number, y?: number];
  /** `passIndex` in shaders/constraints/arguments.wgsl. */
  passIndex: number;
}

/** How one of the link solvers takes one body through a step on the GPU, for the scene as it is now. */
export interface LinkMethod {
  /** The kernels that it may need while the scene's structure stays the same, and what they are compiled for. */
  kernelNames(): KernelName[];
  shaderSettings(): ShaderSettings;
  /** The kernel that takes whole islands through a batch, with the steps that it may take. These are 0 if it cannot be used. */
  fused(): { kernel: KernelName; particlesPerWorkgroup: number; steps: number };
  /** The particles that a thread of the particle pass holds. */
  particlesPerThread: number;
  /** A batch ends with the coming step solved. */
  looksAhead: boolean;
  /** The links that the scene lists, as an array of `ListedLink`, or of `BreakableLink` if they can break. */
  listedLinks(): Uint32Array<ArrayBuffer> | undefined;
  /** What the kernels read in place of those, if anything. */
  nodes(): Uint32Array<ArrayBuffer> | undefined;
  /** The members of `Solver` after `cloth` and `groups`. `isHalf` is set for a step that is the first with its dt. */
  uniforms(particles: number, isHalf: boolean): UniformValues;
  /** The dispatches that solve one step's links, after its particle pass. */
  stages(particles: number): ConstraintDispatch[];
  /** The dispatches that follow a particle pass which has finished a step. */
  afterMove?(particles: number): ConstraintDispatch[];
  /** For the kernels that read tables of their own: the contents of bindings 1 and 3. */
  tables?(): Partial<Record<KernelName, Uint32Array<ArrayBuffer>[]>>;
}

/** Whether a step has passes beside those of its solver, which no fused kernel takes. */
export function hasExtraPasses(topology: Topology): boolean {
  return topology.surface !== undefined || canBreak(topology);
}

/** Array lengths are rounded up to a power of two, so that more bodies share their kernels. */
export function arrayLength(entries: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(entries, 1)));
}

/** The constants of shaders/constraints/memory_pass.wgsl. SwiftShader runs 4 threads at once, each with a 32-bit mask of slots. */
export function passLayoutOf(
  { runsBothBranches, workgroupSize }: Tuning,
  particlesPerThread: number,
): { PASS_WORKGROUP_SIZE: number; PASS_SLOTS_PER_THREAD: number } {
  return runsBothBranches
    ? { PASS_WORKGROUP_SIZE: 4, PASS_SLOTS_PER_THREAD: 32 }
    : { PASS_WORKGROUP_SIZE: workgroupSize, PASS_SLOTS_PER_THREAD: particlesPerThread };
}
