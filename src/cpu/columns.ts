// How the reference reads and restores each column of simulation/columns.ts.
import { MAX_NEIGHBOURS } from '../scene/collisions.ts';
import type { ClockState } from '../simulation/clock.ts';
import {
  columnsFor,
  type AccumulatedName,
  type ColumnName,
  type Columns,
  type Reals,
} from '../simulation/columns.ts';
import { FLYING } from '../simulation/fates.ts';
import {
  ABSENT_EXIT,
  azimuthTurns,
  EXIT_SHIFT,
  FLAGS,
  hasDiverged,
  hasEnded,
  type SavedState,
} from '../simulation/saved-state.ts';
import { EXIT_GROUPS, exitGroupOf } from '../simulation/statistics.ts';
import type { Particle } from './common/particle.ts';
import { Vec3 } from './common/vector.ts';
import { exponentOf } from './lyapunov/exponent.ts';
import type { Stepper } from './step/stepper.ts';

type Reader = (particle: Particle, stepper: Stepper) => number | Vec3 | readonly number[] | undefined;

function flagsOf(particle: Particle, stepper: Stepper): number {
  const { fate, stop, held, inContact, bodyIndex, index } = particle;
  const exit = particle.absent
    ? ABSENT_EXIT
    : EXIT_GROUPS.indexOf(exitGroupOf(stepper.scene.bodies[bodyIndex]!, index));
  const ended = stop && !held;
  return (
    fate |
    (stop ? FLAGS.stopped : 0) |
    (held ? FLAGS.held : 0) |
    (inContact ? FLAGS.inContact : 0) |
    (ended && stepper.isUnbound(particle) ? FLAGS.unbound : 0) |
    (ended && stepper.isDetached(particle) ? FLAGS.detached : 0) |
    (particle.stepTooLong ? FLAGS.stepTooLong : 0) |
    (particle.roundingLoss ? FLAGS.roundingLoss : 0) |
    (exit << EXIT_SHIFT)
  );
}

function loadsOf({ contactLoads }: Particle): [partner: number, load: Vec3][] {
  return [...(contactLoads ?? [])].toSorted(([a], [b]) => a - b);
}

/** A reader gives undefined to leave the row as it is. An accumulated column needs none. */
const READERS: Record<Exclude<ColumnName, AccumulatedName>, Reader> = {
  position: (particle) => (particle.diverged ? undefined : particle.position),
  velocity: (particle, stepper) => stepper.velocityOf(particle),
  displacement: ({ displacement }) => displacement,
  motion: (particle) => (particle.diverged ? undefined : (particle.stop?.velocity ?? particle.displacement)),
  life: ({ life }) => life,
  stopped: ({ stop }) => Number(stop !== undefined),
  unbound: (particle, stepper) => Number(stepper.isUnbound(particle)),
  stepTooLong: ({ stepTooLong }) => Number(stepTooLong),
  roundingLoss: ({ roundingLoss }) => Number(roundingLoss),
  fate: ({ fate }) => fate,
  fateTime: ({ fate, fateTime }) => (fate === FLYING ? undefined : fateTime),
  maxDistance: ({ maxDistance }) => maxDistance,
  // In binary floating point, the root of a square is exactly the number that was squared.
  maxDistanceSquared: ({ maxDistance }) => maxDistance * maxDistance,
  turns: ({ turns }) => turns,
  turnOffset: ({ turns }) => turns,
  anchor: ({ anchor }) => anchor,
  goal: ({ goal }) => goal?.position,
  flags: flagsOf,
  windings: () => 0,
  counter: ({ stop, held, emitted, life }) => (stop && !held && !emitted ? stop.step : life),
  arrival: ({ goal }) => goal?.arrival,
  positionLow: () => undefined,
  displacementLow: () => undefined,
  event: ({ event }) => event,
  absent: ({ absent }) => Number(absent),
  energy: (particle, stepper) => stepper.observe(particle).energy,
  energyError: (particle, stepper) =>
    stepper.observe(particle).energy - particle.accumulated!.startEnergy[0]!,
  contactPartners: (particle) => loadsOf(particle).map(([partner]) => partner + 1),
  contactLoads: (particle) => loadsOf(particle).flatMap(([, { x, y, z }]) => [x, y, z]),
  lyapunov: ({ accumulated }) => (accumulated?.tangent ? exponentOf(accumulated) : undefined),
  brokenLinks: ({ brokenLinks }) => brokenLinks,
};

