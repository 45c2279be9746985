// How the laboratory steps its flights. docs/model.md gives the rules that these constants belong to.
import * as z from 'zod';
import { anyMoves, type Collider } from './colliders/index.ts';
import { choice, quantity } from './fields.ts';

export const DEFAULT_ACCURACY = 0.02;
export const MIN_ACCURACY = 1e-4;

export const flightsSchema = z
  .strictObject({
    stepping: choice(['fixed', 'adaptive'], {
      title: 'Stepping',
      description:
        '`adaptive` takes long steps in smooth field, short ones in a close pass, and dt at jumps, in contact and in strong drag. `fixed` always takes dt, as a game would, and so does a scene whose colliders move.',
    }),
    accuracy: quantity(
      DEFAULT_ACCURACY,
      { min: MIN_ACCURACY, max: 0.2 },
      {
        title: 'Accuracy',
        slider: [0.002, 0.1],
        description:
          'An adaptive step is this fraction of the time in which the field changes. Halving it quarters the error.',
      },
    ),
  })
  .meta({
    title: 'Flights',
    description: 'How the laboratory steps its flights. The picture on the page and `run` always take dt.',
  });

export type Flights = z.output<typeof flightsSchema>;

/** A collider's motion is known step by step of dt, so flights among colliders that move take that step. */
export function isAdaptive({
  flights,
  colliders,
}: {
  flights?: Flights | undefined;
  colliders: readonly Collider[];
}): boolean {
  return flights?.stepping === 'adaptive' && !anyMoves(colliders);
}

/** Lengths are in steps of dt. */
export const STEP_RULES = {
  MIN_STEP_LENGTH: 2 ** -20,
  /** The GPU adds a step to its clock in f32, which must still resolve a fraction of dt. */
  MAX_STEP_LENGTH: 2 ** 21,
  /** Drag needs fewer steps for each e-folding than an orbit does for each radian, since its errors decay. */
  DRAG_RATE_WEIGHT: 1 / 3,
  /** A step covers at most this fraction of the way to a jump, which leaves room for the acceleration to grow. */
  APPROACH_FRACTION: 0.8,
  /** From within this many crossing steps, the way is covered at once. */
  FINAL_APPROACH: 4,
  /** A jump counts as centred in the crossing step if it is off by less than this fraction of it. */
  CENTRING_SLACK: 0.02,
};

/** Choosing a step costs more than taking it, so in open field one choice serves for this many steps. */
export const STEPS_PER_CHOICE = 3;

/**
 * An orbit that is tight enough would never end. So a flight takes no step under dt once it has made this many choices,
 * and more than a fixed flight has steps. One whose result is in doubt already gets fewer.
 */
export const CHOICE_BUDGETS = { CHOICE_BUDGET: 2 ** 22, DOUBTFUL_CHOICE_BUDGET: 2 ** 14 };
