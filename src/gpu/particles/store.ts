import type { IdRange } from '../../core/ranges.ts';
import type { Scene } from '../../scene/schema.ts';
import type { ClockState } from '../../simulation/clock.ts';
import { worldUniforms } from '../../simulation/uniforms.ts';
import type { ColliderStore } from '../contact/collider-store.ts';
import type { GpuContext } from '../device/context.ts';
import { ReadbackPool } from '../device/readback.ts';
import type { Tuning } from '../device/tuning.ts';
import { Uniform } from '../device/uniform.ts';
import type { KernelArguments, KernelName, Slots, StepBatch } from '../shaders/kernels.ts';
import { Partition, type PartitionPlan } from './partition.ts';
import { submissions, type Dispatch } from './schedule.ts';

export interface SubmitOptions {
  /** The kernel's group 1, if it has one. */
  output?: { bindGroup: GPUBindGroup };
  /** The steps that the kernel takes, which limit the slots in a submission. */
  steps?: number;
  /** Called after each submission. */
  onSubmitted?: () => void;
  /** The partitions to run over, if not all. */
  partitions?: readonly Partition[];
}

/**
 * Particles on the GPU: their partitions, the uniforms that those share, and the running of kernels over them. It has
 * no clock. A simulation and a batch of an ensemble each own one.
 */
export class ParticleStore {
  readonly count: number;
  readonly partitions: Partition[];
  readonly readbacks: ReadbackPool;
  readonly tuning: Tuning;
  /** `submit` prepares their motion for a kernel that takes steps. Whoever submits steps in another way must do so too. */
  readonly colliders: ColliderStore | undefined;
  private readonly device: GPUDevice;
  private readonly world: Uniform | undefined;

  /** Create it within `gpu.allocating`, which notices if the memory runs out. */
  constructor(gpu: GpuContext, tuning: Tuning, scene: Scene, plans: readonly PartitionPlan[]) {
    this.device = gpu.device;
    this.tuning = tuning;
    this.count = plans.reduce((sum, { count }) => sum + count, 0);
    this.readbacks = new ReadbackPool(gpu);
    const [worldLayout, colliderLayout] = ['sharedWorld', 'colliders'].map((name) =>
      Object.values(plans[0]?.kernels ?? {})
        .map(({ shader }) => shader.layouts().uniforms[name])
        .find(Boolean),
    );
    const Colliders = plans[0]?.ColliderStore;
    this.colliders = Colliders && colliderLayout && new Colliders(gpu.device, scene, colliderLayout);
    this.world = worldLayout && new Uniform(gpu.device, 'sharedWorld', worldLayout);
    this.partitions = plans.map(
      (plan) => new Partition(gpu, plan, scene.bodies[plan.bodyIndex]!, this.world!.buffer, this.colliders),
    );
  }

  writeUniforms(scene: Scene, clock: ClockState): void {
    this.world?.write(worldUniforms(scene, clock));
    this.colliders?.update(scene, clock);
    const timing = { ...clock, dt: scene.dt };
    for (const partition of this.partitions) partition.updateBody(scene.bodies[partition.bodyIndex]!, timing);
  }

  /** Where the particles of a range are stored. */
  slotsOf(range: IdRange): Dispatch<Partition>[] {
    return this.partitions.flatMap((partition) => {
      const firstId = Math.max(range.firstId, partition.firstId);
      const count = Math.min(range.firstId + range.count, partition.firstId + partition.count) - firstId;
      return count > 0 ? [{ partition, firstSlot: firstId - partition.firstId, count }] : [];
    });
  }

  /** Runs a kernel over every slot of the partitions that have it, in as many submissions as the work limit needs. */
  submitAll<Name extends KernelName>(
    name: Name,
    argumentsFor: (slots: Slots) => KernelArguments[Name],
    options: SubmitOptions = {},
  ): void {
    const partitions = (options.partitions ?? this.partitions).filter(({ kernels }) => kernels[name]);
    for (const dispatches of submissions(partitions, options.steps ?? 0, this.tuning))
      this.submit(name, dispatches, argumentsFor, options);
  }

  /** Runs a kernel in one submission, which may name each partition only once. */
  submit<Name extends KernelName>(
    name: Name,
    dispatches: readonly Dispatch<Partition>[],
    argumentsFor: (slots: Slots) => KernelArguments[Name],
    { output, onSubmitted }: SubmitOptions = {},
  ): void {
    const encoder = this.device.createCommandEncoder();
    const pass = encoder.beginComputePass({ label: name });
    if (output) pass.setBindGroup(1, output.bindGroup);
    for (const { partition, firstSlot, count } of dispatches) {
      const { pipeline, slotsPerThread } = partition.kernels[name]!;
      pass.setPipeline(pipeline());
      const values = argumentsFor({ firstSlot, count });
      if ('firstStep' in values) this.colliders?.prepareSteps(values as StepBatch);
      partition.bind(pass, name, values);
      pass.dispatchWorkgroups(Math.ceil(count / (this.tuning.workgroupSize * slotsPerThread)));
    }
    pass.end();
    this.device.queue.submit([encoder.finish()]);
    onSubmitted?.();
  }

  /** Starts every particle's first life. The uniforms must have been written. */
  spawn(): void {
    this.submitAll('spawn', (slots) => slots);
    this.checkRounding(0);
  }

  /** Flags the particles whose motion f32 is losing. Call it at each step count that `nextRoundingCheck` gives. */
  checkRounding(stepsTaken: number): void {
    this.submitAll('checkRounding', (slots) => ({ ...slots, stepsTaken }));
  }

  /** Runs a kernel that sums or lists every slot into one buffer of `size` bytes, and decodes that. */
  reduce<Result>(
    name: 'countFates' | 'statistics' | 'approach',
    size: number,
    decode: (bytes: ArrayBuffer) => Result,
  ): Promise<Result> {
    return this.readbacks.read(size, (output) => this.submitAll(name, (slots) => slots, { output }), decode);
  }

  destroy(): void {
    for (const owner of [...this.partitions, this.readbacks]) owner.destroy();
    this.colliders?.destroy();
    this.world?.buffer.destroy();
  }
}
