import type { VariableDefinition } from 'webgpu-utils';
import { cached } from '../../core/cache.ts';
import type { GpuContext } from '../../gpu/device/context.ts';
import { tuningFor } from '../../gpu/device/tuning.ts';
import { Uniform } from '../../gpu/device/uniform.ts';
import type { Partition } from '../../gpu/particles/partition.ts';
import { shapeModule } from '../../gpu/shaders/generated.ts';
import { loadShader, type Shader } from '../../gpu/shaders/loader.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { MAX_COLLIDERS } from '../../scene/colliders/index.ts';
import type { Size } from '../sizes.ts';

const SHADER_NAMES = [
  'strip',
  'colliders',
  'cloth',
  'balls',
  'lights',
  'flatten',
  'fade',
  'inherit',
  'splat',
  'strokes',
  'survey',
  'expose',
  'glow',
  'compose',
] as const;
export type Shaders = Record<(typeof SHADER_NAMES)[number], Shader>;

export const DRAW_CONSTANTS = {
  ITEMS_PER_WORKGROUP: 2048,
  STROKE_WORKGROUP_SIZE: 256,
  SEGMENTS: 192,
  SURFACE_LANES: 6,
  WIRE_SIDES: 6,
  // Odd, so that one row of quads straddles a capsule's equator.
  COLLIDER_GRID: 41,
  MAX_COLLIDERS,
  MAX_LIGHTS: 65,
};
/** The side of a workgroup in the passes that run over the picture. */
const TILE = 8;

export async function loadDrawShaders(gpu: GpuContext): Promise<Shaders> {
  // A software adapter runs a few threads to their end before the next, so only those few read memory in order.
  const { fusedWorkgroupSize: WORKGROUP_SIZE, skipsUntakenBranches } = tuningFor(gpu);
  const conditions = { hasOrientation: true, hasSpin: true, runsBothBranches: !skipsUntakenBranches };
  const constants = Object.fromEntries(
    Object.entries({ ...DRAW_CONSTANTS, WORKGROUP_SIZE }).map(([name, value]) => [name, `${value}u`]),
  );
  const generated = shapeModule();
  const entries = SHADER_NAMES.map(async (name) => [
    name,
    await loadShader(gpu, { root: `draw/${name}`, constants, conditions, generated }),
  ]);
  return Object.fromEntries(await Promise.all(entries)) as Shaders;
}

/** By binding number. */
export type Resources = Record<number, GPUBindingResource>;

export function bindGroupOf(
  device: GPUDevice,
  pipeline: GPUPipelineBase,
  group: number,
  resources: Resources,
): GPUBindGroup {
  return device.createBindGroup({
    layout: pipeline.getBindGroupLayout(group),
    entries: Object.entries(resources).map(([binding, resource]) => ({ binding: Number(binding), resource })),
  });
}

/** A pipeline's group 1 for each partition: those of the bindings in body.wgsl that it reads. */
export class BodyGroups {
  private readonly groups = new WeakMap<Partition, GPUBindGroup>();
  private readonly groupOf: (buffers: (GPUBuffer | undefined)[]) => GPUBindGroup;

  constructor(device: GPUDevice, pipeline: GPUPipelineBase, bindings: readonly number[]) {
    this.groupOf = (buffers) =>
      bindGroupOf(
        device,
        pipeline,
        1,
        Object.fromEntries(bindings.map((binding) => [binding, { buffer: buffers[binding]! }])),
      );
  }

  of({ constraintSolvers: linkRunners }: GpuSimulation, partition: Partition): GPUBindGroup {
    const links = linkRunners.get(partition);
    const group =
      this.groups.get(partition) ??
      this.groupOf([
        partition.positions,
        links?.uniform.buffer,
        links?.listedLinks,
        partition.anchors,
        partition.records,
        partition.info.buffer,
      ]);
    this.groups.set(partition, group);
    return group;
  }
}

/** A compute pipeline with its group 0. */
export class ComputeStage {
  readonly pipeline: GPUComputePipeline;
  private readonly bindGroup: GPUBindGroup;

  constructor(
    device: GPUDevice,
    { label, module }: Shader,
    resources: Resources,
    stage: Omit<GPUProgrammableStage, 'module'> = {},
  ) {
    this.pipeline = cached(module, JSON.stringify(stage), () =>
      device.createComputePipeline({ label, layout: 'auto', compute: { module, ...stage } }),
    );
    this.bindGroup = bindGroupOf(device, this.pipeline, 0, resources);
  }

  run(pass: GPUComputePassEncoder, workgroups: number, rows = 1): void {
    pass.setPipeline(this.pipeline);
    pass.setBindGroup(0, this.bindGroup);
    pass.dispatchWorkgroups(workgroups, rows);
  }

  runOver(pass: GPUComputePassEncoder, { width, height }: Size): void {
    this.run(pass, Math.ceil(width / TILE), Math.ceil(height / TILE));
  }
}

/** Owns the buffers and textures of one picture size. */
export class Allocations {
  private readonly device: GPUDevice;
  private readonly owned: { destroy(): void }[] = [];

  constructor(device: GPUDevice) {
    this.device = device;
  }

  own<Resource extends { destroy(): void }>(resource: Resource): Resource {
    this.owned.push(resource);
    return resource;
  }

  storage(label: string, size: number): GPUBufferBinding {
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    return {
      buffer: this.own(this.device.createBuffer({ label, size, usage: STORAGE | COPY_SRC | COPY_DST })),
    };
  }

  uniform(label: string, definition: VariableDefinition): Uniform {
    const uniform = new Uniform(this.device, label, definition);
    this.owned.push(uniform.buffer);
    return uniform;
  }

  texture(descriptor: GPUTextureDescriptor): GPUTextureView {
    return this.own(this.device.createTexture(descriptor)).createView();
  }

  destroy(): void {
    for (const resource of this.owned) resource.destroy();
  }
}
