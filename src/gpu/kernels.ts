import { isRestrained, type Body } from '../scene/bodies/index.ts';
import { CONTACT_PASSES, CONTACT_SKIN } from '../scene/colliders.ts';
import { activeForces, respondsToMotion, type ForceName } from '../scene/forces/index.ts';
import type { Scene } from '../scene/schema.ts';
import { FINITE_RANGE } from '../simulation/simulation.ts';
import type { GpuContext } from './context.ts';
import { cached, computePipeline, loadShader, type Shader } from './shaders.ts';
import type { Tuning } from './tuning.ts';

const KERNEL_NAMES = ['seed', 'step', 'retime', 'report', 'census'] as const;
export type KernelName = (typeof KERNEL_NAMES)[number];

export interface Kernel {
  shader: Shader;
  pipeline: GPUComputePipeline;
}

export type Kernels = Record<KernelName, Kernel>;

export interface Layouts {
  /** Group 0, as in bindings.wgsl. */
  particles: GPUBindGroupLayout;
  /** Group 1, for the kernels whose result is read back. */
  output: GPUBindGroupLayout;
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
    ),
    output: layoutOf('storage'),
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

/** The kernels for one body, specialised to the scene's structure. Its numbers stay uniforms. */
export async function loadKernels(
  gpu: GpuContext,
  tuning: Tuning,
  scene: Scene,
  body: Body,
): Promise<Kernels> {
  const forces = activeForces(scene.forces);
  const variant = {
    generated: { 'scene.wgsl': sceneModule(forces, body.type) },
    conditions: {
      ...Object.fromEntries(forces.map((name) => [name, true])),
      restrained: isRestrained(body),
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
    },
  };
  const { particles, output } = layoutsOf(gpu);
  const entries = KERNEL_NAMES.map(async (name): Promise<[KernelName, Kernel]> => {
    const shader = await loadShader(gpu, { root: name, ...variant });
    const bindGroupLayouts = name === 'report' || name === 'census' ? [particles, output] : [particles];
    const layout = gpu.device.createPipelineLayout({ bindGroupLayouts });
    return [name, { shader, pipeline: await computePipeline(gpu, shader, layout) }];
  });
  return Object.fromEntries(await Promise.all(entries)) as Kernels;
}
