import { bodySize, particleCount } from '../scene/bodies/index.ts';
import { InputError } from '../scene/errors.ts';
import type { Scene } from '../scene/schema.ts';
import { requireSameStructure } from '../scene/structure.ts';
import { Clock } from '../simulation/clock.ts';
import {
  FATES,
  INVALID,
  requireRange,
  type Backend,
  type Census,
  type IdRange,
  type Simulation,
} from '../simulation/simulation.ts';
import { emptySnapshot, type Snapshot } from '../simulation/snapshot.ts';
import { Particle } from './particle.ts';
import { Stepper } from './step.ts';

/** At about 300 bytes a particle, more would exhaust a JavaScript heap of 2 GB. */
const MAX_CPU_PARTICLES = 4_000_000;

/** The f64 reference. Given `ids` in rising order it simulates those particles alone, numbered from 0. */
export class CpuSimulation implements Simulation {
  scene: Scene;
  readonly count: number;
  readonly partitions: IdRange[];
  readonly efficientSteps = 16;
  stepper: Stepper;
  particles: Particle[] = [];
  private clock: Clock;
  private readonly ids: readonly number[] | undefined;

  constructor(scene: Scene, ids?: readonly number[]) {
    this.scene = scene;
    this.ids = ids;
    this.count = ids?.length ?? particleCount(scene.bodies);
    if (this.count > MAX_CPU_PARTICLES) {
      throw new InputError(
        `count: found ${this.count}; allowed on the CPU backend: at most ${MAX_CPU_PARTICLES}`,
      );
    }
    this.partitions = this.count > 0 ? [{ firstId: 0, count: this.count }] : [];
    this.stepper = new Stepper(scene);
    this.clock = new Clock(scene.dt);
    this.reset();
  }

  get steps(): number {
    return this.clock.steps;
  }

  get time(): number {
    return this.clock.time;
  }

  reset(): void {
    const { bodies, seed, dt } = this.scene;
    this.clock = new Clock(dt);
    let bodyIndex = 0;
    let firstId = 0;
    this.particles = Array.from({ length: this.count }, (_, slot) => {
      const id = this.ids?.[slot] ?? slot;
      while (id >= firstId + bodySize(bodies[bodyIndex]!)) firstId += bodySize(bodies[bodyIndex++]!);
      const particle = new Particle(seed, bodyIndex, id - firstId);
      this.stepper.launch(particle);
      return particle;
    });
  }

  async step(steps: number): Promise<void> {
    this.clock.requireRoomFor(steps);
    for (const particle of this.particles) this.stepper.advance(particle, this.clock, steps);
    this.clock.steps += steps;
  }

  update(scene: Scene): void {
    requireSameStructure(this.scene, scene);
    if (scene.dt !== this.scene.dt) {
      const retimed = new Stepper({ ...this.scene, dt: scene.dt });
      for (const particle of this.particles) {
        if (particle.inContact) particle.displacement.scale(scene.dt / this.scene.dt);
        else if (!particle.stop) retimed.setVelocity(particle, this.stepper.velocityOf(particle));
      }
      this.clock.changeStep(scene.dt);
    }
    this.scene = scene;
    this.stepper = new Stepper(scene);
  }

  async census(): Promise<Census> {
    const census = { fates: { flying: 0, landed: 0, escaped: 0, invalid: 0 }, moving: 0, particleSteps: 0 };
    for (const { fate, stop } of this.particles) {
      census.fates[FATES[fate]!]++;
      if (!stop) census.moving++;
      census.particleSteps += stop?.step ?? this.steps;
    }
    return census;
  }

  async read(range: IdRange = { firstId: 0, count: this.count }): Promise<Snapshot> {
    requireRange(range, this.count);
    const snapshot = emptySnapshot(range, Float64Array);
    for (let row = 0; row < range.count; row++) {
      const particle = this.particles[range.firstId + row]!;
      particle.position.store(snapshot.position, row);
      particle.displacement.store(snapshot.displacement, row);
      this.stepper.velocityOf(particle).store(snapshot.velocity, row);
      snapshot.life[row] = particle.life;
      snapshot.stopped[row] = particle.stop ? 1 : 0;
      snapshot.unbound[row] = this.stepper.isUnbound(particle) ? 1 : 0;
      snapshot.fate[row] = particle.fate;
      snapshot.fateTime[row] = particle.fateTime;
      snapshot.maxDistance[row] = particle.fate === INVALID ? NaN : particle.maxDistance;
      snapshot.turns[row] = particle.fate === INVALID ? NaN : particle.sweptAzimuth / (2 * Math.PI);
    }
    return snapshot;
  }

  dispose(): void {
    this.particles = [];
  }
}

export const cpuBackend: Backend = {
  kind: 'cpu',
  adapter: 'f64 reference',
  hardware: false,
  create: async (scene) => new CpuSimulation(scene),
};
