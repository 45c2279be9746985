import type { IdRange } from '../core/ranges.ts';

/** The positions in m and the velocities in m/s that a range of particles is to get, with x, y and z for each. */
export interface NewStates extends IdRange {
  position: Float64Array;
  velocity: Float64Array;
}
