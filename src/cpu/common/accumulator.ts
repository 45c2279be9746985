import type { AccumulatedName } from '../../simulation/columns.ts';
import type { Restraints } from '../../scene/bodies/material.ts';
import type { ForceField } from '../forces/index.ts';
import type { ForceSample } from './force.ts';
import type { Vec3 } from './vector.ts';

/** One particle's accumulated columns, by name. An accumulator finds its own among them. */
export type Accumulated = Record<AccumulatedName, number[]>;

/** The part of a particle's properties that an accumulator may use. */
export interface SteppedProperties {
  readonly radius: number;
  readonly restraints: Restraints;
  readonly forces: ForceField;
  forcesAtVelocity(position: Vec3, velocity: Vec3, sample?: ForceSample): ForceSample;
}

/** What an accumulator may know of a step. */
export interface StepSample {
  /** The forces and the position at the step's start. For a linked particle they are only those that depend on position. */
  forces: ForceSample;
  /** The step's move, in m. */
  shift: Vec3;
  /** The normal of the collider or the surface that the particle touches, if any. */
  normal: Vec3 | undefined;
  touchesCollider: boolean;
  stopsAtFate: boolean;
  /** A free particle's move in the step before, in m. */
  lastDisplacement: Vec3;
  properties: SteppedProperties;
  /** The time step, in s. */
  dt: number;
  /** The time at the step's start, in s. */
  time: number;
}

/** The exports of a file in accumulators/, which updates optional columns at every step. */
export interface Accumulator {
  /** Sets the columns, which are zero, at the start of each life, which has this energy per unit mass. */
  restart(columns: Accumulated, energy: number): void;
  /** A step in which a fate stops the particle is counted whole. */
  update(columns: Accumulated, step: StepSample): void;
}
