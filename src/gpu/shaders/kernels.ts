import { cached } from '../../core/cache.ts';
import type { Vector } from '../../scene/fields.ts';
import type { ColliderStore } from '../contact/collider-store.ts';
import { bindGroupLayoutsOf, type BindGroupLayouts } from '../device/bind-group-layouts.ts';
import type { GpuContext } from '../device/context.ts';
import { structEncoder } from '../device/uniform.ts';
import { computePipeline, loadShader, type Shader } from './loader.ts';
import type { Specialisation } from './specialisation.ts';
import { particleLayouts, type ParticleLayouts } from './storage-layouts.ts';

/** A range of slots within a partition. */
export type Slots = { firstSlot: number; count: number };
/** Where a batch of an ensemble has its perturbed copies. */
export type Copies = { firstCopy: number; sampledBefore: number; sampleStride: number };
/** A batch of steps, from a step count on. */
export type StepBatch = { firstStep: number; steps: number };
/** The collision kernels run within one submission, and so share their arguments. */
type CollisionArguments = { count: number; firstIndex: number; body: number; stepsTaken: number };

/** Each kernel's `struct Arguments`, where its shader says what they mean. */
export interface KernelArguments {
  spawn: Slots;
  step: Slots & StepBatch & { onlyDeferred: number };
  fastStep: Slots & StepBatch;
  rescale: Slots & { stepsTaken: number; newDt: number };
  grab: { slot: number; stepsTaken: number; releases: number; position: Vector; velocity: Vector };
  snapshot: Slots & { stepsTaken: number };
  countFates: Slots;
  checkRounding: Slots & { stepsTaken: number };
  fusedRopes: Slots & StepBatch;
  fused: Slots & StepBatch;
  particlePass: Slots & StepBatch;
  stagePass: Slots & StepBatch;
  undampedStagePass: Slots & StepBatch;
  fusedLines: Slots & StepBatch;
  linePass: Slots & StepBatch;
  treePass: Slots & StepBatch;
  sheetPass: Slots & StepBatch;
  undampedSheetPass: Slots & StepBatch;
  colourPass: Slots & StepBatch;
  gatherSpheres: CollisionArguments;
  scheduleLists: CollisionArguments;
  clearGrid: CollisionArguments;
  insertSpheres: CollisionArguments;
  listNeighbours: CollisionArguments;
  countContacts: CollisionArguments;
  countUnlisted: CollisionArguments;
  solveContacts: CollisionArguments;
  solveUnlisted: CollisionArguments;
  tearPass: Slots & StepBatch;
  bracePass: Slots & StepBatch;
  facePass: Slots & StepBatch;
  airPass: Slots & StepBatch;
  ensembleStep: StepBatch & { firstEntry: number; count: number; lastStep: number; targetPosition: Vector };
  compact: Slots & { stepsTaken: number; lastStep: number };
  approach: Slots;
  perturb: Slots & Copies;
  statistics: Slots & Copies;
  energyErrors: Slots & { stepsTaken: number };
  sectionStep: KernelArguments['step'];
  paint: Slots & { stepsTaken: number; rampStart: number; inverseRange: number; bodyChannel: number };
}
export type KernelName = keyof KernelArguments;

interface KernelSource {
  /** A file under shaders/, without its extension. */
  root: string;
  /** The bind groups after group 0. */
  groups?: (keyof BindGroupLayouts)[];
  /** The conditions beside those of the scene. */
  conditions?: Record<string, boolean>;
  /** The slots that each thread should cover, if more than one. */
  slotsPerThread?: number;
  /** Set for a kernel that most runs never dispatch. Its pipeline is created at its first use. */
  lazy?: boolean;
}

const CONSTRAINT_GROUPS: KernelSource['groups'] = ['constraints', 'passIndex'];
/** For a kernel that looks at a state between two steps. */
const OBSERVES = { observes: true };

