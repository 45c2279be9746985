import { link } from 'wesl/core';
import { makeShaderDataDefinitions, type ShaderDataDefinitions } from 'webgpu-utils';
import { cached } from '../../core/cache.ts';
import { messageOf } from '../../core/errors.ts';
import type { GpuContext } from '../device/context.ts';
import { unrolled } from './unroll.ts';

const SOURCES = Object.fromEntries(
  Object.entries(
    import.meta.glob<string>('../../../shaders/**/*.wgsl', { eager: true, query: '?raw', import: 'default' }),
  ).map(([path, source]) => [path.replace('../../../shaders/', ''), source]),
);

export interface ShaderVariant {
  /** A file under shaders/, without its extension. */
  root: string;
  /** For `@if`. One that is absent is false. */
  conditions?: Record<string, boolean>;
  /** What `import constants::NAME` gives. */
  constants?: Record<string, string | number>;
  /** Modules made at run time, by file name. */
  generated?: Record<string, string>;
}

export interface Shader {
  readonly label: string;
  readonly module: GPUShaderModule;
  /** The layouts of its structs and bindings. */
  readonly layouts: () => ShaderDataDefinitions;
}

/** The reflection sizes an array only by a constant that comes before it, and the linker keeps no such order. */
export function reflect(code: string): ShaderDataDefinitions {
  const wholeConstant = /^const \w+ = \d+u;/gm;
  return makeShaderDataDefinitions(
    [...(code.match(wholeConstant) ?? []), code.replaceAll(wholeConstant, '')].join('\n'),
  );
}

async function compile({ device }: GpuContext, label: string, code: string): Promise<Shader> {
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ label, code: unrolled(code) });
  const error = await device.popErrorScope();
  if (error) throw new Error(`The shader ${label} did not compile: ${error.message}`);
  let layouts: ShaderDataDefinitions | undefined;
  return { label, module, layouts: () => (layouts ??= reflect(code)) };
}

/** Links and compiles a shader. Variants that link to the same text share one module. */
export function loadShader(gpu: GpuContext, variant: ShaderVariant): Promise<Shader> {
  return cached(gpu, JSON.stringify(variant), async () => {
    const { root, conditions, constants, generated } = variant;
    const { dest: code } = await link({
      weslSrc: { ...SOURCES, ...generated },
      rootModuleName: `./${root}.wgsl`,
      conditions,
      constants,
      keepComments: false,
      sourceMap: false,
    });
    return cached(gpu, code, () => compile(gpu, root, code));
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
