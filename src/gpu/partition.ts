import { isGenerated, type Body } from '../scene/bodies/index.ts';
import type { Points } from '../scene/bodies/points.ts';
import type { UniformValues } from '../scene/forces/definition.ts';
import type { IdRange } from '../simulation/simulation.ts';
import type { GpuContext } from './context.ts';
import { layoutsOf, type Kernels } from './kernels.ts';
import { bodyValues, materialValues } from './uniform-values.ts';
import { Uniform } from './uniform.ts';

/** The size of each of Place, Motion and Record in particle.wgsl. */
const PART_BYTES = 16;
/** A listed particle also keeps its start and its lightness, as bodies/points.wgsl reads them. */
const LISTED_WORDS = 7;
const LISTED_START_BYTES = 4 * LISTED_WORDS;

/** Anything smaller may be flushed to 0, which would make a very heavy particle a pin. */
const LEAST_NORMAL_F32 = 2 ** -126;

export function bytesPerParticle(body: Body): number {
  return 3 * PART_BYTES + (isGenerated(body) ? 0 : LISTED_START_BYTES);
}

export function particlesPerBinding(body: Body, bindingBytes: number): number {
  return Math.floor(bindingBytes / (isGenerated(body) ? PART_BYTES : LISTED_START_BYTES));
}

export interface PartitionPlan extends IdRange {
  bodyIndex: number;
  /** The index within the body of the first particle. */
  firstIndex: number;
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
}

function listedStarts(
  { positions, velocities, mass, pinned }: Points,
  { firstIndex, count }: PartitionPlan,
): Float32Array<ArrayBuffer> {
  const starts = new Float32Array(LISTED_WORDS * count);
  const pins = new Set(pinned);
  for (let slot = 0; slot < count; slot++) {
    const index = firstIndex + slot;
    const lightness = pins.has(index)
      ? 0
      : typeof mass === 'number'
        ? 1
        : Math.max(1 / mass[index]!, LEAST_NORMAL_F32);
    starts.set([...positions[index]!, ...(velocities?.[index] ?? [0, 0, 0]), lightness], LISTED_WORDS * slot);
  }
  return starts;
}

/** The buffers of one body's particles, or of as many of them as fit one binding. */
export class Partition implements IdRange {
  readonly firstId: number;
  readonly count: number;
  readonly bodyIndex: number;
  readonly kernels: Kernels;
  /** An array of `Place`. */
  readonly places: GPUBuffer;
  private readonly firstIndex: number;
  private readonly batch: Uniform;
  private readonly body: Uniform | undefined;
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
    const storage = (label: string, size: number): GPUBuffer =>
      device.createBuffer({ label, size, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST });
    const { uniforms } = kernels.seed.shader.layouts();

    this.batch = new Uniform(device, 'batch', uniforms.batch!);
    this.body = uniforms.body && new Uniform(device, 'body', uniforms.body);
    this.places = storage('places', plan.count * PART_BYTES);
    const listed = storage('listed', (isGenerated(body) ? 1 : plan.count) * LISTED_START_BYTES);
    if (!isGenerated(body)) device.queue.writeBuffer(listed, 0, listedStarts(body, plan));

    this.buffers = [
      this.batch.buffer,
      this.places,
      storage('motions', plan.count * PART_BYTES),
      storage('records', plan.count * PART_BYTES),
      // The shared layout wants a uniform bound even where there is none to read.
      (this.body ?? this.batch).buffer,
      listed,
    ];
    this.bindGroup = device.createBindGroup({
      layout: layoutsOf(gpu).particles,
      entries: [world.buffer, ...this.buffers, (colliders ?? world).buffer].map((buffer, binding) => ({
        binding,
        resource: { buffer },
      })),
    });
  }

  updateBody(body: Body): void {
    this.material = materialValues(body);
    if (isGenerated(body)) this.body?.write(bodyValues(body));
  }

  /** The batch uniform holds one value per submission, so this may be called only once for each. */
  bind(
    pass: GPUComputePassEncoder,
    { firstSlot, count }: Slots,
    { firstStep = 0, steps = 0, newDt = 0 }: Task,
  ): void {
    const { material, bodyIndex, firstIndex } = this;
    this.batch.write({ material, firstSlot, count, firstStep, steps, newDt, bodyIndex, firstIndex });
    pass.setBindGroup(0, this.bindGroup);
  }

  destroy(): void {
    for (const buffer of this.buffers) buffer.destroy();
  }
}
