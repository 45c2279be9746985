import { particleCount } from '../scene/bodies/index.ts';
import type { Scene } from '../scene/schema.ts';
import { requireSameStructure } from '../scene/structure.ts';
import { Clock } from '../simulation/clock.ts';
import {
  pieces,
  requireRange,
  type Census,
  type IdRange,
  type Simulation,
} from '../simulation/simulation.ts';
import { emptySnapshot, type Snapshot } from '../simulation/snapshot.ts';
import type { GpuContext } from './context.ts';
import { decodeCensus, decodeReports } from './decode.ts';
import type { KernelName, Kernels } from './kernels.ts';
import { Partition, type PartitionPlan, type Task } from './partition.ts';
import { Readback } from './readback.ts';
import { stepsPerDispatch, submissions, type Dispatch } from './schedule.ts';
import type { Tuning } from './tuning.ts';
import { colliderValues, worldValues } from './uniform-values.ts';
import { Uniform } from './uniform.ts';

/** Enough queued to hide a slow round trip, and little enough that stopping is prompt. */
const SUBMISSIONS_IN_FLIGHT = 4;
/** 4 MiB of reports. */
const REPORTS_PER_READ = 65_536;
const COUNTED_PER_THREAD = 64;

export class GpuSimulation implements Simulation {
  scene: Scene;
  readonly count: number;
  readonly partitions: Partition[];
  readonly efficientSteps = 128;
  /** Grows whenever the particles change, so that a picture of them knows when it is stale. */
  revision = 0;
  private readonly gpu: GpuContext;
  private readonly tuning: Tuning;
  private readonly world: Uniform | undefined;
  private readonly colliders: Uniform | undefined;
  private readonly spareCensusBuffers: Readback[] = [];
  private clock: Clock;
  /** Once a census has found every particle stopped, steps only move the clock. */
  private allStopped = false;
  private resets = 0;
  private disposed = false;

  constructor(
    gpu: GpuContext,
    tuning: Tuning,
    scene: Scene,
    plans: readonly (PartitionPlan & { kernels: Kernels })[],
  ) {
    this.gpu = gpu;
    this.tuning = tuning;
    this.scene = scene;
    this.count = particleCount(scene.bodies);
    this.clock = new Clock(scene.dt);
    const { sharedWorld, colliders } = plans[0]?.kernels.step.shader.layouts().uniforms ?? {};
    this.world = sharedWorld && new Uniform(gpu.device, 'world', sharedWorld);
    this.colliders = colliders && new Uniform(gpu.device, 'colliders', colliders);
    this.partitions = plans.map(
      (plan) =>
        new Partition(gpu, plan, scene.bodies[plan.bodyIndex]!, plan.kernels, this.world!, this.colliders),
    );
  }

  get steps(): number {
    return this.clock.steps;
  }

  get time(): number {
    return this.clock.time;
  }

  reset(): void {
    this.requireUsable();
    this.clock = new Clock(this.scene.dt);
    this.allStopped = false;
    this.resets++;
    this.writeUniforms();
    this.submitAll('seed', {});
    this.refreshColours();
  }

  update(scene: Scene): void {
    this.requireUsable();
    requireSameStructure(this.scene, scene);
    if (scene.dt !== this.scene.dt) {
      this.submitAll('retime', { newDt: scene.dt });
      this.clock.changeStep(scene.dt);
    }
    const physicsChanged =
      scene.dt !== this.scene.dt || JSON.stringify(scene.forces) !== JSON.stringify(this.scene.forces);
    this.scene = scene;
    this.writeUniforms();
    if (physicsChanged) this.refreshColours();
  }

  /** Queues steps and returns at once. The caller keeps the queue short. */
  enqueueSteps(steps: number): void {
    this.clock.requireRoomFor(steps);
    for (let left = steps; left > 0;) left -= this.submitBatch(left);
  }

  async step(steps: number): Promise<void> {
    this.clock.requireRoomFor(steps);
    const inFlight: Promise<unknown>[] = [];
    for (let left = steps; left > 0;) {
      left -= this.submitBatch(left, () => inFlight.push(this.gpu.device.queue.onSubmittedWorkDone()));
      while (inFlight.length > SUBMISSIONS_IN_FLIGHT) await inFlight.shift();
    }
    await this.gpu.idle();
  }

