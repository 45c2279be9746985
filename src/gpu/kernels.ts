import { isRestrained, type Body } from '../scene/bodies/index.ts';
import { CONTACT_PASSES, CONTACT_SKIN } from '../scene/colliders.ts';
import { activeForces, respondsToMotion, type ForceName } from '../scene/forces/index.ts';
import { linkedPoints } from '../scene/links/linkage.ts';
import type { Scene } from '../scene/schema.ts';
import { FINITE_RANGE, PARKING_DISTANCE } from '../simulation/simulation.ts';
import type { GpuContext } from './context.ts';
import { cached, computePipeline, loadShader, type Shader } from './shaders.ts';
import type { Tuning } from './tuning.ts';
import { teamSteps, type Wiring } from './wiring.ts';

const COMMON_KERNELS = ['seed', 'retime', 'report', 'census', 'grip'] as const;
/** Under links/. */
const LINK_KERNELS = ['together', 'particles', 'stage'] as const;
export type KernelName = (typeof COMMON_KERNELS)[number] | 'step';
type LinkKernelName = (typeof LINK_KERNELS)[number];

export interface Kernel {
  shader: Shader;
  pipeline: GPUComputePipeline;
}

/** Of those that take steps, a body has only the ones that it needs. */
export type Kernels = Record<(typeof COMMON_KERNELS)[number], Kernel> &
  Partial<Record<'step' | LinkKernelName, Kernel>>;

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

/** `package::scene`: the sum of exactly the forces that act, and the start of one type of body. */
function sceneModule(forces: readonly ForceName[], bodyType: Body['type']): string {
  const members = forces.map((name) => `@align(16) ${name}: package::forces::${name}::Parameters,`);
  const fields = forces
    .filter((name) => !respondsToMotion(name))
    .map((name) => `package::forces::${name}::field(forces.${name}, position)`);
  const sum = fields.length === 0 ? 'Field()' : fields.reduce((one, other) => `addFields(${one}, ${other})`);
  const responses = forces
    .filter(respondsToMotion)
    .map(
      (name) =>
        `sum = addFields(sum, package::forces::${name}::response(forces.${name}, sum, pace, inverseMass));`,
    );
  return `
    import package::bodies::start::Start;
    import package::field::{Field, Pace, addFields};
    import package::random::LifeKey;
    struct Forces { ${members.join(' ') || 'none: u32'} }
    fn fieldAt(forces: Forces, position: vec3f) -> Field { return ${sum}; }
    fn addResponses(forces: Forces, field: Field, pace: Pace, inverseMass: f32) -> Field {
      var sum = field; ${responses.join(' ')} return sum;
    }
    fn start(forces: Forces, key: LifeKey) -> Start {
      return package::bodies::${bodyType.replaceAll('-', '_')}::start(forces, key);
    }`;
}

/** `package::topology`: one way of finding a body's links. */
function topologyModule({ topology }: Wiring): string {
  return `
    import package::links::plan::Span;
    fn itemsIn(stage: u32, span: Span) -> u32 { return package::links::${topology}::itemsIn(stage, span); }
    fn solveItem(stage: u32, item: u32, span: Span, firstIteration: bool) {
      package::links::${topology}::solveItem(stage, item, span, firstIteration);
    }`;
}

/** Rounding up to a power of two lets bodies share their kernels. */
function linkConstants({ kindCount, stages, topology, pieceSize }: Wiring): Record<string, string> {
  const roomFor = (length: number): string => `${2 ** Math.ceil(Math.log2(length))}u`;
  return {
    KIND_COUNT: roomFor(kindCount),
    STAGE_COUNT: roomFor(stages.length),
    PIECE_SIZE: `${topology === 'chain' ? pieceSize : 0}u`,
  };
}

function steppersOf(scene: Scene, body: Body, tuning: Tuning, wiring?: Wiring): ('step' | LinkKernelName)[] {
  if (!wiring) return ['step'];
  // More than one iteration may become any number while the scene runs.
  const iterates = scene.iterations > 1;
  const inTeams = teamSteps(wiring, { ...scene, iterations: iterates ? 2 : 1 }, tuning) > 0;
  return [
    ...(body.type === 'points' && linkedPoints(body).includes(0) ? (['step'] as const) : []),
    ...(inTeams ? (['together'] as const) : []),
    ...(iterates || !inTeams ? (['particles', 'stage'] as const) : []),
  ];
}

/** The kernels for one body, specialised to the scene's structure. Its numbers stay uniforms. */
export async function loadKernels(
  gpu: GpuContext,
  tuning: Tuning,
  scene: Scene,
  body: Body,
  wiring: Wiring | undefined,
): Promise<Kernels> {
  const forces = activeForces(scene.forces);
  const variant = {
    generated: {
      'scene.wgsl': sceneModule(forces, body.type),
      ...(wiring && { 'topology.wgsl': topologyModule(wiring) }),
    },
    conditions: {
      ...Object.fromEntries(forces.map((name) => [name, true])),
      restrained: isRestrained(body),
      linked: wiring !== undefined,
      iterates: wiring !== undefined && scene.iterations > 1,
      colliders: scene.colliders.length > 0,
      fates: scene.fates !== undefined,
      stopsAtFate: scene.fates?.after === 'stop',
      respawns: scene.fates?.after === 'respawn',
    },
    constants: {
      WORKGROUP_SIZE: `${tuning.workgroupSize}u`,
      COLLIDER_COUNT: `${scene.colliders.length}u`,
      CONTACT_PASSES: `${CONTACT_PASSES}u`,
      CONTACT_SKIN,
      FINITE_RANGE: FINITE_RANGE.toExponential(),
      SKIPS_UNTAKEN_BRANCHES: String(tuning.skipsUntakenBranches),
      PARKING_DISTANCE: PARKING_DISTANCE.toExponential(),
      TEAM_SIZE: `${tuning.teamSize}u`,
      ...(wiring && linkConstants(wiring)),
    },
  };
  const { particles, output, links, cue } = layoutsOf(gpu);
  const entries = [...COMMON_KERNELS, ...steppersOf(scene, body, tuning, wiring)].map(async (name) => {
    const solvesLinks = LINK_KERNELS.includes(name as LinkKernelName);
    const shader = await loadShader(gpu, { root: solvesLinks ? `links/${name}` : name, ...variant });
    const readsBack = name === 'report' || name === 'census';
    const bindGroupLayouts = [particles, ...(solvesLinks ? [links, cue] : readsBack ? [output] : [])];
    const layout = gpu.device.createPipelineLayout({ bindGroupLayouts });
    return [name, { shader, pipeline: await computePipeline(gpu, shader, layout) }];
  });
  return Object.fromEntries(await Promise.all(entries)) as Kernels;
}
