// The step, for free and linked particles alike. shaders/step/phases.wgsl is the GPU's twin.
import { pinMotionOf } from '../../scene/motion/pins.ts';
import type { Scene } from '../../scene/schema.ts';
import { MAX_RANGE_FRACTION_SQUARED, MAX_RATE_STEP_SQUARED } from '../../simulation/accuracy/limits.ts';
import type { Clock } from '../../simulation/clock.ts';
import { FLYING, INVALID } from '../../simulation/fates.ts';
import type { ForceSample } from '../common/force.ts';
import type { FateEvent, Particle } from '../common/particle.ts';
import { azimuthOf, Vec3 } from '../common/vector.ts';
import type { Contact } from '../contact/colliders.ts';
import { advanceEmitted } from './emission.ts';
import { divergence, type StepEnds } from './events.ts';
import { stepAlongPath } from './pin-motion.ts';
import type { ParticleProperties } from './properties.ts';
import { extendPath, recordFate } from './records.ts';
import type { Stepper } from './stepper.ts';

export interface StepContext extends StepEnds {
  stepper: Stepper;
  properties: ParticleProperties;
  clock: Clock;
  /** The number of steps taken before this one. */
  step: number;
  /** The forces at the last step's end still hold, and serve as those at this one's start. */
  endIsCurrent: boolean;
}

/**
 * Takes `steps` steps from the clock's present, which the caller then moves on. `particles` are one free particle, or
 * the linked particles of one island, whose displacements `solveConstraints` corrects.
 */
export function advance(
  stepper: Stepper,
  particles: readonly Particle[],
  clock: Clock,
  steps: number,
  solveConstraints?: (step: number) => void,
): void {
  const first = particles[0]!;
  if (!first.emitted) return takeSteps(stepper, particles, clock, steps, solveConstraints);
  advanceEmitted(stepper, first, clock, steps, (from, count) => takeSteps(stepper, particles, from, count));
}

function takeSteps(
  stepper: Stepper,
  particles: readonly Particle[],
  clock: Clock,
  steps: number,
  solveConstraints?: (step: number) => void,
): void {
  const context = contextFor(stepper, particles, clock);
  for (const lastStep = clock.steps + steps; context.step < lastStep; context.step++) {
    let moving = false;
    for (let at = 0; at < particles.length; at++) {
      if (particles[at]!.stop) continue;
      moving = true;
      predictDisplacement(context, particles[at]!);
    }
    if (!moving) return;
    solveConstraints?.(context.step);
    for (let at = 0; at < particles.length; at++)
      if (!particles[at]!.stop) finishStep(context, particles[at]!);
  }
}

/** Solves the coming step of an island without taking it, since the direct solver's velocities are central differences. */
export function lookAhead(
  stepper: Stepper,
  particles: readonly Particle[],
  clock: Clock,
  solveConstraints: (step: number) => void,
): void {
  const context = contextFor(stepper, particles, clock);
  const moving = particles.filter(({ stop }) => !stop);
  for (const particle of moving) predictDisplacement(context, particle);
  solveConstraints(context.step);
  for (const particle of moving) {
    stepper.settleKick(particle, stepper.forces.sample(particle.position, context.start));
    particle.displacement.copy(particle.lastDisplacement!);
  }
}

/** Receives a step's two ends, their times in s, and the forces at its start. A step in which the particle stops is cut short. */
export type StepListener = (from: Vec3, to: Vec3, start: number, end: number, forces: ForceSample) => void;

/** The context for `takeFreeStep`. Its `end` holds the forces on the particle as it is now, and so it does after each step. */
export function contextAt(stepper: Stepper, particle: Particle, clock: Clock): StepContext {
  const context = contextFor(stepper, [particle], clock);
  stepper.forces.time = clock.time;
  context.properties.forcesFromDisplacement(particle.position, particle.displacement, context.end);
  context.endIsCurrent = true;
  return context;
}

/** Takes one step of a free particle, and moves the context's clock on. */
export function takeFreeStep(context: StepContext, particle: Particle, onStep?: StepListener): void {
  const { clock } = context;
  const startTime = clock.time;
  predictDisplacement(context, particle);
  finishStep(context, particle);
  clock.steps = ++context.step;
  const endTime = particle.stop ? particle.fateTime : clock.time;
  onStep?.(context.start.position, particle.position, startTime, endTime, context.start);
}

function contextFor(stepper: Stepper, particles: readonly Particle[], clock: Clock): StepContext {
  const properties = stepper.propertiesOf(particles[0]!);
  const { start, end } = stepper.ends;
  return { stepper, properties, clock, step: clock.steps, start, end, endIsCurrent: false };
}

function finishStep(context: StepContext, particle: Particle): void {
  const contact = resolveContact(context, particle);
  if (particle.accumulated) accumulate(context, particle, contact);
  integratePosition(particle, contact);
  const event = detectEvent(context, particle, contact);
  if (event) handleEvent(context, particle, event);
  else if (particle.fate === FLYING)
    extendPath(particle, context.start.azimuth, particle.position, context.end.azimuth);
}

