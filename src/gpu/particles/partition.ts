import type { IdRange } from '../../core/ranges.ts';
import type { Timing } from '../../scene/bodies/emission.ts';
import { definitionOf, type Body } from '../../scene/bodies/index.ts';
import { materialUniforms } from '../../simulation/uniforms.ts';
import type { ColliderStore } from '../contact/collider-store.ts';
import { bindBuffers } from '../device/bind-group-layouts.ts';
import type { GpuContext } from '../device/context.ts';
import { Uniform } from '../device/uniform.ts';
import type { KernelArguments, KernelName, KernelSet } from '../shaders/kernels.ts';
import type { ParticleLayouts } from '../shaders/storage-layouts.ts';
import { bodyData } from './body-data.ts';
import type { PartitionRange } from './plan.ts';

/** Which particles a partition holds, and what steps them. */
export interface PartitionPlan extends PartitionRange, KernelSet {
  /** A map's table of values, which is bound in place of the body's own data. */
  table?: Uint32Array<ArrayBuffer>;
}

/** The buffers of one body's particles, or of as many of them as fit one binding. A slot is an index into them. */
export class Partition implements IdRange {
  readonly firstId: number;
  readonly count: number;
  readonly bodyIndex: number;
  readonly kernels: KernelSet['kernels'];
  readonly layouts: ParticleLayouts;
  /** What the kernels were compiled for. One that few runs need is added later. */
  readonly specialisation: KernelSet['specialisation'];
  /** A copy of `positions` that drawing takes in their place, while the view needs one. */
  painted: GPUBuffer | undefined;
  /** The arrays of shaders/common/bindings.wgsl. `anchors` has one unused entry unless the body is restrained. */
  readonly positions: GPUBuffer;
  readonly motions: GPUBuffer;
  readonly records: GPUBuffer;
  readonly anchors: GPUBuffer;
  /** `PartitionInfo`, which begins with the body's `Material`. */
  readonly info: Uniform;
  /** Group 0 of every kernel. */
  readonly bindGroup: GPUBindGroup;
  private readonly device: GPUDevice;
  private readonly firstIndex: number;
  private readonly parameters: Uniform;
  private readonly data: GPUBuffer;
  /** It holds the arguments of whichever kernel runs next. */
  private readonly args: GPUBuffer;
  /** The layout needs some texture even in a scene without meshes. */
  private readonly noTrees: GPUTexture | undefined;

  constructor(gpu: GpuContext, plan: PartitionPlan, body: Body, world: GPUBuffer, colliders?: ColliderStore) {
    const { device } = gpu;
    const { count, kernels, layouts } = plan;
    this.device = device;
    this.firstId = plan.firstId;
    this.count = count;
    this.bodyIndex = plan.bodyIndex;
    this.firstIndex = plan.firstIndex;
    this.kernels = kernels;
    this.layouts = layouts;
    this.specialisation = plan.specialisation;

    const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, VERTEX } = GPUBufferUsage;
    const storage = (label: string, size: number, more = 0): GPUBuffer =>
      device.createBuffer({ label, size, usage: STORAGE | COPY_SRC | COPY_DST | more });
    // The library hands the positions to other renderers, as vertices.
    this.positions = storage('positions', count * layouts.PositionStatus.size, VERTEX);
    this.motions = storage('motions', count * layouts.Motion.size);
    this.records = storage('records', count * layouts.Record.size);
    this.anchors = storage('anchors', (plan.restrained ? count : 1) * layouts.Anchor.size);
    const data = plan.table ?? bodyData(body, layouts, plan.firstIndex, count);
    this.data = storage('body data', data.byteLength);
    device.queue.writeBuffer(this.data, 0, data);

    const { partitionInfo, sharedBody } = kernels.spawn!.shader.layouts().uniforms;
    this.info = new Uniform(device, 'partition', partitionInfo!);
    this.parameters = new Uniform(device, 'body', sharedBody!);
    const argumentSizes = Object.values(kernels).map(
      ({ shader }) => shader.layouts().uniforms.args?.size ?? 0,
    );
    this.args = device.createBuffer({
      label: 'args',
      size: Math.max(...argumentSizes),
      usage: UNIFORM | COPY_DST,
    });

    const { info, positions, motions, records, parameters, anchors, args } = this;
    const trees =
      colliders?.trees ??
      (this.noTrees = device.createTexture({
        size: [1, 1],
        format: 'rgba32uint',
        usage: GPUTextureUsage.TEXTURE_BINDING,
      }));
    this.bindGroup = bindBuffers(gpu, 'particles', [
      world,
      info.buffer,
      positions,
      motions,
      records,
      parameters.buffer,
      this.data,
      // The layout needs some uniform here even in a scene without colliders.
      colliders?.uniform.buffer ?? world,
      anchors,
      args,
      trees.createView(),
    ]);
  }

  updateBody(body: Body, timing: Timing): void {
    const { bodyIndex, firstIndex } = this;
    this.info.write({ material: materialUniforms(body), bodyIndex, firstIndex });
    this.parameters.write(definitionOf(body).uniforms(body, timing));
  }

  /** Sets group 0 and a kernel's arguments. A uniform holds one value per submission, so call this once in each. */
  bind<Name extends KernelName>(
    pass: GPUComputePassEncoder,
    name: Name,
    values: KernelArguments[Name],
  ): void {
    this.device.queue.writeBuffer(this.args, 0, this.kernels[name]!.encodeArguments(values));
    pass.setBindGroup(0, this.bindGroup);
  }

  destroy(): void {
    const { positions, motions, records, anchors, info, parameters, data, args } = this;
    for (const buffer of [positions, motions, records, anchors, info.buffer, parameters.buffer, data, args])
      buffer.destroy();
    this.painted?.destroy();
    this.noTrees?.destroy();
  }
}
