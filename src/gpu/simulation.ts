import { requireRange, type IdRange } from '../core/ranges.ts';
import { isLinked, particleCount } from '../scene/bodies/index.ts';
import type { Vector } from '../scene/fields.ts';
import type { Scene } from '../scene/schema.ts';
import { nextRoundingCheck } from '../simulation/accuracy/limits.ts';
import { requireSameStructure } from '../simulation/structure.ts';
import { Clock, type ClockState } from '../simulation/clock.ts';
import type { FateCounts } from '../simulation/fates.ts';
import { arrivalStep, goalOnRelease, isPin, requireTether, requireVector } from '../simulation/grab.ts';
import type { SavedState } from '../simulation/saved-state.ts';
import type { Simulation } from '../simulation/simulation.ts';
import type { Snapshot } from '../simulation/snapshot.ts';
import type { CollisionSolver } from './collisions/solver.ts';
import type { ConstraintSolver } from './constraints/solver.ts';
import type { GpuContext } from './device/context.ts';
import type { Tuning } from './device/tuning.ts';
import type { Partition, PartitionPlan } from './particles/partition.ts';
import { countFates, readSnapshot } from './particles/read.ts';
import { stepsPerDispatch, type Dispatch } from './particles/schedule.ts';
import { ParticleStore } from './particles/store.ts';
import type { StateTransfer } from './particles/transfer.ts';
import type { KernelArguments } from './shaders/kernels.ts';
import { GpuStepper } from './stepper.ts';

/** With fewer steps in a dispatch, loading and storing the particles takes much of its time. */
const EFFICIENT_FREE_STEPS = 128;

/** The classes that are loaded only for a scene with links, or with collisions. */
interface Solvers {
  ConstraintSolver?: typeof ConstraintSolver;
  CollisionSolver?: typeof CollisionSolver;
}

/** A running scene: a particle store, the solvers of its links and collisions, and the clock. */
export class GpuSimulation implements Simulation {
  scene: Scene;
  readonly store: ParticleStore;
  readonly constraintSolvers = new Map<Partition, ConstraintSolver>();
  clock: Clock;
  revision = 0;
  disposed = false;
  private readonly gpu: GpuContext;
  private readonly collisionSolver: CollisionSolver | undefined;
  private readonly stepper: GpuStepper;
  /** Once a count has found every particle stopped, steps only move the clock. */
  private allStopped = false;
  /** The number of calls that may have set a stopped particle going again. */
  private restarts = 0;

  /** Allocates the particles and spawns them. If the memory runs out, it throws and leaves nothing behind. */
  static async start(
    gpu: GpuContext,
    tuning: Tuning,
    scene: Scene,
    plans: readonly PartitionPlan[],
    solvers: Solvers,
  ): Promise<GpuSimulation> {
    const simulation = await gpu.allocating(
      `${particleCount(scene.bodies)} particles`,
      () => new GpuSimulation(gpu, tuning, scene, plans, solvers),
      (failed) => failed.dispose(),
    );
    try {
      simulation.reset();
      return simulation;
    } catch (error) {
      simulation.dispose();
      throw error;
    }
  }

  private constructor(
    gpu: GpuContext,
    tuning: Tuning,
    scene: Scene,
    plans: readonly PartitionPlan[],
    solvers: Solvers,
  ) {
    this.gpu = gpu;
    this.scene = scene;
    this.clock = new Clock(scene.dt);
    this.store = new ParticleStore(gpu, tuning, scene, plans);
    for (const partition of this.partitions)
      if (isLinked(scene.bodies[partition.bodyIndex]!))
        this.constraintSolvers.set(partition, new solvers.ConstraintSolver!(gpu, tuning, scene, partition));
    this.collisionSolver = solvers.CollisionSolver && new solvers.CollisionSolver(gpu, this.store, scene);
    this.stepper = new GpuStepper(this.store, this.constraintSolvers, this.collisionSolver);
  }

  get count(): number {
    return this.store.count;
  }

  get partitions(): readonly Partition[] {
    return this.store.partitions;
  }

  get efficientSteps(): number {
    return Math.min(EFFICIENT_FREE_STEPS, this.stepper.coupledBatchSteps);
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
    for (const solver of this.constraintSolvers.values()) solver.clearGoals();
    this.collisionSolver?.reset();
    this.store.spawn();
    this.refreshColours();
  }

  update(scene: Scene): void {
    this.requireUsable();
    requireSameStructure(this.scene, scene);
    if (scene.dt !== this.scene.dt) {
      this.lookAhead();
      this.store.submitAll('rescale', (slots) => ({ ...slots, stepsTaken: this.steps, newDt: scene.dt }));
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
      while (inFlight.length > this.store.tuning.submissionsInFlight) await inFlight.shift();
    }
    await this.gpu.idle();
  }

  hold(id: number, position: Vector, seconds = 0): void {
    requireVector('position', position);
    const arrival = arrivalStep(this, seconds);
    const { partition, firstSlot } = this.grab(id, { releases: 0, position, velocity: [0, 0, 0] });
    this.constraintSolvers.get(partition)?.setGoal(firstSlot, position, arrival);
  }

