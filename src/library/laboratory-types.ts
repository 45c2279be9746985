// The public types of the laboratory's functions. Later releases may add to them, but must not change or remove anything.
import type { BasinMetrics } from '../lab/map/basins.ts';
import type { Estimate, GroupSummary, SummaryStatistics } from '../lab/statistics.ts';
import type { Options, Triple, Warning } from './types.ts';

/** The options of a function that may take long. */
export interface TaskOptions extends Options {
  /** Cancels the work, whose promise then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Called with the fraction of the work that is done, from 0 to 1. */
  onProgress?: ((fraction: number) => void) | undefined;
}

export interface SweepOptions extends TaskOptions {}

/** The statistics at one value of a sweep. They describe flights: each particle's motion from its start to its fate. */
export interface SweepRow extends SummaryStatistics {
  /** The value of the swept parameter. */
  value: number;
  /**
   * The same statistics for each exit (`walk`, `run`, `jump` or `running-jump`), which is how a particle left the
   * strip's edge.
   */
  exits: Record<string, SummaryStatistics>;
  /** The reasons to doubt this row's statistics. */
  warnings: Warning[];
}

/** What `solve` looks for. Give `lostAtMost`, `where` or both. */
export interface Target {
  /** The greatest acceptable fraction of the flights that is lost, from 0 to 1. */
  lostAtMost?: number | undefined;
  /** A condition on the statistics, such as `lost < 5% and 10 <= flight_time_median <= 30`. */
  where?: string | undefined;
  /** How to count the particles that are still flying at the end. The default is `lost`. */
  flying?: 'lost' | 'safe' | undefined;
}

export interface Solution {
  /** The ranges of the parameter that meet the target, in rising order. Both ends of each are values that were run. */
  ranges: {
    from: number;
    to: number;
    /** The nearest values run that miss the target, or null where the range reaches the end of the sweep. */
    failsBelow: number | null;
    failsAbove: number | null;
    /** The longest part in which the whole 95% confidence interval meets the target, and the loss is not in doubt. */
    sure: { from: number; to: number } | null;
  }[];
  /** Of the values that were run, the one with the least loss. */
  best: { value: number; lost: Estimate };
  /** The values at which the step or rounding puts the loss in doubt. */
  inDoubt: number[];
  /** The statistics of every value that was run, in rising order. */
  rows: SweepRow[];
}

/** A numeric field of the scene, or `azimuthDeg` or `headingDeg` of its launch, and the range that a map covers. */
export interface MapAxis {
  path: string;
  from: number;
  to: number;
}

export interface MapOptions extends TaskOptions {
  /** The cells along each side, from 1 to 2048. The default is 128. */
  size?: number | undefined;
}

/** A map's flights, and their statistics. */
export interface FateMap extends GroupSummary, BasinMetrics, Pick<SummaryStatistics, 'events'> {
  size: number;
  /** The value at the middle of each column, and of each row. */
  x: number[];
  y: number[];
  /** The flight at `x[column]` and `y[row]` has the index `row * size + column`. The columns are as in `Particles`. */
  grid: {
    fate: Uint8Array;
    fateTime: Float32Array | Float64Array;
    maxDistance: Float32Array | Float64Array;
    turns: Float32Array | Float64Array;
    event?: Uint32Array;
    lyapunov?: Float32Array | Float64Array;
    /** These two are 1 for a flight whose result is in doubt for that reason. */
    stepTooLong: Uint8Array;
    roundingLoss: Uint8Array;
  };
  /** The reasons to doubt the map. */
  warnings: Warning[];
}

export interface AimProblem {
  /** The launch point and the target, in m. */
  from: Triple;
  to: Triple;
  /** The launch speed, in m/s. */
  speed: number;
}

export interface AimSolution {
  /** The direction, anticlockwise from +X and above the XY plane. */
  azimuthDeg: number;
  elevationDeg: number;
  /** The launch velocity, in m/s. */
  velocity: [x: number, y: number, z: number];
  /** In s. */
  flightTime: number;
  /** The least distance from the target, in m. */
  miss: number;
  /** True if the flight took a step too long for its field, so that a true trajectory would probably miss. */
  stepTooLong: boolean;
}

export interface ValidationReport {
  adapter: string;
  /** True if every check passed. */
  passed: boolean;
  /** One entry for each check on each scene. */
  findings: {
    scene: string;
    check: string;
    passed: boolean;
    summary: string;
    /** The particle that used the most of its tolerance. `error` and `tolerance` are in `unit`. */
    worst?: { id: number; quantity: string; error: number; tolerance: number; unit: string };
  }[];
}
