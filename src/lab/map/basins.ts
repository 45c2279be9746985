/** Daza et al. use 25 flights to a box. */
const BOX = 5;
/** The uncertainty exponent is fitted over nudges from one pixel up to this share of the map's side. */
const LONGEST_NUDGE = 1 / 32;

/** How hard a map's fates are to predict. A figure is null where the map is too small or too plain to have it. */
export interface BasinMetrics {
  /** The mean Gibbs entropy of the fates in boxes of 5 × 5 pixels, in nats (Daza et al. 2016). */
  basinEntropy: number | null;
  /** The same over the boxes that hold more than one fate. Above ln 2 the boundary is fractal. */
  boundaryEntropy: number | null;
  /** α, where the share of flights that a nudge ε changes goes as ε^α (Grebogi et al. 1983). 1 is a smooth boundary. */
  uncertaintyExponent: number | null;
}

function entropies(fate: Uint8Array, size: number): number[] {
  const boxes = Math.floor(size / BOX);
  return Array.from({ length: boxes * boxes }, (_, box) => {
    const corner = BOX * (size * Math.floor(box / boxes) + (box % boxes));
    const counts = [0, 0, 0, 0];
    for (let at = 0; at < BOX * BOX; at++)
      counts[fate[corner + size * Math.floor(at / BOX) + (at % BOX)]!]!++;
    return counts.reduce(
      (sum, count) => sum + (count > 0 ? (count / BOX ** 2) * Math.log(BOX ** 2 / count) : 0),
      0,
    );
  });
}

/** Of the pairs of pixels that are `nudge` apart along a row or a column. */
function uncertainShare(fate: Uint8Array, size: number, nudge: number): number {
  let differing = 0;
  for (let line = 0; line < size; line++) {
    for (let at = 0; at + nudge < size; at++) {
      if (fate[line * size + at] !== fate[line * size + at + nudge]) differing++;
      if (fate[at * size + line] !== fate[(at + nudge) * size + line]) differing++;
    }
  }
  return differing / (2 * size * (size - nudge));
}

function mean(values: readonly number[]): number | null {
  return values.length > 0 ? values.reduce((sum, value) => sum + value) / values.length : null;
}

function uncertaintyExponent(fate: Uint8Array, size: number): number | null {
  const octaves = Math.floor(Math.log2(Math.max(size * LONGEST_NUDGE, Math.min(4, size / 4))));
  if (!(octaves >= 1)) return null;
  const heights = Array.from({ length: octaves + 1 }, (_, octave) =>
    Math.log2(uncertainShare(fate, size, 2 ** octave)),
  );
  if (!heights.every(Number.isFinite)) return null;
  // Least squares.
  const offsets = heights.map((_, octave) => octave - octaves / 2);
  return (
    mean(heights.map((height, octave) => height * offsets[octave]!))! /
    mean(offsets.map((offset) => offset * offset))!
  );
}

export function basinMetricsOf(fate: Uint8Array, size: number): BasinMetrics {
  const boxes = entropies(fate, size);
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
