import { requireRange, type IdRange } from '../core/ranges.ts';
import { locateParticle, particleCount } from '../scene/bodies/index.ts';
import { collides, hasCollisions } from '../scene/collisions.ts';
import type { Vector } from '../scene/fields.ts';
import type { Scene } from '../scene/schema.ts';
import { requireSameStructure } from '../simulation/structure.ts';
import { Clock, type ClockState } from '../simulation/clock.ts';
import { FATES, FLYING, zeroCounts, type FateCounts } from '../simulation/fates.ts';
import { arrivalStep, goalOnRelease, isPin, requireTether, requireVector } from '../simulation/grab.ts';
import type { SavedState } from '../simulation/saved-state.ts';
import type { Simulation } from '../simulation/simulation.ts';
import { emptySnapshot, markMissing, type Snapshot } from '../simulation/snapshot.ts';
import { CollisionSolver } from './collisions/solver.ts';
import { readColumns, restoreParticle } from './columns.ts';
import type { Particle } from './common/particle.ts';
import { azimuthOf, Vec3 } from './common/vector.ts';
import { populate, type Population } from './population.ts';
import { advance } from './step/phases.ts';
import { extendPath } from './step/records.ts';
import { Stepper } from './step/stepper.ts';

/**
 * The f64 reference. Given `ids` in rising order it exposes only those particles, renumbered from 0, and simulates
 * only them and their islands, unless any of them collides.
 */
export class CpuSimulation implements Simulation {
  scene: Scene;
  readonly count: number;
  readonly partitions: IdRange[];
  readonly efficientSteps: number;
  stepper: Stepper;
  population!: Population;
  clock: Clock;
  revision = 0;
  collisionSolver: CollisionSolver | undefined;
  private revisionOfKicks = -1;
  private readonly ids: readonly number[] | undefined;

  constructor(scene: Scene, ids?: readonly number[]) {
    this.scene = scene;
    this.ids = ids;
    this.count = ids?.length ?? particleCount(scene.bodies);
    this.partitions = this.count > 0 ? [{ firstId: 0, count: this.count }] : [];
    this.stepper = new Stepper(scene);
    this.clock = new Clock(scene.dt);
    this.reset();
    this.efficientSteps = this.population.islands.length > 0 || this.collisionSolver ? 1 : 16;
  }

  get particles(): readonly Particle[] {
    return this.population.selected;
  }

  get steps(): number {
    return this.clock.steps;
  }

  get time(): number {
    return this.clock.time;
  }

  reset(): void {
    this.revision++;
    this.clock = new Clock(this.scene.dt);
    this.stepper.forces.time = 0;
    const { scene, ids } = this;
    const collidesWithRest = (id: number): boolean =>
      collides(scene.bodies[locateParticle(scene.bodies, id).bodyIndex]!, scene);
    const takesAll = hasCollisions(scene) && (ids?.some(collidesWithRest) ?? true);
    this.population = populate(scene, takesAll ? undefined : ids);
    const { all } = this.population;
    if (takesAll && ids) this.population.selected = ids.map((id) => all[id]!);
    this.collisionSolver = takesAll ? new CollisionSolver(scene, this.population) : undefined;
    for (const particle of all) {
      this.stepper.spawn(particle);
      if (particle.emitted) particle.makeAbsent(0);
    }
  }

  async step(steps: number): Promise<void> {
    this.clock.requireStepsInRange(steps);
    const { collisionSolver } = this;
    if (!collisionSolver) return this.advanceApart(steps);
    for (let step = 0; step < steps; step++) {
      this.advanceApart(1);
      collisionSolver.resolve(this.stepper);
    }
  }

  update(scene: Scene): void {
    requireSameStructure(this.scene, scene);
    if (scene.dt !== this.scene.dt) {
      const rescaled = new Stepper({ ...this.scene, dt: scene.dt }, this.time);
      this.lookAhead();
      for (const particle of this.population.all) {
        const velocity = this.stepper.velocityOf(particle);
        if (particle.kick) particle.solved = false;
        if (particle.constrained) particle.displacement.scale(scene.dt / this.scene.dt);
        else if (!particle.stop) rescaled.setVelocity(particle, velocity);
      }
      this.clock.setTimeStep(scene.dt);
      this.revision++;
    }
    this.scene = scene;
    this.stepper = new Stepper(scene, this.time);
    this.revisionOfKicks = -1;
  }

