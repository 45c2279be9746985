// Logarithmic histograms of non-negative numbers, which cover the whole range of f32 and merge exactly.

/** A bin is 1/64 of an octave, so it is at most 1.6% wide. */
const BINS_PER_OCTAVE = 64;
/** Bin 0 starts at 2 to this power, and smaller numbers have negative bins. Stored shards fix this numbering. */
const BIN_ZERO_EXPONENT = -10;
/** The bin that holds only 0. It lies an octave below that of the least f32, 2⁻¹⁴⁹. */
export const LOWEST_BIN = (-150 - BIN_ZERO_EXPONENT) * BINS_PER_OCTAVE;
export const HIGHEST_BIN = (128 - BIN_ZERO_EXPONENT) * BINS_PER_OCTAVE;
/** The first shards had only the bins from 0 to this one. Those two also held everything beyond them. */
export const LAST_CLAMPED_BIN = 2047;

/** Shards store histograms under these keys. */
export interface Histogram {
  least: number;
  most: number;
  /** The count in each bin that is not empty. */
  bins: Record<number, number>;
  /** Set if bin 0 may hold any smaller number. */
  openBelow?: true | undefined;
  /** Set if LAST_CLAMPED_BIN may hold any greater number. */
  openAbove?: true | undefined;
}

const float64 = new DataView(new ArrayBuffer(8));

/** The bin is the leading bits of the number as an f64, in which even a subnormal f32 is normal. */
export function binOf(value: number): number {
  float64.setFloat64(0, Math.fround(value));
  const exponentAndSixBits = float64.getUint32(0) >>> 14;
  const bin = exponentAndSixBits - (1023 + BIN_ZERO_EXPONENT) * BINS_PER_OCTAVE;
  return Math.min(Math.max(bin, LOWEST_BIN), HIGHEST_BIN);
}

export function binStart(bin: number): number {
  const octave = Math.floor(bin / BINS_PER_OCTAVE);
  return bin <= LOWEST_BIN + 1 ? 0 : 2 ** (octave + BIN_ZERO_EXPONENT) * (1 + bin / BINS_PER_OCTAVE - octave);
}

function widened(histogram: Histogram | undefined, least: number, most: number): Histogram {
  if (!histogram) return { least, most, bins: {} };
  histogram.least = Math.min(histogram.least, least);
  histogram.most = Math.max(histogram.most, most);
  return histogram;
}

/** Changes the histogram, or makes one. */
export function addSample(histogram: Histogram | undefined, value: number): Histogram {
  const [sum, bin] = [widened(histogram, value, value), binOf(value)];
  sum.bins[bin] = (sum.bins[bin] ?? 0) + 1;
  return sum;
}

/** Changes the first histogram, or makes one. */
export function addHistogram(
  histogram: Histogram | undefined,
  { least, most, bins, ...openEnds }: Histogram,
): Histogram {
  const sum = Object.assign(widened(histogram, least, most), openEnds);
  for (const [bin, count] of Object.entries(bins))
    sum.bins[Number(bin)] = (sum.bins[Number(bin)] ?? 0) + count;
  return sum;
}

export function sampleCount({ bins }: Histogram): number {
  return Object.values(bins).reduce((sum, count) => sum + count, 0);
}

export interface QuantileBin {
  /** The bounds within which the quantile lies. */
  start: number;
  end: number;
  /** The estimate, by interpolation between them. */
  value: number;
}

export function quantileBin(histogram: Histogram, fraction: number): QuantileBin {
  const { least, most, bins, openBelow, openAbove } = histogram;
  const [first, last] = [openBelow ? 0 : LOWEST_BIN, openAbove ? LAST_CLAMPED_BIN : HIGHEST_BIN];
  const counts = new Map<number, number>();
  for (const [key, count] of Object.entries(bins)) {
    const bin = Math.min(Math.max(Number(key), first), last);
    counts.set(bin, (counts.get(bin) ?? 0) + count);
  }
  let remaining = fraction * sampleCount(histogram);
  for (const [bin, count] of [...counts].toSorted(([one], [other]) => one - other)) {
    if (remaining <= count) {
      const start = bin === first ? least : Math.max(binStart(bin), least);
      const end = bin === last ? most : Math.min(binStart(bin + 1), most);
      return { start, end, value: start + ((end - start) * remaining) / count };
    }
    remaining -= count;
  }
  return { start: most, end: most, value: most };
}
