import { composeResolvers, createConstantsResolver, linkRegistry, RecordResolver } from 'wesl/core';
import linkParameters from '../../../shaders/constraints/parameters.wgsl?raw';
import { cached } from '../../core/cache.ts';
import { messageOf } from '../../core/errors.ts';
import type { GpuContext } from '../device/context.ts';
import { reflect, type Layouts } from './reflect.ts';
import { rotated, unrolled } from './loops.ts';

const PARSING = { keepComments: false };

/** A resolver parses each of its files once, when that is first imported. */
const files: RecordResolver[] = [];

/** Makes files of shaders/ available, given as `import.meta.glob` lists them. */
export function addShaderFiles(sources: Record<string, string>): void {
  const entries = Object.entries(sources).map(([path, source]) => [
    path.replace(/^.*?shaders\//, ''),
    source,
  ]);
  files.push(new RecordResolver(Object.fromEntries(entries), PARSING));
}

// The other files are added by the modules that need them, so that a program downloads only those that it uses.
addShaderFiles({
  ...import.meta.glob<string>(
    [
      '../../../shaders/**/*.wgsl',
      '!../../../shaders/{collisions,constraints}/**',
      '!../../../shaders/bodies/{cloth,mesh,pins,rope,ropes}.wgsl',
      '!../../../shaders/{bodies/emitter,step/emission,step/schedule}.wgsl',
      '!../../../shaders/draw/**',
      '!../../../shaders/ensemble/**',
      '!../../../shaders/kernels/write.wgsl',
      '!../../../shaders/step/adaptive/**',
      '!../../../shaders/{formulas,lyapunov}/**',
      '!../../../shaders/accumulators/{contacts,energy,tangent}.wgsl',
      '!../../../shaders/common/formula.wgsl',
      '!../../../shaders/*/*_support.wgsl',
      '!../../../shaders/contact/{impulse,obstacle,projection,resolve,separation,surfaces,time_of_impact}.wgsl',
      '!../../../shaders/contact/{moving,shells}/**',
      '!../../../shaders/accumulators/rolling.wgsl',
      '!../../../shaders/common/{fluid_drag,rotation}.wgsl',
      '!../../../shaders/contact/shapes/*.wgsl',
      '!../../../shaders/forces/{attractors,drag,sun,thrust}.wgsl',
      '!../../../shaders/step/{kick,linked,pin_motion}.wgsl',
    ],
    {
      eager: true,
      query: '?raw',
      import: 'default',
    },
  ),
  // Drawing needs this one of the links' files.
  'shaders/constraints/parameters.wgsl': linkParameters,
});

export interface ShaderVariant {
  /** A file under shaders/, without its extension. */
  root: string;
  /** The conditions of `@if`. One that is absent is false. */
  conditions?: Record<string, boolean>;
  /** The values of `import constants::NAME`. */
  constants?: Record<string, string | number>;
  /** The sources of modules that are made at run time, by their path under shaders/. */
  generated?: Record<string, string>;
}

export interface Shader {
  readonly label: string;
  readonly module: GPUShaderModule;
  /** The layouts of its structs and bindings. */
  readonly layouts: () => Layouts;
}

/** Resolves a variant's imports and conditions into plain WGSL. */
export function linkShader({ root, conditions, constants = {}, generated = {} }: ShaderVariant): string {
  const resolver = composeResolvers(
    cached(generated, 'parsed', () => new RecordResolver(generated, PARSING)),
    ...files,
    createConstantsResolver(constants, 'package'),
  );
  return linkRegistry({ resolver, rootModuleName: `./${root}.wgsl`, conditions, sourceMap: false }).dest.text;
}

async function compile(
  { device }: GpuContext,
  { root: label, conditions }: ShaderVariant,
  code: string,
): Promise<Shader> {
  device.pushErrorScope('validation');
  const expanded = unrolled(code);
  const module = device.createShaderModule({
    label,
    code: conditions?.runsBothBranches ? rotated(expanded) : expanded,
  });
  const error = await device.popErrorScope();
  if (error) throw new Error(`The shader ${label} did not compile: ${error.message}`);
  let layouts: Layouts | undefined;
  return { label, module, layouts: () => (layouts ??= reflect(code)) };
}

/** Links and compiles a shader. Variants that link to the same text share one module. */
export function loadShader(gpu: GpuContext, variant: ShaderVariant): Promise<Shader> {
  return cached(gpu, JSON.stringify(variant), async () => {
    if (variant.root.startsWith('draw/')) await import('./draw-files.ts');
    const code = linkShader(variant);
    return cached(gpu, code, () => compile(gpu, variant, code));
  });
}

export function computePipeline(
  { device }: GpuContext,
  { label, module }: Shader,
  layout: GPUPipelineLayout | 'auto' = 'auto',
): Promise<GPUComputePipeline> {
  return cached(module, 'compute', () =>
    device.createComputePipelineAsync({ label, layout, compute: { module } }).catch((error: unknown) => {
      throw new Error(`The shader ${label} did not compile: ${messageOf(error)}`);
    }),
  );
}
