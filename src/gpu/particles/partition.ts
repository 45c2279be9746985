import type { IdRange } from '../../core/ranges.ts';
import type { Body } from '../../scene/bodies/index.ts';
import type { Vector } from '../../scene/fields.ts';
import type { UniformValues } from '../../scene/forces/definition.ts';
import type { ConstraintLayout } from '../constraints/layout.ts';
import type { GpuContext } from '../device/context.ts';
import { Uniform } from '../device/uniform.ts';
import { layoutsOf, type Kernels } from '../shaders/kernels.ts';
import { listedData } from './body-data.ts';
import { bodyValues, materialValues } from './uniform-values.ts';

/** The size of each struct in particle.wgsl. The record of a ball that rolls is three times that. */
export const PART_BYTES = 16;

export interface PartitionPlan extends IdRange {
  bodyIndex: number;
  /** The index within the body of the first particle. */
  firstIndex: number;
  wiring: ConstraintLayout | undefined;
  /** In place of what the body lists: a map's table and cells. */
  listed?: Uint32Array<ArrayBuffer>;
}

/** A run of slots within a partition. */
export interface Slots {
  firstSlot: number;
  count: number;
}

/** What a dispatch does with its slots: the rest of `Batch` in bindings.wgsl. */
export interface Task {
  firstStep?: number;
  steps?: number;
  newDt?: number;
  aim?: Vector;
  releases?: number;
}

const NO_TASK: Required<Task> = { firstStep: 0, steps: 0, newDt: 0, aim: [0, 0, 0], releases: 0 };

/** Where the particles of a range are stored. */
export function slotsOf(
  partitions: readonly Partition[],
  range: IdRange,
): (Slots & { partition: Partition })[] {
  return partitions.flatMap((partition) => {
    const firstId = Math.max(range.firstId, partition.firstId);
    const count = Math.min(range.firstId + range.count, partition.firstId + partition.count) - firstId;
    return count > 0 ? [{ partition, firstSlot: firstId - partition.firstId, count }] : [];
  });
}

/** The buffers of one body's particles, or of as many of them as fit one binding. */
export class Partition implements IdRange {
  readonly firstId: number;
  readonly count: number;
  readonly bodyIndex: number;
  readonly kernels: Kernels;
  /** An array of `Place`. */
  readonly positions: GPUBuffer;
  readonly motions: GPUBuffer;
  readonly records: GPUBuffer;
  /** An array of `Anchor`; one unused entry unless the body is restrained. */
  readonly anchors: GPUBuffer;
  private readonly firstIndex: number;
  /** It begins with the body's `Material`. */
  readonly batch: Uniform;
  private readonly body: Uniform;
  private readonly bindGroup: GPUBindGroup;
  private readonly buffers: GPUBuffer[];
  private material: UniformValues = {};

  constructor(
    gpu: GpuContext,
    plan: PartitionPlan,
    body: Body,
    kernels: Kernels,
    world: Uniform,
    colliders: Uniform | undefined,
  ) {
    const { device } = gpu;
    ({
      firstId: this.firstId,
      count: this.count,
      bodyIndex: this.bodyIndex,
      firstIndex: this.firstIndex,
    } = plan);
    this.kernels = kernels;
    const { STORAGE, COPY_SRC, COPY_DST, VERTEX } = GPUBufferUsage;
    const storage = (label: string, size: number, more = 0): GPUBuffer =>
      device.createBuffer({ label, size, usage: STORAGE | COPY_SRC | COPY_DST | more });
    const { uniforms, structs } = kernels.seed.shader.layouts();

    this.batch = new Uniform(device, 'batch', uniforms.batch!);
    this.body = new Uniform(device, 'body', uniforms.sharedBody!);
    // The library hands these to other renderers.
    this.positions = storage('places', plan.count * PART_BYTES, VERTEX);
    this.motions = storage('motions', plan.count * PART_BYTES);
    this.records = storage('records', plan.count * structs.Record!.size);
    this.anchors = storage('anchors', (kernels.restrained ? plan.count : 1) * PART_BYTES);
    const data = plan.listed ?? listedData(body, plan.firstIndex, plan.count);
    const listed = storage('listed', data.byteLength);
    device.queue.writeBuffer(listed, 0, data);

    this.buffers = [this.batch.buffer, this.positions, this.motions, this.records, this.body.buffer, listed];
    // The shared layout wants a uniform bound for the colliders even where there is none to read.
    this.bindGroup = device.createBindGroup({
      layout: layoutsOf(gpu).particles,
      entries: [world.buffer, ...this.buffers, (colliders ?? world).buffer, this.anchors].map(
        (buffer, binding) => ({ binding, resource: { buffer } }),
      ),
    });
  }

  updateBody(body: Body): void {
    this.material = materialValues(body);
    this.body.write(bodyValues(body));
  }

  /** The batch uniform holds one value per submission, so this may be called only once for each. */
  bind(pass: GPUComputePassEncoder, { firstSlot, count }: Slots, task: Task): void {
    const { material, bodyIndex, firstIndex } = this;
    this.batch.write({ ...NO_TASK, ...task, material, firstSlot, count, bodyIndex, firstIndex });
    pass.setBindGroup(0, this.bindGroup);
  }

  destroy(): void {
    for (const buffer of [...this.buffers, this.anchors]) buffer.destroy();
  }
}
