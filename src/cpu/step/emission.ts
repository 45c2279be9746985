// The births and removals of an emitter's particles. shaders/step/emission.wgsl is the GPU's twin.
import { emissionOf } from '../../scene/bodies/index.ts';
import { Clock } from '../../simulation/clock.ts';
import { FLYING } from '../../simulation/fates.ts';
import type { Particle } from '../common/particle.ts';
import { meanDecay } from '../common/verlet.ts';
import { Vec3 } from '../common/vector.ts';
import { wholeEnergy } from './escape.ts';
import type { Stepper } from './stepper.ts';

/** The time in s of an absent particle's birth, or of a present one's removal. It is infinite after the last life. */
function nextChange({ scene }: Stepper, { bodyIndex, index, life, absent }: Particle): number {
  const { firstBirth, rate, lifetime, size, births } = emissionOf(scene.bodies[bodyIndex]!)!;
  const birth = life * size + index;
  return birth < births ? firstBirth + birth / rate + (absent ? 0 : lifetime) : Infinity;
}

/** Starts a life that began `age` seconds before the forces' time, and moves the particle through that part of a step. */
function giveBirth(stepper: Stepper, particle: Particle, age: number): void {
  Object.assign(particle, { absent: false, stop: undefined, fate: FLYING });
  const { position } = particle;
  const velocity = stepper.spawn(particle);
  const properties = stepper.propertiesOf(particle);
  const { acceleration, dragRate } = properties.forcesAtVelocity(position, velocity);
  const total = new Vec3().copy(acceleration).add(velocity, -dragRate);
  position.add(velocity, age).add(total, age ** 2 / (2 + dragRate * age));
  velocity.add(total, age * meanDecay(dragRate * age));

  stepper.setVelocity(particle, velocity);
  particle.maxDistance = position.length();
  particle.accumulated = stepper.accumulators[particle.bodyIndex]!.restart(() =>
    wholeEnergy(properties.forcesAtVelocity(position, velocity), velocity),
  );
}

/**
 * Takes an emitter's particle through `steps` steps from the clock's present. A birth or a removal happens at the end of
 * the step that holds its time. `fly` takes the steps in between.
 */
export function advanceEmitted(
  stepper: Stepper,
  particle: Particle,
  present: Clock,
  steps: number,
  fly: (clock: Clock, steps: number) => void,
): void {
  const clock = new Clock(present.dt, present);
  const endStep = clock.steps + steps;
  for (let isDue = true; isDue;) {
    const time = nextChange(stepper, particle);
    const dueStep = clock.epochStep + Math.floor((time - clock.epochTime) / clock.dt) + 1;
    isDue = dueStep <= endStep;
    const until = Math.min(Math.max(dueStep, clock.steps), endStep);
    if (!particle.absent) {
      fly(clock, until - clock.steps);
      // In place of respawning, the particle waits for its turn, so that the flow stays even.
      const hasEnded = stepper.scene.fates?.after === 'respawn' && particle.stop && !particle.held;
      if (isDue || hasEnded) particle.makeAbsent(particle.life + 1);
    } else if (isDue) {
      stepper.forces.time = clock.timeAt(until);
      giveBirth(stepper, particle, clock.timeAt(dueStep) - time);
    }
    clock.steps = until;
  }
}
