// What a particle records of its path. shaders/step/records.wgsl is the GPU's twin.
import type { Body } from '../../scene/bodies/index.ts';
import { INVALID } from '../../simulation/fates.ts';
import type { ForceSample } from '../common/force.ts';
import type { FateEvent, Particle } from '../common/particle.ts';
import { Roll } from '../common/roll.ts';
import { azimuthOf, type Vec3 } from '../common/vector.ts';
import type { Contact } from '../contact/colliders.ts';

/** Starts the optional columns of a new life, and the records of a first one. */
export function initRecords(particle: Particle, body: Body): void {
  if (body.rolls) particle.roll = new Roll();
  if (particle.life === 0) particle.maxDistance = particle.position.length();
}

/** Whether `accumulate` has anything to update, and so needs the forces at the step's start. */
export function accumulates(particle: Particle): boolean {
  return particle.roll !== undefined;
}

/** Updates the optional columns that change at every step. */
export function accumulate(
  particle: Particle,
  start: ForceSample,
  contact: Contact,
  radius: number,
  dt: number,
): void {
  particle.roll?.advance(
    contact.touched ? contact.normal : start.surface?.contactNormal(),
    contact.shift,
    radius,
    dt,
  );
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
  { fate, position }: FateEvent,
  time: number,
  azimuthBefore: number,
): void {
  particle.fate = fate;
  particle.fateTime = time;
  if (fate !== INVALID) extendPath(particle, azimuthBefore, position);
}
