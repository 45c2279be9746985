import { Clock } from '../simulation/clock.ts';
import type { CollisionSolver } from './collisions/solver.ts';
import type { ConstraintSolver } from './constraints/solver.ts';
import type { Partition } from './particles/partition.ts';
import type { ParticleStore } from './particles/store.ts';

/** Submits a batch of steps: the kernels of free particles, of links and of collisions, in their order. */
export class GpuStepper {
  private readonly store: ParticleStore;
  private readonly constraintSolvers: ReadonlyMap<Partition, ConstraintSolver>;
  private readonly collisionSolver: CollisionSolver | undefined;

  constructor(
    store: ParticleStore,
    constraintSolvers: ReadonlyMap<Partition, ConstraintSolver>,
    collisionSolver?: CollisionSolver,
  ) {
    this.store = store;
    this.constraintSolvers = constraintSolvers;
    this.collisionSolver = collisionSolver;
  }

  /** The steps that every linked or colliding partition can take in one submission; Infinity without any. */
  get coupledBatchSteps(): number {
    return Math.min(
      this.collisionSolver ? 1 : Infinity,
      ...Array.from(this.constraintSolvers.values(), ({ batchSteps }) => batchSteps),
    );
  }

  /** Particles that collide take one step at a time. The others take the batch at once. The caller moves the clock. */
  submit(clock: Clock, steps: number, onSubmitted?: () => void): void {
    const { store, collisionSolver } = this;
    const colliding = (steps > 0 && collisionSolver?.partitions) || [];
    const others = store.partitions.filter((partition) => !colliding.includes(partition));
    store.colliders?.prepareSteps({ firstStep: clock.steps, steps });
    this.stepPartitions(others, clock, steps, onSubmitted);
    if (!collisionSolver) return;
    for (const now = new Clock(clock.dt, clock); now.steps < clock.steps + steps; now.steps++) {
      this.stepPartitions(colliding, now, 1);
      collisionSolver.submit(now.steps + 1);
      for (const partition of colliding) this.constraintSolvers.get(partition)?.invalidate();
      onSubmitted?.();
    }
  }

  private stepPartitions(
    partitions: readonly Partition[],
    clock: Clock,
    steps: number,
    onSubmitted?: () => void,
  ): void {
    const batch = { firstStep: clock.steps, steps };
    const options = { steps, onSubmitted, partitions };
    const { maxFastPathSteps } = this.store.tuning;
    const onlyDeferred = Number(maxFastPathSteps > 0 && steps <= maxFastPathSteps);
    if (onlyDeferred) this.store.submitAll('fastStep', (slots) => ({ ...slots, ...batch }), options);
    this.store.submitAll('step', (slots) => ({ ...slots, ...batch, onlyDeferred }), options);
    for (const partition of partitions)
      this.constraintSolvers.get(partition)?.submit(clock, steps, onSubmitted);
  }
}