  /** Sets the clock without moving anything, for a state that is copied in from elsewhere. */
  skipTo(steps: number): void {
    this.clock.steps = steps;
    this.stepper.forces.time = this.time;
  }

  hold(id: number, position: Vector, seconds = 0): void {
    requireRange({ firstId: id, count: 1 }, this.count);
    requireVector('position', position);
    const goal = { position: new Vec3(...position), arrival: arrivalStep(this, seconds) };
    const particle = this.particles[id]!;
    if (particle.diverged) return;
    if (particle.linked) {
      if (!particle.held) particle.displacement.set(0, 0, 0);
      particle.goal = goal;
    } else {
      if (particle.fate === FLYING) extendPath(particle, azimuthOf(particle.position), goal.position);
      particle.position.copy(goal.position);
      particle.displacement.set(0, 0, 0);
      particle.stop = { step: 0, velocity: new Vec3() };
    }
    particle.held = true;
    this.revision++;
  }

  release(id: number, velocity: Vector = [0, 0, 0]): void {
    requireVector('velocity', velocity);
    if (isPin(this, id)) return this.releasePin(id);
    const particle = this.particles[id]!;
    if (particle.diverged || !(particle.held || particle.stop)) return;
    Object.assign(particle, { held: false, inContact: false, stop: undefined });
    this.stepper.setVelocity(particle, new Vec3(...velocity));
    this.revision++;
  }

  moveAnchor(id: number, position: Vector, seconds = 0): void {
    if (isPin(this, id)) return this.hold(id, position, seconds);
    requireTether(this, id);
    requireVector('position', position);
    this.particles[id]!.anchor = new Vec3(...position);
    this.revision++;
  }

  async countFates(): Promise<FateCounts> {
    const counts = zeroCounts();
    for (const { fate, stop, emitted, absent, stepTooLong, roundingLoss } of this.particles) {
      if (!absent) counts.fates[FATES[fate]!]++;
      if (!stop || emitted) counts.moving++;
      if (stepTooLong) counts.stepTooLong++;
      if (roundingLoss) counts.roundingLoss++;
      counts.particleSteps += stop && !emitted ? stop.step : this.steps;
    }
    return counts;
  }

  async read(range: IdRange = { firstId: 0, count: this.count }): Promise<Snapshot> {
    requireRange(range, this.count);
    this.lookAhead();
    const snapshot = emptySnapshot(range, 64, this.scene);
    readColumns(this.particlesIn(range), this.stepper, 'snapshot', snapshot);
    return markMissing(snapshot);
  }

  async save(state: SavedState): Promise<void> {
    readColumns(this.particlesIn(state), this.stepper, 'checkpoint', state);
  }

  async restore(saved: ClockState, states: AsyncIterable<SavedState>): Promise<void> {
    this.clock = new Clock(this.scene.dt, saved);
    this.stepper.forces.time = this.time;
    for await (const state of states)
      for (let row = 0; row < state.count; row++)
        restoreParticle(this.particles[state.firstId + row]!, this.clock, state, row);
    this.revision++;
  }

  dispose(): void {
    this.population = { selected: [], all: [], islands: [] };
    this.collisionSolver = undefined;
  }

  /** Steps each free particle and each island by itself. */
  private advanceApart(steps: number): void {
    for (const particle of this.population.all)
      if (particle.emitted || (!particle.linked && !particle.stop))
        advance(this.stepper, [particle], this.clock, steps);
    for (const island of this.population.islands) island.advance(this.stepper, this.clock, steps);
    this.clock.steps += steps;
    this.revision += steps;
    this.stepper.forces.time = this.time;
  }

  private releasePin(id: number): void {
    const goal = goalOnRelease(this, id);
    if (!goal) return;
    this.particles[id]!.goal = { ...goal, position: new Vec3(...goal.position) };
    this.revision++;
  }

  private lookAhead(): void {
    if (this.revisionOfKicks === this.revision) return;
    for (const island of this.population.islands) island.lookAhead(this.stepper, this.clock);
    this.revisionOfKicks = this.revision;
  }

  private particlesIn({ firstId, count }: IdRange): Particle[] {
    return this.particles.slice(firstId, firstId + count);
  }
}
