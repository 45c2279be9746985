import { cached } from '../../core/cache.ts';
import { isRestrained, type Body } from '../../scene/bodies/index.ts';
import { CONTACT_PASSES, CONTACT_SKIN } from '../../scene/colliders/index.ts';
import { TILE_SIDE } from '../../scene/constraints/grid.ts';
import { linkedPoints } from '../../scene/constraints/index.ts';
import { activeForces, dependsOnTime, entriesOf } from '../../scene/forces/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { FINITE_RANGE, PARKING_DISTANCE } from '../../simulation/fates.ts';
import { BINS } from '../../simulation/statistics.ts';
import type { ConstraintLayout } from '../constraints/layout.ts';
import { fusedSteps, LARGE_PIECE, workgroupLayoutOf } from '../constraints/workgroups.ts';
import type { GpuContext } from '../device/context.ts';
import type { Tuning } from '../device/tuning.ts';
import type { Variation } from '../ensemble/variation.ts';
import { sceneModule, topologyModule, variationModule } from './generated.ts';
import { computePipeline, loadShader, type Shader } from './loader.ts';

interface KernelSource {
  root: string;
  /** Beside group 0. */
  groups: readonly (keyof Layouts)[];
  /** Beside the scene's. */
  conditions?: Record<string, boolean>;
}

const KERNELS = {
  seed: { root: 'kernels/spawn', groups: [] },
  step: { root: 'kernels/step', groups: [] },
  retime: { root: 'kernels/rescale', groups: [] },
  grip: { root: 'kernels/grab', groups: [] },
  report: { root: 'kernels/snapshot', groups: ['output'] },
  census: { root: 'kernels/count_fates', groups: ['output'] },
  ropes: { root: 'constraints/fused_ropes', groups: ['links', 'cue'] },
  together: { root: 'constraints/fused', groups: ['links', 'cue'] },
  particles: { root: 'constraints/particle_pass', groups: ['links', 'cue'] },
  stage: { root: 'constraints/stage_pass', groups: ['links', 'cue'] },
  losslessStage: { root: 'constraints/stage_pass', groups: ['links', 'cue'], conditions: { lossless: true } },
  fly: { root: 'kernels/step', groups: ['output'] },
  compact: { root: 'ensemble/compact', groups: ['output'] },
  approach: { root: 'ensemble/approach', groups: ['output'] },
  tally: { root: 'ensemble/statistics', groups: ['output'] },
} as const;
export type KernelName = keyof typeof KERNELS;

export interface Kernel {
  shader: Shader;
  pipeline: GPUComputePipeline;
}

/** A body has only those that it needs. */
export interface Kernels extends Partial<Record<KernelName, Kernel>> {
  seed: Kernel;
  /** Whether they read a buffer of anchors. */
  restrained: boolean;
}

export interface Layouts {
  /** Group 0, as in bindings.wgsl. */
  particles: GPUBindGroupLayout;
  /** Group 1, for the kernels whose result is read back. */
  output: GPUBindGroupLayout;
  /** Groups 1 and 2 of the link solver. */
  links: GPUBindGroupLayout;
  cue: GPUBindGroupLayout;
}

export function layoutsOf({ device }: GpuContext): Layouts {
  const layoutOf = (...types: GPUBufferBindingType[]): GPUBindGroupLayout =>
    device.createBindGroupLayout({
      entries: types.map((type, binding) => ({
        binding,
        visibility: GPUShaderStage.COMPUTE,
        buffer: { type },
      })),
    });
  return cached(device, 'layouts', () => ({
    particles: layoutOf(
      'uniform',
      'uniform',
      'storage',
      'storage',
      'storage',
      'uniform',
      'read-only-storage',
      'uniform',
      'storage',
    ),
    output: layoutOf('storage'),
    links: layoutOf('uniform', 'read-only-storage', 'storage', 'read-only-storage'),
    cue: device.createBindGroupLayout({
      entries: [{ binding: 0, visibility: GPUShaderStage.COMPUTE, buffer: { hasDynamicOffset: true } }],
    }),
  }));
}

/** Rounding up to a power of two lets bodies share their kernels. */
function linkConstants(wiring: ConstraintLayout, tuning: Tuning): Record<string, string> {
  const { kindCount, stages, topology, pieceSize } = wiring;
  const { threads, beads } = workgroupLayoutOf(wiring, tuning);

  const roomFor = (length: number): string => `${2 ** Math.ceil(Math.log2(length))}u`;
  return {
    KIND_COUNT: roomFor(kindCount),
    STAGE_COUNT: roomFor(stages.length),
    TEAM_SIZE: `${threads}u`,
    BEAD_COUNT: `${beads}u`,
    END_COUNT: `${Math.max(beads + 1, TILE_SIDE ** 2)}u`,
    PIECE_SIZE: `${topology === 'chain' ? pieceSize : 0}u`,
  };
}