export const KERNELS: Record<KernelName, KernelSource> = {
  spawn: { root: 'kernels/spawn' },
  step: { root: 'kernels/step' },
  fastStep: { root: 'kernels/fast_step' },
  rescale: { root: 'kernels/rescale' },
  grab: { root: 'kernels/grab', lazy: true },
  snapshot: { root: 'kernels/snapshot', groups: ['output'], conditions: OBSERVES },
  countFates: { root: 'kernels/count_fates', groups: ['output'], slotsPerThread: 64 },
  checkRounding: { root: 'kernels/check_rounding' },
  fusedRopes: { root: 'constraints/fused_ropes', groups: CONSTRAINT_GROUPS },
  fused: { root: 'constraints/fused', groups: CONSTRAINT_GROUPS },
  particlePass: { root: 'constraints/particle_pass', groups: CONSTRAINT_GROUPS },
  stagePass: { root: 'constraints/stage_pass', groups: CONSTRAINT_GROUPS },
  undampedStagePass: {
    root: 'constraints/stage_pass',
    groups: CONSTRAINT_GROUPS,
    conditions: { undamped: true },
  },
  fusedLines: {
    root: 'constraints/direct/fused_lines',
    groups: CONSTRAINT_GROUPS,
    conditions: { fusesSteps: true },
  },
  linePass: { root: 'constraints/direct/line_pass', groups: CONSTRAINT_GROUPS },
  treePass: { root: 'constraints/direct/tree_pass', groups: CONSTRAINT_GROUPS },
  sheetPass: { root: 'constraints/direct/sheet_pass', groups: CONSTRAINT_GROUPS },
  undampedSheetPass: {
    root: 'constraints/direct/sheet_pass',
    groups: CONSTRAINT_GROUPS,
    conditions: { undamped: true },
  },
  colourPass: { root: 'constraints/direct/colour_pass', groups: CONSTRAINT_GROUPS },
  gatherSpheres: { root: 'collisions/gather', groups: ['collisions'] },
  scheduleLists: { root: 'collisions/schedule', groups: ['collisions'] },
  clearGrid: { root: 'collisions/clear', groups: ['collisions'] },
  insertSpheres: { root: 'collisions/insert', groups: ['collisions'], conditions: { inserts: true } },
  listNeighbours: { root: 'collisions/list', groups: ['collisions'] },
  countContacts: { root: 'collisions/count', groups: ['collisions'] },
  countUnlisted: { root: 'collisions/count', groups: ['collisions'], conditions: { unlisted: true } },
  solveContacts: { root: 'collisions/solve', groups: ['collisions'] },
  solveUnlisted: { root: 'collisions/solve', groups: ['collisions'], conditions: { unlisted: true } },
  tearPass: { root: 'constraints/tear_pass', groups: CONSTRAINT_GROUPS },
  bracePass: { root: 'constraints/surface/brace_pass', groups: CONSTRAINT_GROUPS },
  facePass: { root: 'constraints/surface/face_pass', groups: CONSTRAINT_GROUPS },
  airPass: { root: 'constraints/surface/air_pass', groups: CONSTRAINT_GROUPS },
  ensembleStep: { root: 'ensemble/step', groups: ['output'] },
  compact: { root: 'ensemble/compact', groups: ['output'] },
  approach: { root: 'ensemble/approach', groups: ['output'] },
  perturb: { root: 'ensemble/perturb' },
  statistics: { root: 'ensemble/statistics', groups: ['output'] },
  energyErrors: { root: 'ensemble/energy_errors', groups: ['output'], conditions: OBSERVES },
  sectionStep: {
    root: 'kernels/step',
    groups: ['formulaOutput'],
    conditions: { ...OBSERVES, section: true },
  },
  paint: { root: 'formulas/paint', groups: ['formulaOutput'], conditions: OBSERVES },
};

export interface Kernel<Name extends KernelName = KernelName> {
  shader: Shader;
  pipeline: () => GPUComputePipeline;
  slotsPerThread: number;
  encodeArguments(values: KernelArguments[Name]): ArrayBuffer;
}

/** The kernels that one body needs, and the storage that they expect. */
export interface KernelSet {
  kernels: { [Name in KernelName]?: Kernel<Name> };
  layouts: ParticleLayouts;
  /** Whether the kernels read an anchor for each particle. */
  restrained: boolean;
  specialisation: Specialisation;
  /** The class that holds the colliders, if there are any. */
  ColliderStore: typeof ColliderStore | undefined;
}

export async function loadKernel<Name extends KernelName>(
  gpu: GpuContext,
  name: Name,
  specialisation: Specialisation,
): Promise<Kernel<Name>> {
  if (specialisation.usesOptionalFiles) await import('./optional-files.ts');
  else if (specialisation.usesExtraFiles) await import('./extra-files.ts');
  const { root, groups = [], conditions, slotsPerThread = 1, lazy } = KERNELS[name];
  const shader = await loadShader(gpu, {
    root,
    generated: specialisation.generated,
    constants: specialisation.constants,
    conditions: { ...specialisation.conditions, ...conditions },
  });
  const layouts = bindGroupLayoutsOf(gpu);
  const layout = gpu.device.createPipelineLayout({
    bindGroupLayouts: [layouts.particles, ...groups.map((group) => layouts[group])],
  });
  const { module } = shader;
  const ready = lazy ? undefined : await computePipeline(gpu, { ...shader, label: name }, layout);
  return {
    shader,
    pipeline: () =>
      ready ??
      cached(module, 'lazy', () =>
        gpu.device.createComputePipeline({ label: name, layout, compute: { module } }),
      ),
    slotsPerThread,
    encodeArguments: (values) =>
      cached(shader, 'arguments', () => structEncoder(`args of ${root}`, shader.layouts().uniforms.args!))(
        values,
      ),
  };
}

export async function loadKernels(
  gpu: GpuContext,
  names: readonly KernelName[],
  specialisation: Specialisation,
): Promise<KernelSet> {
  // Extended precision has no rounding to check for.
  const needed = names.filter((name) => name !== 'checkRounding' || !specialisation.conditions.compensated);
  const contact = specialisation.conditions.colliders
    ? await import('../contact/collider-store.ts')
    : undefined;
  const entries = needed.map(async (name) => [name, await loadKernel(gpu, name, specialisation)]);
  return {
    kernels: Object.fromEntries(await Promise.all(entries)) as KernelSet['kernels'],
    layouts: particleLayouts(specialisation.accumulated, specialisation.conditions),
    restrained: specialisation.conditions.restrained!,
    specialisation,
    ColliderStore: contact?.ColliderStore,
  };
}
