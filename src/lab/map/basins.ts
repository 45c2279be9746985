import { sum } from 'd3-array';
import { definitionOf } from '../../scene/bodies/index.ts';
import { FATES, INVALID } from '../../simulation/fates.ts';
import { outcomeEntries, type Outcomes } from '../../simulation/outcomes.ts';
import { flightCount, type EnsembleStatistics } from '../../simulation/statistics.ts';
import type { MapPlan } from './plan.ts';

/** The basin of a pixel whose start is undefined, such as one outside the region that its energy allows. */
export const NO_START = 255;

/** Each flight's basin: its fate, or else the number of fates − 1 + the number of its event. */
export function basinsOf({ scene }: MapPlan, { fate, fateTime, event }: Outcomes): Uint8Array {
  const mayLackStart = definitionOf(scene.bodies[0]!).maxAttempts !== undefined;
  return fate.map((code, cell) => {
    if (mayLackStart && code === INVALID && fateTime[cell]! < 1.5 * scene.dt) return NO_START;
    return event?.[cell] ? FATES.length - 1 + event[cell] : code;
  });
}

/** The pixels that have a start, or all of them if none has. */
export function withStart(plan: MapPlan, outcomes: Outcomes): Outcomes {
  const basins = basinsOf(plan, outcomes);
  if (!basins.includes(NO_START) || basins.every((basin) => basin === NO_START)) return outcomes;
  const columns = outcomeEntries(outcomes).map(([name, column]) => [
    name,
    column.filter((_, cell) => basins[cell] !== NO_START),
  ]);
  return Object.fromEntries(columns) as Outcomes;
}

/** Says how many of a map's pixels are left out of its statistics. It is empty if none is. */
export function describeMissingStarts(pixels: number, statistics: EnsembleStatistics): string {
  const missing = pixels - sum(Object.values(statistics), flightCount);
  return missing > 0
    ? `${missing.toLocaleString('en')} pixels have no start, since a formula is undefined there`
    : '';
}

/** The side of a box in pixels. Daza et al. use 25 trajectories to a box. */
const BOX_SIDE = 5;
/** The uncertainty exponent is fitted over perturbations from one pixel up to this fraction of the map's side. */
const MAX_PERTURBATION = 1 / 32;

/** How hard a map's fates are to predict. A metric is null where the map is too small, or has no boundary. */
export interface BasinMetrics {
  /** The mean Gibbs entropy of the fates in boxes of 5 × 5 pixels, in nats (Daza et al. 2016). */
  basinEntropy: number | null;
  /** The same over the boxes that hold more than one fate. Above ln 2 the boundary is fractal. */
  boundaryEntropy: number | null;
  /**
   * α, where a perturbation ε changes a fraction ∝ ε^α of the fates (Grebogi et al. 1983). It is 1 for a smooth
   * boundary.
   */
  uncertaintyExponent: number | null;
}

function boxEntropies(fate: Uint8Array, size: number): number[] {
  const boxes = Math.floor(size / BOX_SIDE);
  return Array.from({ length: boxes * boxes }, (_, box) => {
    const corner = BOX_SIDE * (size * Math.floor(box / boxes) + (box % boxes));
    const counts: number[] = [];
    for (let at = 0; at < BOX_SIDE * BOX_SIDE; at++) {
      const basin = fate[corner + size * Math.floor(at / BOX_SIDE) + (at % BOX_SIDE)]!;
      if (basin === NO_START) return NaN;
      counts[basin] = (counts[basin] ?? 0) + 1;
    }
    return counts.reduce(
      (sum, count) => sum + (count > 0 ? (count / BOX_SIDE ** 2) * Math.log(BOX_SIDE ** 2 / count) : 0),
      0,
    );
  }).filter((entropy) => !Number.isNaN(entropy));
}

/** The fraction of the pixel pairs, `offset` apart along a row or a column, whose fates differ. */
function uncertainFraction(fate: Uint8Array, size: number, offset: number): number {
  let [pairs, differing] = [0, 0];
  const compare = (one: number, other: number): void => {
    if (fate[one] === NO_START || fate[other] === NO_START) return;
    pairs++;
    if (fate[one] !== fate[other]) differing++;
  };
  for (let line = 0; line < size; line++) {
    for (let at = 0; at + offset < size; at++) {
      compare(line * size + at, line * size + at + offset);
      compare(at * size + line, (at + offset) * size + line);
    }
  }
  return differing / pairs;
}

function mean(values: readonly number[]): number | null {
  return values.length > 0 ? values.reduce((sum, value) => sum + value) / values.length : null;
}

function uncertaintyExponent(fate: Uint8Array, size: number): number | null {
  const octaves = Math.floor(Math.log2(Math.max(size * MAX_PERTURBATION, Math.min(4, size / 4))));
  if (!(octaves >= 1)) return null;
  const logFractions = Array.from({ length: octaves + 1 }, (_, octave) =>
    Math.log2(uncertainFraction(fate, size, 2 ** octave)),
  );
  if (!logFractions.every(Number.isFinite)) return null;
  // The least-squares slope of log₂ of the fraction against log₂ of the perturbation.
  const centredOctaves = logFractions.map((_, octave) => octave - octaves / 2);
  return (
    mean(logFractions.map((logFraction, octave) => logFraction * centredOctaves[octave]!))! /
    mean(centredOctaves.map((each) => each * each))!
  );
}

export function basinMetricsOf(fate: Uint8Array, size: number): BasinMetrics {
  const boxes = boxEntropies(fate, size);
  return {
    basinEntropy: mean(boxes),
    boundaryEntropy: mean(boxes.filter((entropy) => entropy > 0)),
    uncertaintyExponent: uncertaintyExponent(fate, size),
  };
}

export function describeBasins({
  basinEntropy,
  boundaryEntropy,
  uncertaintyExponent: exponent,
}: BasinMetrics): string {
  const text = (value: number | null): string => value?.toFixed(3) ?? 'none';
  return `Basin entropy ${text(basinEntropy)}, at the boundary ${text(boundaryEntropy)}; uncertainty exponent ${text(exponent)}`;
}
