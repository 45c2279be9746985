// The page may run a scene with fewer particles than it has. Links and the laboratory keep to the original counts.
import { bodySize, isGenerated, particleCount, resized, type Body } from '../scene/bodies/index.ts';

export interface Counts {
  /**
   * The bodies with their original counts. A new total is divided in these proportions, which would be lost to rounding
   * if they were taken from the running scene after a very small total.
   */
  originalBodies: readonly Body[];
  /** The user has typed a count since the scene was opened. */
  isCountUserSet: boolean;
}

function generatedCount(bodies: readonly Body[]): number {
  return particleCount(bodies.filter(isGenerated));
}

/** The counts once the running bodies have been edited. Bodies that come or go leave the others' scale as it is. */
export function countsAfter(counts: Counts, before: readonly Body[], after: readonly Body[]): Counts {
  const listOf = (bodies: readonly Body[]): (number | false)[] =>
    bodies.map((body) => isGenerated(body) && bodySize(body));
  const [old, now] = [listOf(before), listOf(after)];
  if (old.join() === now.join()) return counts;
  if (old.length === now.length) return { originalBodies: after, isCountUserSet: true };
  const scale = generatedCount(counts.originalBodies) / generatedCount(before);
  const originalBodies = after.map((body) =>
    Number.isFinite(scale) ? resized(body, Math.round(scale * bodySize(body))) : body,
  );
  return { ...counts, originalBodies };
}