/** Samples the forces. For a linked particle it also predicts the displacement that the links will correct. */
function predictDisplacement(context: StepContext, particle: Particle): void {
  const { stepper, properties, clock, step } = context;
  const { position, displacement, held, goal } = particle;
  particle.lastDisplacement?.copy(displacement);
  particle.nextStepTooLong = false;
  if (held) {
    const body = stepper.scene.bodies[particle.bodyIndex]!;
    const alongPath = stepAlongPath(body, particle, clock, step);
    if (alongPath) displacement.copy(alongPath);
    // A held particle covers an equal part of the distance to its goal at each step that is left.
    else if (goal)
      displacement
        .copy(goal.position)
        .add(position, -1)
        .scale(1 / Math.max(goal.arrival - step, 1));
    else displacement.set(0, 0, 0);
    // A moving pin is under way from the start, and does not get its speed by a kick.
    if (step === 0 && pinMotionOf(body)) particle.lastDisplacement?.copy(displacement);
    return;
  }
  if (context.endIsCurrent) {
    const { start, end } = context;
    context.start = end;
    context.end = start;
  } else {
    stepper.forces.time = clock.timeAt(step);
    properties.select(particle).forcesFromDisplacement(position, displacement, context.start);
  }
  if (!particle.linked) return;
  properties.predict(displacement, context.start);
  particle.nextStepTooLong = isTooLong(context.start, displacement, clock.dt);
  if (particle.kick) particle.obstacle = stepper.colliders.obstacleOf(particle, properties.radius);
}

function isTooLong({ fieldRate, inverseRangeSquared }: ForceSample, displacement: Vec3, dt: number): boolean {
  return (
    fieldRate * dt * dt > MAX_RATE_STEP_SQUARED ||
    inverseRangeSquared * displacement.dot(displacement) > MAX_RANGE_FRACTION_SQUARED
  );
}

function resolveContact(context: StepContext, particle: Particle): Contact {
  const { stepper, properties, clock, step, start } = context;
  const { position, displacement } = particle;
  if (!particle.linked) {
    const contact = stepper.stepFree(properties, start, displacement, particle.inContact);
    particle.stepTooLong ||= isTooLong(start, stepper.shift, clock.dt);
    return contact;
  }

  // The rest of the island has overwritten the prediction's sample, so contact takes the position-dependent forces anew.
  const { forces, colliders, scene } = stepper;
  forces.time = clock.timeAt(step);
  if (scene.colliders.length > 0 || particle.accumulated || awaitsFate(scene, particle))
    forces.sample(position, start);
  else start.azimuth = azimuthOf(position);
  properties.select(particle);
  particle.solved = true;
  particle.stepTooLong ||= particle.nextStepTooLong;
  if (particle.kick) stepper.settleKick(particle, start);
  if (particle.held) return colliders.withoutContact(displacement);
  return stepper.collideLinked(start, particle, properties.radius);
}

function accumulate(
  { stepper, properties, clock, step, start }: StepContext,
  particle: Particle,
  contact: Contact,
): void {
  const normal = contact.normal ?? start.surface?.contactNormal();
  const sample = {
    forces: start,
    // A ball rolls by its move along the surface.
    shift: contact.surfaceShift
      ? new Vec3().copy(contact.shift).add(contact.surfaceShift, -1)
      : contact.shift,
    normal,
    touchesCollider: contact.normal !== undefined,
    stopsAtFate: stepper.scene.fates?.after === 'stop',
    lastDisplacement: particle.displacement,
    properties,
    dt: clock.dt,
    time: clock.timeAt(step),
  };
  stepper.accumulators[particle.bodyIndex]!.update(particle.accumulated!, sample);
}

function integratePosition(particle: Particle, contact: Contact): void {
  // Arriving on a collider from one that the particle already rests on is no landing.
  if (particle.inContact) contact.impact = undefined;
  particle.inContact = contact.supported;
  particle.stepTooLong ||= contact.unfinished;
  particle.position.add(contact.shift);
  particle.displacement.copy(contact.displacement);
}

function awaitsFate({ fates }: Scene, { held, fate, linked }: Particle): boolean {
  return fates !== undefined && !held && (fate === FLYING || (fates.after === 'respawn' && !linked));
}

function detectEvent(context: StepContext, particle: Particle, contact: Contact): FateEvent | undefined {
  const { stepper, properties, clock, step, end } = context;
  const { position, displacement, linked } = particle;
  const awaits = awaitsFate(stepper.scene, particle);
  stepper.forces.time = clock.timeAt(step + 1);
  if (awaits || !linked) properties.forcesFromDisplacement(position, displacement, end);
  else end.azimuth = azimuthOf(position);
  context.endIsCurrent = !linked;
  return divergence(position) ?? (awaits ? stepper.events.findFate(context, properties, contact) : undefined);
}

/** Records a fate, and applies `fates.after` to a free particle. A linked one goes on unless it has diverged. */
function handleEvent(context: StepContext, particle: Particle, event: FateEvent): void {
  const { stepper, clock, step } = context;
  const after = stepper.scene.fates?.after;
  if (particle.life === 0 || particle.emitted)
    recordFate(particle, event, clock.timeAt(step + event.fraction), context.start.azimuth);
  context.endIsCurrent = false;
  if (particle.linked) {
    if (event.fate === INVALID) particle.park(step + 1);
  } else if (after === 'respawn' && !particle.emitted) {
    particle.life++;
    stepper.spawn(particle);
  } else if (after === 'stop' || after === 'respawn' || event.fate === INVALID) {
    particle.position.copy(event.position);
    particle.displacement.set(0, 0, 0);
    particle.stop = { step: step + 1, velocity: event.velocity };
  }
}
