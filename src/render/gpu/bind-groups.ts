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

/** The binding numbers in shaders/draw/common/partition.wgsl. */
const PARTITION_BINDINGS = {
  positions: 0,
  solver: 1,
  listedLinks: 2,
  anchors: 3,
  records: 4,
  partitionInfo: 5,
};
export type PartitionBuffer = keyof typeof PARTITION_BINDINGS;

/** Creates and caches a pipeline's bind group 1 for each partition. */
export class PartitionBindGroups {
  private readonly device: GPUDevice;
  private readonly pipeline: GPUPipelineBase;
  private readonly used: readonly PartitionBuffer[];
  private readonly groups = new WeakMap<Partition, GPUBindGroup>();

  /** `used` lists the buffers that the pipeline reads. Its automatic layout accepts no others. */
  constructor(device: GPUDevice, pipeline: GPUPipelineBase, used: readonly PartitionBuffer[]) {
    this.device = device;
    this.pipeline = pipeline;
    this.used = used;
  }

  get(simulation: GpuSimulation, partition: Partition): GPUBindGroup {
    if (!this.groups.has(partition)) this.groups.set(partition, this.create(simulation, partition));
    return this.groups.get(partition)!;
  }

  private create({ constraintSolvers }: GpuSimulation, partition: Partition): GPUBindGroup {
    const solver = constraintSolvers.get(partition);
    const buffers: Record<PartitionBuffer, GPUBuffer | undefined> = {
      positions: partition.positions,
      solver: solver?.uniform.buffer,
      listedLinks: solver?.listedLinks,
      anchors: partition.anchors,
      records: partition.records,
      partitionInfo: partition.info.buffer,
    };
    const bindings = this.used.map((name) => [PARTITION_BINDINGS[name], { buffer: buffers[name]! }] as const);
    return bindGroupOf(this.device, this.pipeline, 1, Object.fromEntries(bindings));
  }
}
