/** The fraction of a step at which a quantity became positive, by linear interpolation between its two ends. */
export function zeroCrossing(before: number, after: number): number {
  if (before >= 0) return 0;
  return after > 0 ? before / (before - after) : 1;
}