function steppersOf(scene: Scene, body: Body, tuning: Tuning, wiring?: ConstraintLayout): KernelName[] {
  if (!wiring) return ['step'];
  // More than one iteration may become any number while the scene runs.
  const iterates = scene.iterations > 1;
  const inTeams = fusedSteps(wiring, { ...scene, iterations: iterates ? 2 : 1 }, tuning) > 0;
  return [
    ...(body.type === 'points' && linkedPoints(body).includes(0) ? (['step'] as const) : []),
    ...(inTeams ? [workgroupLayoutOf(wiring, tuning).kernel] : []),
    ...(iterates || !inTeams ? (['particles', 'stage'] as const) : []),
    ...(wiring.pieceSize >= LARGE_PIECE ? (['losslessStage'] as const) : []),
  ];
}

/** Specialised to the scene's structure. Its numbers stay uniforms. */
async function load(
  gpu: GpuContext,
  tuning: Tuning,
  scene: Scene,
  body: Body,
  names: readonly KernelName[],
  { wiring, variation }: { wiring?: ConstraintLayout; variation?: Variation },
): Promise<Kernels> {
  const forces = activeForces(scene.forces);
  const restrained = variation?.restrained ?? isRestrained(body);
  const variant = {
    generated: {
      'scene.wgsl': sceneModule(forces),
      'variation.wgsl': variationModule(body.type, variation),
      ...(wiring && { 'topology.wgsl': topologyModule(wiring) }),
    },
    conditions: {
      ...Object.fromEntries(forces.map((name) => [name, true])),
      timed: forces.some(dependsOnTime),
      restrained,
      linked: wiring !== undefined,
      iterates: wiring !== undefined && scene.iterations > 1,
      sharesBranches: !tuning.skipsUntakenBranches,
      rolls: body.rolls,
      aims: names.includes('approach'),
      varied: variation !== undefined,
      compacted: names.includes('compact'),
      colliders: scene.colliders.length > 0,
      fates: scene.fates !== undefined,
      stopsAtFate: scene.fates?.after === 'stop',
      respawns: scene.fates?.after === 'respawn',
    },
    constants: {
      WORKGROUP_SIZE: `${tuning.workgroupSize}u`,
      COLLIDER_COUNT: `${scene.colliders.length}u`,
      ...Object.fromEntries(
        forces.map((name) => [`${name.toUpperCase()}_ENTRIES`, `${entriesOf(scene.forces, name)}u`]),
      ),
      CONTACT_PASSES: `${CONTACT_PASSES}u`,
      CONTACT_SKIN,
      FINITE_RANGE: FINITE_RANGE.toExponential(),
      SKIPS_UNTAKEN_BRANCHES: String(tuning.skipsUntakenBranches),
      PARKING_DISTANCE: PARKING_DISTANCE.toExponential(),
      BIN_COUNT: `${BINS.count}u`,
      BIN_SHIFT: `${BINS.shift}u`,
      FIRST_BIN: `${BINS.first}u`,
      ...(wiring && linkConstants(wiring, tuning)),
    },
  };
  const layouts = layoutsOf(gpu);
  const entries = names.map(async (name) => {
    const { root, groups, conditions }: KernelSource = KERNELS[name];
    const shader = await loadShader(gpu, {
      root,
      ...variant,
      conditions: { ...variant.conditions, ...conditions },
    });
    const bindGroupLayouts = [layouts.particles, ...groups.map((group) => layouts[group])];
    const layout = gpu.device.createPipelineLayout({ bindGroupLayouts });
    return [name, { shader, pipeline: await computePipeline(gpu, shader, layout) }];
  });
  return { ...Object.fromEntries(await Promise.all(entries)), restrained } as Kernels;
}

/** The kernels that simulate one body. */
export function loadKernels(
  gpu: GpuContext,
  tuning: Tuning,
  scene: Scene,
  body: Body,
  wiring?: ConstraintLayout,
): Promise<Kernels> {
  const names: KernelName[] = [
    'seed',
    'retime',
    'report',
    'census',
    'grip',
    ...steppersOf(scene, body, tuning, wiring),
  ];
  return load(gpu, tuning, scene, body, names, { wiring });
}

/** The kernels that fly a body's launches, or the cells of a map, to their ends. */
export function loadFlightKernels(
  gpu: GpuContext,
  tuning: Tuning,
  scene: Scene,
  body: Body,
  variation?: Variation,
): Promise<Kernels> {
  return load(
    gpu,
    tuning,
    scene,
    body,
    ['seed', 'fly', 'compact', variation ? (variation.aims ? 'approach' : 'report') : 'tally'],
    {
      variation,
    },
  );
}
