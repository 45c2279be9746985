export type Knot = [time: number, value: number];

/**
 * A monotone cubic through the knots, by Steffen's method (1990), so it never overshoots one. It is a straight line if
 * there are two, and is constant before the first and after the last.
 */
export function interpolate(knots: readonly Knot[], time: number): number {
  const next = knots.findIndex(([at]) => at > time);
  if (next <= 0) return knots.at(next)![1];
  const span = (from: number): number => knots[from + 1]![0] - knots[from]![0];
  const secant = (from: number): number => (knots[from + 1]![1] - knots[from]![1]) / span(from);
  const slopeAt = (knot: number): number => {
    if (knot === 0 || knot === knots.length - 1) return secant(next - 1);
    const [before, after] = [secant(knot - 1), secant(knot)];
    const parabola = (before * span(knot) + after * span(knot - 1)) / (span(knot - 1) + span(knot));
    return (
      (Math.sign(before) + Math.sign(after)) *
      Math.min(Math.abs(before), Math.abs(after), Math.abs(parabola) / 2)
    );
  };
  const [start, value] = knots[next - 1]!;
  const [mean, u] = [secant(next - 1), (time - start) / span(next - 1)];
  const bend = (1 - u) * ((1 - u) * (slopeAt(next - 1) - mean) - u * (slopeAt(next) - mean));
  return value + (time - start) * (mean + bend);
}

/** Straight lines between the knots, and constant before the first and after the last. */
export function interpolateLinearly(knots: readonly Knot[], time: number): number {
  const next = knots.findIndex(([at]) => at > time);
  if (next <= 0) return knots.at(next)![1];
  const [[start, from], [end, to]] = [knots[next - 1]!, knots[next]!];
  return from + ((to - from) * (time - start)) / (end - start);
}