/** Fills each of a use's columns that `target` has, with a row for each particle. */
export function readColumns<Use extends 'snapshot' | 'checkpoint'>(
  particles: readonly Particle[],
  stepper: Stepper,
  use: Use,
  target: Columns<Use>,
): void {
  for (const { name, width } of columnsFor(use)) {
    const values = (target as Partial<Record<string, Reals>>)[name];
    if (!values) continue;
    const read: Reader =
      (READERS as Partial<Record<string, Reader>>)[name] ??
      (({ accumulated }) => accumulated?.[name as AccumulatedName]);
    for (const [row, particle] of particles.entries()) {
      const value = read(particle, stepper);
      if (typeof value === 'number') values[row] = value;
      else if (value instanceof Vec3) value.store(values, row);
      else if (value) values.set(value, width * row);
    }
  }
}

/** Overwrites a particle that has just been spawned. */
export function restoreParticle(particle: Particle, clock: ClockState, state: SavedState, row: number): void {
  const { position, displacement, accumulated = {} } = particle;
  const [flags, counter] = [state.flags[row]!, state.counter[row]!];
  const ended = hasEnded(flags);
  particle.fate = flags & FLAGS.fate;
  particle.held = (flags & FLAGS.held) !== 0;
  particle.inContact = (flags & FLAGS.inContact) !== 0;
  particle.stepTooLong = (flags & FLAGS.stepTooLong) !== 0;
  particle.roundingLoss = (flags & FLAGS.roundingLoss) !== 0;
  particle.solved = particle.linked && clock.steps > (particle.kick ? clock.epochStep : 0);
  particle.life = ended && !particle.emitted ? 0 : counter;
  particle.absent = ((flags >> EXIT_SHIFT) & ABSENT_EXIT) === ABSENT_EXIT;
  position.load(state.position, row);
  displacement.load(state.motion, row);
  if (state.positionLow) position.add(new Vec3().load(state.positionLow, row));
  if (state.displacementLow) displacement.add(new Vec3().load(state.displacementLow, row));
  particle.stop = undefined;
  if (flags & FLAGS.stopped) {
    particle.stop = { step: ended ? counter : 0, velocity: new Vec3().copy(displacement) };
    displacement.set(0, 0, 0);
  }
  if (hasDiverged(flags)) {
    particle.park(counter);
    if (!particle.linked) position.set(NaN, NaN, NaN);
  }
  particle.fateTime = particle.fate === FLYING ? NaN : state.fateTime[row]!;
  particle.event = state.event?.[row] ?? 0;
  particle.brokenLinks = state.brokenLinks?.[row] ?? 0;
  particle.maxDistance = Math.sqrt(state.maxDistanceSquared[row]!);
  particle.turns = state.windings[row]! + state.turnOffset[row]!;
  if (flags & FLAGS.addsAzimuth) particle.turns += azimuthTurns(position.x, position.y);

  const { anchor, goal, arrival } = state;
  if (anchor) particle.anchor = new Vec3().load(anchor, row);
  if (goal && arrival?.[row]) particle.goal = { position: new Vec3().load(goal, row), arrival: arrival[row] };
  const partners = state.contactPartners?.subarray(MAX_NEIGHBOURS * row, MAX_NEIGHBOURS * (row + 1));
  for (const [at, partner] of partners?.entries() ?? [])
    if (partner > 0)
      (particle.contactLoads ??= new Map()).set(
        partner - 1,
        new Vec3().load(state.contactLoads!, MAX_NEIGHBOURS * row + at),
      );
  for (const [name, values] of Object.entries<number[]>(accumulated)) {
    // A column that a checkpoint leaves out keeps its value for a new life.
    const saved = (state as object as Partial<Record<string, Reals>>)[name];
    if (saved) for (const at of values.keys()) values[at] = saved[row * values.length + at]!;
  }
}
