import type { Vector } from '../scene/fields.ts';
import type { Scene } from '../scene/schema.ts';
import { requireSameStructure } from '../scene/structure.ts';
import { Clock, type Moment } from '../simulation/clock.ts';
import { arrivalStep, isPin, requireTether, requireVector } from '../simulation/handling.ts';
import { requireRange, type Census, type IdRange, type Simulation } from '../simulation/simulation.ts';
import { emptySnapshot, type Snapshot } from '../simulation/snapshot.ts';
import type { State } from '../simulation/state.ts';
import type { GpuContext } from './context.ts';
import { fillSnapshot, takeCensus } from './inspect.ts';
import type { KernelName, Kernels } from './kernels.ts';
import { LinkRunner } from './link-runner.ts';
import { PART_BYTES, Partition, slotsOf, type PartitionPlan, type Task } from './partition.ts';
import { Readbacks } from './readback.ts';
import { stepsPerDispatch, submissions, type Dispatch } from './schedule.ts';
import { StateTransfer } from './state.ts';
import { submitKernel } from './submit.ts';
import type { Tuning } from './tuning.ts';
import { colliderValues, worldValues } from './uniform-values.ts';
import { Uniform } from './uniform.ts';

const EFFICIENT_FREE_STEPS = 128;

type Plan = PartitionPlan & { kernels: Kernels };

export class GpuSimulation implements Simulation {
  scene: Scene;
  readonly count: number;
  readonly partitions: Partition[];
  readonly linkRunners = new Map<Partition, LinkRunner>();
  readonly readbacks: Readbacks;
  clock: Clock;
  revision = 0;
  disposed = false;
  private readonly gpu: GpuContext;
  private readonly tuning: Tuning;
  private readonly world: Uniform | undefined;
  private readonly colliders: Uniform | undefined;
  /** The partitions that have free particles. */
  private readonly free: Partition[];
  /** Once a census has found every particle stopped, steps only move the clock. */
  private allStopped = false;
  /** Counts what may set a stopped particle going again. */
  private restarts = 0;

  /** Allocates the partitions and seeds them. If the device has no room, it throws and leaves nothing behind. */
  static async start(
    gpu: GpuContext,
    tuning: Tuning,
    scene: Scene,
    plans: readonly Plan[],
  ): Promise<GpuSimulation> {
    let simulation: GpuSimulation | undefined;
    try {
      const what = `${plans.reduce((sum, { count }) => sum + count, 0)} particles`;
      const made = await gpu.allocating(
        what,
        () => (simulation = new GpuSimulation(gpu, tuning, scene, plans)),
      );
      made.reset();
      return made;
    } catch (error) {
      simulation?.dispose();
      throw error;
    }
  }

  private constructor(gpu: GpuContext, tuning: Tuning, scene: Scene, plans: readonly Plan[]) {
    this.gpu = gpu;
    this.tuning = tuning;
    this.scene = scene;
    this.count = plans.reduce((sum, { count }) => sum + count, 0);
    this.clock = new Clock(scene.dt);
    this.readbacks = new Readbacks(gpu);
    const { step, ropes, together, particles, fly } = plans[0]?.kernels ?? {};
    const { sharedWorld, colliders } =
      (step ?? ropes ?? together ?? particles ?? fly)?.shader.layouts().uniforms ?? {};
    this.world = sharedWorld && new Uniform(gpu.device, 'world', sharedWorld);
    this.colliders = colliders && new Uniform(gpu.device, 'colliders', colliders);
    this.partitions = plans.map(
      (plan) =>
        new Partition(gpu, plan, scene.bodies[plan.bodyIndex]!, plan.kernels, this.world!, this.colliders),
    );
    this.free = this.partitions.filter(({ kernels }) => kernels.step);
    for (const [index, partition] of this.partitions.entries()) {
      const { wiring } = plans[index]!;
      if (wiring) this.linkRunners.set(partition, new LinkRunner(gpu, tuning, scene, partition, wiring));
    }
  }

  get efficientSteps(): number {
    const linked = Array.from(this.linkRunners.values(), ({ batchSteps }) => batchSteps);
    return Math.min(EFFICIENT_FREE_STEPS, ...linked);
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
    this.wake();
    this.writeUniforms();
    for (const runner of this.linkRunners.values()) runner.forgetGoals();
    this.submitAll('seed', {});
    this.refreshColours();
  }

