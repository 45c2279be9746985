import { requireRange, type IdRange } from '../core/ranges.ts';
import type { Vector } from '../scene/fields.ts';
import type { Scene } from '../scene/schema.ts';
import { requireSameStructure } from '../scene/structure.ts';
import { Clock, type ClockState } from '../simulation/clock.ts';
import type { FateCounts } from '../simulation/fates.ts';
import { arrivalStep, isPin, requireTether, requireVector } from '../simulation/grab.ts';
import type { SavedState } from '../simulation/saved-state.ts';
import type { Simulation } from '../simulation/simulation.ts';
import { emptySnapshot, type Snapshot } from '../simulation/snapshot.ts';
import { ConstraintSolver } from './constraints/solver.ts';
import type { GpuContext } from './device/context.ts';
import { Readbacks } from './device/readback.ts';
import type { Tuning } from './device/tuning.ts';
import { Uniform } from './device/uniform.ts';
import { PART_BYTES, Partition, slotsOf, type PartitionPlan, type Task } from './particles/partition.ts';
import { fillSnapshot, takeCensus } from './particles/read.ts';
import { stepsPerDispatch, submissions, type Dispatch } from './particles/schedule.ts';
import { submitKernel } from './particles/submit.ts';
import { StateTransfer } from './particles/transfer.ts';
import { colliderValues, worldValues } from './particles/uniform-values.ts';
import type { KernelName, Kernels } from './shaders/kernels.ts';

const EFFICIENT_FREE_STEPS = 128;

type Plan = PartitionPlan & { kernels: Kernels };

export class GpuSimulation implements Simulation {
  scene: Scene;
  readonly count: number;
  readonly partitions: Partition[];
  readonly constraintSolvers = new Map<Partition, ConstraintSolver>();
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
      if (wiring)
        this.constraintSolvers.set(partition, new ConstraintSolver(gpu, tuning, scene, partition, wiring));
    }
  }

  get efficientSteps(): number {
    const linked = Array.from(this.constraintSolvers.values(), ({ batchSteps }) => batchSteps);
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
    for (const runner of this.constraintSolvers.values()) runner.forgetGoals();
    this.submitAll('seed', {});
    this.refreshColours();
  }

  update(scene: Scene): void {
    this.requireUsable();
    requireSameStructure(this.scene, scene);
    if (scene.dt !== this.scene.dt) {
      this.submitAll('retime', { firstStep: this.steps, newDt: scene.dt });
      this.clock.setTimeStep(scene.dt);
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
    this.clock.requireStepsInRange(steps);
    for (let left = steps; left > 0;) left -= this.submitBatch(left);
  }

  async step(steps: number): Promise<void> {
    this.clock.requireStepsInRange(steps);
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
    this.constraintSolvers.get(partition)?.aim(id - partition.firstId, position, arrival);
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

  async countFates(): Promise<FateCounts> {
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

  async save(state: SavedState): Promise<void> {
    await Promise.all(this.transfersOf(state).map((transfer) => transfer.save()));
  }

  async restore(moment: ClockState, states: AsyncIterable<SavedState>): Promise<void> {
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
    for (const { buffers } of this.constraintSolvers.values()) for (const buffer of buffers) buffer.destroy();
    for (const uniform of [this.world, this.colliders]) uniform?.buffer.destroy();
  }

  private transfersOf(state: SavedState): StateTransfer[] {
    this.requireUsable();
    return slotsOf(this.partitions, state).map(
      (slots) =>
        new StateTransfer(this.gpu, slots, this.constraintSolvers.get(slots.partition)?.goals, state),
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
    for (const runner of this.constraintSolvers.values()) runner.update(this.scene);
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
      this.constraintSolvers.values(),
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
      for (const runner of this.constraintSolvers.values()) runner.submit(firstStep, steps, afterEach);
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
