import type { StructDefinition } from 'webgpu-utils';
import { bindGroupLayoutsOf } from '../../gpu/device/bind-group-layouts.ts';
import type { GpuContext } from '../../gpu/device/context.ts';
import type { Partition } from '../../gpu/particles/partition.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';

/** The resources of a bind group, by binding number. */
export type Bindings = Record<number, GPUBindingResource>;

export function bindGroupOf(
  device: GPUDevice,
  pipeline: GPUPipelineBase,
  group: number,
  bindings: Bindings,
): GPUBindGroup {
  return device.createBindGroup({
    layout: pipeline.getBindGroupLayout(group),
    entries: Object.entries(bindings).map(([binding, resource]) => ({ binding: Number(binding), resource })),
  });
}

/** The layout of a kernel that reads a uniform and one of a partition's buffers, and writes to a readback. */
export function queryLayoutOf(gpu: GpuContext): GPUPipelineLayout {
  const entries = (['uniform', 'read-only-storage'] as const).map((type, binding) => ({
    binding,
    visibility: GPUShaderStage.COMPUTE,
    buffer: { type },
  }));
  const bindGroupLayouts = [gpu.device.createBindGroupLayout({ entries }), bindGroupLayoutsOf(gpu).output];
  return gpu.device.createPipelineLayout({ bindGroupLayouts });
}

/** The binding numbers in shaders/draw/common/partition.wgsl and breakage.wgsl, and in solids/cloth.wgsl. */
const PARTITION_BINDINGS = {
  positions: 0,
  solver: 1,
  listedLinks: 2,
  anchors: 3,
  records: 4,
  partitionInfo: 5,
  recordWords: 6,
  breakableLinks: 7,
  triangles: 8,
  firstInFan: 9,
  fans: 10,
};
export type PartitionBuffer = keyof typeof PARTITION_BINDINGS;

/** The override constants of shaders/draw/common/breakage.wgsl. */
export function breakageConstants({ layouts }: Partition): Record<string, number> {
  const { size, fields } = layouts.Record;
  return fields.brokenLinks
    ? { RECORD_WORDS: size / 4, BROKEN_LINKS_WORD: fields.brokenLinks.offset / 4 }
    : {};
}

/** Creates and caches a pipeline's bind group 1 for each partition. */
export class PartitionBindGroups {
  private readonly device: GPUDevice;
  private readonly pipeline: GPUPipelineBase;
  private readonly used: readonly PartitionBuffer[];
  private readonly triangleLayout: StructDefinition | undefined;
  private readonly groups = new WeakMap<GPUBuffer, Map<number, GPUBindGroup>>();

  /** `used` lists the buffers that the pipeline reads. Its automatic layout accepts no others. A mesh needs `triangleLayout`. */
  constructor(
    device: GPUDevice,
    pipeline: GPUPipelineBase,
    used: readonly PartitionBuffer[],
    triangleLayout?: StructDefinition,
  ) {
    this.triangleLayout = triangleLayout;
    this.device = device;
    this.pipeline = pipeline;
    this.used = used;
  }

  /** With `slots`, the group binds only that range of the positions. */
  get(
    simulation: GpuSimulation,
    partition: Partition,
    slots = { first: 0, count: partition.count },
  ): GPUBindGroup {
    const positions = partition.painted ?? partition.positions;
    const groups = this.groups.get(positions) ?? new Map<number, GPUBindGroup>();
    this.groups.set(positions, groups);
    if (!groups.has(slots.first)) groups.set(slots.first, this.create(simulation, partition, slots));
    return groups.get(slots.first)!;
  }

  private create(
    { constraintSolvers }: GpuSimulation,
    partition: Partition,
    slots: { first: number; count: number },
  ): GPUBindGroup {
    const solver = constraintSolvers.get(partition);
    const buffers: Partial<Record<PartitionBuffer, GPUBuffer | undefined>> = {
      positions: partition.painted ?? partition.positions,
      solver: solver?.uniform.buffer,
      listedLinks: solver?.listedLinks,
      anchors: partition.anchors,
      records: partition.records,
      partitionInfo: partition.info.buffer,
      recordWords: partition.records,
      breakableLinks: solver?.listedLinks,
      ...(this.triangleLayout && solver?.triangleBuffers(this.triangleLayout)),
    };
    const { size } = partition.layouts.PositionStatus;
    const range = { offset: size * slots.first, size: size * slots.count };
    const bindings = this.used.map(
      (name) =>
        [PARTITION_BINDINGS[name], { buffer: buffers[name]!, ...(name === 'positions' && range) }] as const,
    );
    return bindGroupOf(this.device, this.pipeline, 1, Object.fromEntries(bindings));
  }
}
