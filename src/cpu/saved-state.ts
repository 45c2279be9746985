import { exitOf } from '../scene/bodies/edge-launch.ts';
import { FLYING } from '../simulation/fates.ts';
import {
  azimuthTurns,
  EXIT_SHIFT,
  FLAGS,
  hasDiverged,
  hasEnded,
  type SavedState,
} from '../simulation/saved-state.ts';
import { EXIT_GROUPS } from '../simulation/statistics.ts';
import type { Particle } from './common/particle.ts';
import { Vec3 } from './common/vector.ts';
import type { Stepper } from './step/stepper.ts';

function flagsOf(particle: Particle, stepper: Stepper): number {
  const body = stepper.scene.bodies[particle.bodyIndex]!;
  const exit = EXIT_GROUPS.indexOf(body.type === 'edge-launch' ? exitOf(body, particle.index) : 'other');
  const { fate, stop, held, inContact } = particle;
  const ended = stop && !held;
  return (
    fate |
    (stop ? FLAGS.stopped : 0) |
    (held ? FLAGS.held : 0) |
    (inContact ? FLAGS.inContact : 0) |
    (ended && stepper.isUnbound(particle) ? FLAGS.unbound : 0) |
    (ended && stepper.isDetached(particle) ? FLAGS.detached : 0) |
    (exit << EXIT_SHIFT)
  );
}

/** Fills a row that is still zero. */
export function saveParticle(particle: Particle, stepper: Stepper, state: SavedState, row: number): void {
  const { stop, goal, roll } = particle;
  const flags = flagsOf(particle, stepper);
  state.flags[row] = flags;
  state.counter[row] = hasEnded(flags) ? stop!.step : particle.life;
  if (!hasDiverged(flags)) {
    particle.position.store(state.position, row);
    (stop?.velocity ?? particle.displacement).store(state.motion, row);
  }
  if (particle.fate !== FLYING) state.fateTime[row] = particle.fateTime;
  // In binary floating point, the root of a square is exactly what was squared.
  state.farthestSquared[row] = particle.maxDistance * particle.maxDistance;
  state.turnPart[row] = particle.turns;
  particle.anchor?.store(state.anchor, row);
  goal?.position.store(state.goal, row);
  if (goal) state.arrival[row] = goal.arrival;
  roll?.spin.store(state.spin, row);
  if (roll) state.orientation.set([roll.axis.x, roll.axis.y, roll.axis.z, roll.scalar], 4 * row);
}

/** Overwrites a particle that has just been launched, for a clock at `steps`. */
export function loadParticle(particle: Particle, steps: number, state: SavedState, row: number): void {
  const { position, displacement, roll } = particle;
  const [flags, counter, arrival] = [state.flags[row]!, state.counter[row]!, state.arrival[row]];
  const ended = hasEnded(flags);
  particle.fate = flags & FLAGS.fate;
  particle.held = (flags & FLAGS.held) !== 0;
  particle.inContact = (flags & FLAGS.inContact) !== 0;
  particle.solved = particle.linked && steps > 0;
  particle.life = ended ? 0 : counter;
  position.load(state.position, row);
  displacement.load(state.motion, row);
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
  particle.maxDistance = Math.sqrt(state.farthestSquared[row]!);
  particle.turns = state.laps[row]! + state.turnPart[row]!;
  if (flags & FLAGS.addsAzimuth) particle.turns += azimuthTurns(position.x, position.y);
  particle.anchor &&= new Vec3().load(state.anchor, row);
  if (arrival) particle.goal = { position: new Vec3().load(state.goal, row), arrival };
  if (!roll) return;
  roll.spin.load(state.spin, row);
  roll.axis.load(state.orientation.subarray(4 * row), 0);
  roll.scalar = state.orientation[4 * row + 3]!;
}
