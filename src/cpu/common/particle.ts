import type { Clock } from '../../simulation/clock.ts';
import { FLYING, INVALID, PARKING_DISTANCE } from '../../simulation/fates.ts';
import type { Contact } from '../contact/colliders.ts';
import type { Roll } from '../step/roll.ts';
import type { RandomKey } from './random.ts';
import { azimuthOf, Vec3 } from './vector.ts';

export class Particle implements RandomKey {
  readonly seed: number;
  readonly bodyIndex: number;
  readonly index: number;
  life = 0;
  /** Added to the start of every life, in m, to see how much that matters. */
  perturbation: Vec3 | undefined;

  readonly position = new Vec3();
  readonly displacement = new Vec3();
  /** Where its tether is tied, if its body may have one. */
  anchor: Vec3 | undefined;
  roll: Roll | undefined;
  /** The link solver steps it. */
  linked = false;
  /** Pinned, or in the user's hand. */
  held = false;
  /** Where a held, linked particle is heading, and the step count at which it is there. */
  goal: { position: Vec3; arrival: number } | undefined;
  /** A collider corrected the last step. */
  inContact = false;
  /** The link solver has stepped it. */
  solved = false;
  /** Set once the particle takes no more steps. */
  stop: { step: number; velocity: Vec3 } | undefined;

  fate: number = FLYING;
  fateTime = NaN;
  maxDistance = 0;
  turns = 0;

  constructor(seed: number, bodyIndex: number, index: number) {
    this.seed = seed;
    this.bodyIndex = bodyIndex;
    this.index = index;
  }

  /** True where the forces are not the whole acceleration, so the last step alone gives the velocity. */
  get constrained(): boolean {
    return this.inContact || this.solved || this.held;
  }

  /** Ends a step. Arriving on a collider from one that it already touches is no impact. */
  follow(contact: Contact): void {
    if (this.inContact) contact.impact = Infinity;
    this.inContact = contact.touched;
    this.position.add(contact.shift);
    this.displacement.copy(contact.displacement);
  }

  /** Stops a linked particle that has left the finite range. */
  park(step: number): void {
    this.position.set(PARKING_DISTANCE, 0, 0);
    this.displacement.set(0, 0, 0);
    this.held = false;
    this.stop = { step, velocity: new Vec3(NaN, NaN, NaN) };
  }

  extendRecords(azimuthBefore: number, position: Vec3, azimuth = azimuthOf(position)): void {
    const turn = (azimuth - azimuthBefore) / (2 * Math.PI);
    this.turns += turn - Math.round(turn);
    this.maxDistance = Math.max(this.maxDistance, position.length());
  }

  recordFate(
    { fate, fraction, position }: FateEvent,
    azimuthBefore: number,
    clock: Clock,
    step: number,
  ): void {
    this.fate = fate;
    this.fateTime = clock.timeAt(step + fraction);
    if (fate !== INVALID) this.extendRecords(azimuthBefore, position);
  }
}

export interface FateEvent {
  fate: number;
  /** Of the step, 0 to 1 */
  fraction: number;
  position: Vec3;
  velocity: Vec3;
}