  async census(): Promise<Census> {
    this.requireUsable();
    const layout = this.partitions[0]?.kernels.census.shader.layouts().structs.Totals;
    if (!layout)
      return { fates: { flying: 0, landed: 0, escaped: 0, invalid: 0 }, moving: 0, particleSteps: 0 };
    const { steps, resets } = this;
    const totals = this.spareCensusBuffers.pop() ?? new Readback(this.gpu, 'census', layout.size);
    try {
      for (const dispatches of submissions(this.partitions, 0, this.tuning))
        this.submit('census', dispatches, {}, totals);
      const census = await totals.take((bytes) => decodeCensus(bytes, layout, this.count, steps));
      if (census.moving === 0 && resets === this.resets) this.allStopped = true;
      return census;
    } finally {
      if (this.disposed) totals.destroy();
      else this.spareCensusBuffers.push(totals);
    }
  }

  async read(range: IdRange = { firstId: 0, count: this.count }): Promise<Snapshot> {
    this.requireUsable();
    requireRange(range, this.count);
    const snapshot = emptySnapshot(range, Float32Array);
    const size = Math.min(REPORTS_PER_READ, this.tuning.maxWorkgroups * this.tuning.workgroupSize);
    // Everything is submitted before anything is awaited, so all rows belong to one step.
    const reads = this.partitions.flatMap((partition) => {
      const firstId = Math.max(range.firstId, partition.firstId);
      const end = Math.min(range.firstId + range.count, partition.firstId + partition.count);
      return [...pieces({ firstId, count: end - firstId }, size)].map((piece) =>
        this.readPiece(partition, piece, snapshot),
      );
    });
    await Promise.all(reads);
    return snapshot;
  }

  dispose(): void {
    this.disposed = true;
    for (const owner of [...this.partitions, ...this.spareCensusBuffers]) owner.destroy();
    for (const uniform of [this.world, this.colliders]) uniform?.buffer.destroy();
  }

  private async readPiece(
    partition: Partition,
    { firstId, count }: IdRange,
    snapshot: Snapshot,
  ): Promise<void> {
    const layout = partition.kernels.report.shader.layouts().structs.Report!;
    const reports = new Readback(this.gpu, 'reports', count * layout.size);
    try {
      this.submit('report', [{ partition, firstSlot: firstId - partition.firstId, count }], {}, reports);
      await reports.take((bytes) => decodeReports(bytes, layout, snapshot, firstId - snapshot.firstId));
    } finally {
      reports.destroy();
    }
  }

  private requireUsable(): void {
    if (this.disposed) throw new Error('The simulation has been disposed.');
    this.gpu.requireHealthy();
  }

  private writeUniforms(): void {
    this.world?.write(worldValues(this.scene, this.clock));
    this.colliders?.write({ all: this.scene.colliders.map(colliderValues) });
    for (const partition of this.partitions) partition.updateBody(this.scene.bodies[partition.bodyIndex]!);
  }

  /** A batch of no steps works out the speed and the sign of the energy that drawing reads. */
  private refreshColours(): void {
    this.submitAll('step', { firstStep: this.steps });
  }

  /** Takes every particle through up to `most` steps without yielding, and returns how many. */
  private submitBatch(most: number, afterEach?: () => void): number {
    this.requireUsable();
    const steps = this.allStopped ? most : Math.min(most, stepsPerDispatch(this.count, this.tuning));
    if (!this.allStopped) this.submitAll('step', { firstStep: this.steps, steps }, afterEach);
    this.clock.steps += steps;
    return steps;
  }

  private submitAll(kernel: KernelName, task: Task, afterEach?: () => void): void {
    this.revision++;
    for (const dispatches of submissions(this.partitions, task.steps ?? 0, this.tuning)) {
      this.submit(kernel, dispatches, task);
      afterEach?.();
    }
  }

  private submit(
    kernel: KernelName,
    dispatches: readonly Dispatch<Partition>[],
    task: Task,
    output?: Readback,
  ): void {
    const { device } = this.gpu;
    const perWorkgroup = this.tuning.workgroupSize * (kernel === 'census' ? COUNTED_PER_THREAD : 1);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass({ label: kernel });
    if (output) pass.setBindGroup(1, output.bindGroup);
    for (const dispatch of dispatches) {
      pass.setPipeline(dispatch.partition.kernels[kernel].pipeline);
      dispatch.partition.bind(pass, dispatch, task);
      pass.dispatchWorkgroups(Math.ceil(dispatch.count / perWorkgroup));
    }
    pass.end();
    device.queue.submit([encoder.finish()]);
  }
}