  update(scene: Scene): void {
    this.requireUsable();
    requireSameStructure(this.scene, scene);
    if (scene.dt !== this.scene.dt) {
      this.submitAll('retime', { firstStep: this.steps, newDt: scene.dt });
      this.clock.changeStep(scene.dt);
    }
    const physicsChanged =
      scene.dt !== this.scene.dt || JSON.stringify(scene.forces) !== JSON.stringify(this.scene.forces);
    // Rest lengths, radii and tethers show in the picture.
    const bodiesChanged = scene.bodies !== this.scene.bodies;
    this.scene = scene;
    this.writeUniforms();
    if (physicsChanged || bodiesChanged) this.refreshColours();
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
      while (inFlight.length > this.tuning.submissionsInFlight) await inFlight.shift();
    }
    await this.gpu.idle();
  }

  hold(id: number, position: Vector, seconds = 0): void {
    requireVector('position', position);
    const arrival = arrivalStep(this, seconds);
    const partition = this.grip(id, { aim: position });
    this.linkRunners.get(partition)?.aim(id - partition.firstId, position, arrival);
  }

  release(id: number, velocity: Vector = [0, 0, 0]): void {
    requireVector('velocity', velocity);
    if (isPin(this, id)) return;
    this.grip(id, { aim: velocity, releases: 1 });
    this.wake();
  }

  moveAnchor(id: number, position: Vector, seconds = 0): void {
    if (isPin(this, id)) return this.hold(id, position, seconds);
    requireTether(this, id);
    requireVector('position', position);
    const { anchors, firstId } = this.partitionOf(id);
    this.gpu.device.queue.writeBuffer(anchors, PART_BYTES * (id - firstId), Float32Array.from(position));
    this.revision++;
  }

  async census(): Promise<Census> {
    this.requireUsable();
    const { restarts } = this;
    const census = await takeCensus(this, this.tuning);
    if (census.moving === 0 && restarts === this.restarts) this.allStopped = true;
    return census;
  }

  async read(range: IdRange = { firstId: 0, count: this.count }): Promise<Snapshot> {
    this.requireUsable();
    requireRange(range, this.count);
    const snapshot = emptySnapshot(range, Float32Array, this.scene.bodies);
    await fillSnapshot(this, this.tuning, snapshot);
    return snapshot;
  }

  async save(state: State): Promise<void> {
    await Promise.all(this.transfersOf(state).map((transfer) => transfer.save()));
  }

  async restore(moment: Moment, states: AsyncIterable<State>): Promise<void> {
    for await (const state of states) {
      await Promise.all(this.transfersOf(state).map((transfer) => transfer.load()));
      // Writes that wait in the queue hold host memory.
      await this.gpu.idle();
    }
    this.clock = new Clock(this.scene.dt, moment);
    this.writeUniforms();
    this.refreshColours();
  }

  dispose(): void {
    this.disposed = true;
    for (const owner of [...this.partitions, this.readbacks]) owner.destroy();
    for (const { buffers } of this.linkRunners.values()) for (const buffer of buffers) buffer.destroy();
    for (const uniform of [this.world, this.colliders]) uniform?.buffer.destroy();
  }

  private transfersOf(state: State): StateTransfer[] {
    this.requireUsable();
    return slotsOf(this.partitions, state).map(
      (slots) => new StateTransfer(this.gpu, slots, this.linkRunners.get(slots.partition)?.goals, state),
    );
  }

  private partitionOf(id: number): Partition {
    this.requireUsable();
    requireRange({ firstId: id, count: 1 }, this.count);
    return this.partitions.findLast(({ firstId }) => firstId <= id)!;
  }

  private grip(id: number, task: Task): Partition {
    const partition = this.partitionOf(id);
    const dispatch = { partition, firstSlot: id - partition.firstId, count: 1 };
    this.submit('grip', [dispatch], { ...task, firstStep: this.steps });
    this.revision++;
    return partition;
  }

  private wake(): void {
    this.allStopped = false;
    this.restarts++;
  }

  private requireUsable(): void {
    if (this.disposed) throw new Error('The simulation has been disposed.');
    this.gpu.requireHealthy();
  }

  private writeUniforms(): void {
    this.world?.write(worldValues(this.scene, this.clock));
    this.colliders?.write({ all: this.scene.colliders.map(colliderValues) });
    for (const partition of this.partitions) partition.updateBody(this.scene.bodies[partition.bodyIndex]!);
    for (const runner of this.linkRunners.values()) runner.update(this.scene);
  }

  /** A batch of no steps works out the speed and the sign of the energy that drawing reads. */
  private refreshColours(): void {
    this.submitAll('step', { firstStep: this.steps });
  }

  /** Takes every particle through up to `most` steps without yielding, and returns how many. */
  private submitBatch(most: number, afterEach?: () => void): number {
    this.requireUsable();
    // Large linked bodies take few steps at a time, so that the caller can wait in between.
    const batches = Array.from(
      this.linkRunners.values(),
      ({ batchSteps }) => this.tuning.submissionsInFlight * batchSteps,
    );
    const steps = this.allStopped
      ? most
      : Math.min(most, stepsPerDispatch(this.count, this.tuning), ...batches);
    if (!this.allStopped) this.submitAll('step', { firstStep: this.steps, steps }, afterEach);
    this.clock.steps += steps;
    return steps;
  }

  private submitAll(kernel: KernelName, task: Task, afterEach?: () => void): void {
    this.revision++;
    const { firstStep = 0, steps = 0 } = task;
    for (const dispatches of submissions(
      kernel === 'step' ? this.free : this.partitions,
      steps,
      this.tuning,
    )) {
      this.submit(kernel, dispatches, task);
      afterEach?.();
    }
    if (kernel === 'step')
      for (const runner of this.linkRunners.values()) runner.submit(firstStep, steps, afterEach);
  }

  submit(
    kernel: KernelName,
    dispatches: readonly Dispatch<Partition>[],
    task: Task,
    output?: { bindGroup: GPUBindGroup },
  ): void {
    submitKernel(this.gpu.device, this.tuning.workgroupSize, kernel, dispatches, task, output);
  }
}