  release(id: number, velocity: Vector = [0, 0, 0]): void {
    requireVector('velocity', velocity);
    if (isPin(this, id)) return this.releasePin(id);
    this.grab(id, { releases: 1, position: [0, 0, 0], velocity });
    this.wake();
  }

  moveAnchor(id: number, position: Vector, seconds = 0): void {
    if (isPin(this, id)) return this.hold(id, position, seconds);
    requireTether(this, id);
    requireVector('position', position);
    const { partition, firstSlot } = this.slotOf(id);
    const { size, fields } = partition.layouts.Anchor;
    this.gpu.device.queue.writeBuffer(
      partition.anchors,
      size * firstSlot + fields.position!.offset,
      Float32Array.from(position),
    );
    this.constraintSolvers.get(partition)?.invalidate();
    this.revision++;
  }

  /** Call this after another kernel has changed the particles' positions and motions. */
  noteWritten(): void {
    this.wake();
    this.writeUniforms();
    this.refreshColours();
  }

  async countFates(): Promise<FateCounts> {
    this.requireUsable();
    const { restarts } = this;
    const counts = await countFates(this.store, this.steps);
    if (counts.moving === 0 && restarts === this.restarts) this.allStopped = true;
    return counts;
  }

  async read(range: IdRange = { firstId: 0, count: this.count }): Promise<Snapshot> {
    this.requireUsable();
    requireRange(range, this.count);
    this.lookAhead();
    return readSnapshot(this.store, this.scene, range, this.steps);
  }

  async save(state: SavedState): Promise<void> {
    const transfers = await this.transfersOf(state);
    await Promise.all([...transfers.map((transfer) => transfer.save()), this.collisionSolver?.save(state)]);
  }

  async restore(clock: ClockState, states: AsyncIterable<SavedState>): Promise<void> {
    for await (const state of states) {
      await Promise.all((await this.transfersOf(state)).map((transfer) => transfer.load()));
      this.collisionSolver?.load(state);
      // Writes that wait in the queue hold host memory.
      await this.gpu.idle();
    }
    this.clock = new Clock(this.scene.dt, clock);
    this.writeUniforms();
    this.refreshColours();
  }

  dispose(): void {
    this.disposed = true;
    for (const owner of [this.store, this.collisionSolver, ...this.constraintSolvers.values()])
      owner?.destroy();
  }

  private async transfersOf(state: SavedState): Promise<StateTransfer[]> {
    const { StateTransfer } = await import('./particles/transfer.ts');
    this.requireUsable();
    return this.store
      .slotsOf(state)
      .map(
        (slots) =>
          new StateTransfer(this.gpu, slots, this.constraintSolvers.get(slots.partition)?.goals, state),
      );
  }

  private slotOf(id: number): Dispatch<Partition> {
    this.requireUsable();
    const range = { firstId: id, count: 1 };
    requireRange(range, this.count);
    return this.store.slotsOf(range)[0]!;
  }

  private grab(
    id: number,
    action: Omit<KernelArguments['grab'], 'slot' | 'stepsTaken'>,
  ): Dispatch<Partition> {
    const dispatch = this.slotOf(id);
    this.store.submit('grab', [dispatch], ({ firstSlot }) => ({
      ...action,
      slot: firstSlot,
      stepsTaken: this.steps,
    }));
    this.constraintSolvers.get(dispatch.partition)?.invalidate();
    this.revision++;
    return dispatch;
  }

  private releasePin(id: number): void {
    const goal = goalOnRelease(this, id);
    if (!goal) return;
    const { partition, firstSlot } = this.slotOf(id);
    const solver = this.constraintSolvers.get(partition)!;
    solver.setGoal(firstSlot, goal.position, goal.arrival);
    solver.invalidate();
    this.revision++;
  }

  private lookAhead(): void {
    for (const solver of this.constraintSolvers.values()) solver.lookAhead(this.clock);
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
    this.store.writeUniforms(this.scene, this.clock);
    for (const solver of this.constraintSolvers.values()) solver.update(this.scene);
    this.collisionSolver?.update(this.scene);
  }

  /** A batch of no steps works out the speed and the sign of the energy, which drawing colours by. */
  private refreshColours(): void {
    this.submitSteps(0);
  }

  /** Takes every particle through up to `maxSteps` steps without yielding, and returns how many. */
  private submitBatch(maxSteps: number, onSubmitted?: () => void): number {
    this.requireUsable();
    const { tuning } = this.store;
    let steps = maxSteps;
    if (!this.allStopped) {
      const nextCheck = nextRoundingCheck(this.steps);
      // Large linked bodies take few steps at a time, so that the caller can wait in between.
      steps = Math.min(
        maxSteps,
        nextCheck - this.steps,
        stepsPerDispatch(this.count, tuning),
        tuning.submissionsInFlight * this.stepper.coupledBatchSteps,
      );
      this.submitSteps(steps, onSubmitted);
      if (this.steps + steps === nextCheck) this.store.checkRounding(nextCheck);
    }
    this.clock.steps += steps;
    return steps;
  }

  private submitSteps(steps: number, onSubmitted?: () => void): void {
    this.revision++;
    this.stepper.submit(this.clock, steps, onSubmitted);
  }
}
