// What a particle records of its path. shaders/step/records.wgsl is the GPU's twin.
import type { Body } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { accumulatedColumnsOf, accumulatorsOf, type Column } from '../../simulation/columns.ts';
import { FINITE_RANGE, INVALID } from '../../simulation/fates.ts';
import type { Accumulated, Accumulator, StepSample } from '../common/accumulator.ts';
import type { FateEvent, Particle } from '../common/particle.ts';
import { azimuthOf, type Vec3 } from '../common/vector.ts';

const ACCUMULATORS = import.meta.glob<Accumulator>('../accumulators/*.ts', { eager: true });

/** A body's accumulated columns, and what updates them. */
export class Accumulators {
  private readonly columns: Column[];
  private readonly accumulators: Accumulator[];

  constructor(body: Body, scene: Scene) {
    this.columns = accumulatedColumnsOf(body, scene);
    this.accumulators = accumulatorsOf(this.columns).map(
      (name) => ACCUMULATORS[`../accumulators/${name}.ts`]!,
    );
  }

  /** The columns of a new life; undefined if the body has none. `energy` gives the life's energy per unit mass. */
  restart(energy: () => number): Accumulated | undefined {
    if (this.columns.length === 0) return undefined;
    const columns = Object.fromEntries(
      this.columns.map(({ name, width }) => [name, Array<number>(width).fill(0)]),
    ) as Accumulated;
    for (const accumulator of this.accumulators) accumulator.restart(columns, energy());
    return columns;
  }

  update(columns: Accumulated, step: StepSample): void {
    for (const accumulator of this.accumulators) accumulator.update(columns, step);
  }
}

/** Extends the turns and the greatest distance of a first life to a new position. */
export function extendPath(
  particle: Particle,
  azimuthBefore: number,
  position: Vec3,
  azimuth = azimuthOf(position),
): void {
  const turn = (azimuth - azimuthBefore) / (2 * Math.PI);
  particle.turns += turn - Math.round(turn);
  particle.maxDistance = Math.max(particle.maxDistance, position.length());
}

export function recordFate(
  particle: Particle,
  { fate, position, event = 0 }: FateEvent,
  time: number,
  azimuthBefore: number,
): void {
  particle.fate = fate;
  particle.fateTime = time;
  particle.event = event;
  if (fate !== INVALID) extendPath(particle, azimuthBefore, position);
  // Only an undefined start lies out of range, and no shorter step would help it.
  else if (particle.maxDistance >= FINITE_RANGE) particle.stepTooLong = false;
}
