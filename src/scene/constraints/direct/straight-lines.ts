// Finds lines in a mesh that stand for a cloth's rows and columns. A spanning tree would wind through the whole mesh, so that
// one thread had to solve it, and its bends would pass on little of a pull.
import type { Vector } from '../../fields.ts';

/** A line goes on only where it turns by less than the angle with this cosine. */
const MIN_COSINE = 0.6;
/** One thread solves a line, so a longer one is cut. A pull fades within about this many links in any case. */
const MAX_LINE_LINKS = 256;

export interface LineGraph {
  /** The two particles of each link. */
  ends: Uint32Array;
  starts: readonly Vector[];
  linksAt(particle: number): Iterable<number>;
}

/** Those of the candidates that make up lines which share no particle. Each is grown both ways from the next that is free. */
export function straightLines(graph: LineGraph, candidates: readonly number[]): number[] {
  const { ends, starts } = graph;
  const [isCandidate, isTaken] = [new Uint8Array(ends.length / 2), new Uint8Array(starts.length)];
  for (const link of candidates) isCandidate[link] = 1;
  const otherEnd = (link: number, end: number): number => ends[2 * link]! + ends[2 * link + 1]! - end;
  const direction = (from: number, to: number): number[] => {
    const span = starts[to]!.map((value, axis) => value - starts[from]![axis]!);
    return span.map((value) => value / Math.hypot(...span));
  };
  function straightOn(before: number, end: number): number | undefined {
    const heading = direction(before, end);
    let [best, bestCosine] = [undefined as number | undefined, MIN_COSINE];
    for (const link of graph.linksAt(end)) {
      const next = otherEnd(link, end);
      if (!isCandidate[link] || isTaken[next]) continue;
      const cosine = direction(end, next).reduce((sum, value, axis) => sum + value * heading[axis]!, 0);
      if (cosine > bestCosine) [best, bestCosine] = [link, cosine];
    }
    return best;
  }

  const taken: number[] = [];
  for (const seed of candidates) {
    const [a, b] = [ends[2 * seed]!, ends[2 * seed + 1]!];
    if (isTaken[a] || isTaken[b]) continue;
    isTaken[a] = isTaken[b] = 1;
    const limit = taken.push(seed) - 1 + MAX_LINE_LINKS;
    for (let [before, end] of [
      [a, b],
      [b, a],
    ] as [number, number][]) {
      for (
        let link;
        taken.length < limit && (link = straightOn(before, end)) !== undefined;
        taken.push(link)
      ) {
        [before, end] = [end, otherEnd(link, end)];
        isTaken[end] = 1;
      }
    }
  }
  return taken;
}
