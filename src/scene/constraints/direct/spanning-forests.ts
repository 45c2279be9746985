// Covers any listed links with forests. Chains and trees lie whole in the first, and only loops need more.
import { InputError } from '../../../core/errors.ts';
import type { Vector } from '../../fields.ts';
import type { ConstraintGraph } from '../constraint-graph.ts';
import { Forest, NO_PARENT, type ForestGraph } from './forest.ts';
import { straightLines } from './straight-lines.ts';

/** The most links in one tree, which one thread solves. A larger tree is covered by pieces that overlap. */
export const MAX_TREE_LINKS = 1024;
/** Each forest costs two dispatches a step. */
const MAX_FORESTS = 256;
/** The first forests also take links that are covered already, so that a link that closes a loop feels the masses around it. */
const SPANNING_FORESTS = 4;
/** So many of a mesh's forests are straight lines, which is one more than a mesh of triangles has directions. */
const LINE_FORESTS = 4;

/** The links at each particle, in compressed rows. */
class Incidence {
  private readonly starts: Uint32Array;
  private readonly links: Uint32Array;

  constructor(ends: Uint32Array, particles: number) {
    const starts = (this.starts = new Uint32Array(particles + 1));
    this.links = new Uint32Array(ends.length);
    for (const end of ends) starts[end]!++;
    for (let at = 1; at <= particles; at++) starts[at]! += starts[at - 1]!;
    for (let at = ends.length - 1; at >= 0; at--) this.links[--starts[ends[at]!]!] = at >> 1;
  }

  at(particle: number): Uint32Array {
    return this.links.subarray(this.starts[particle], this.starts[particle + 1]);
  }
}

/** A pin passes no force on, so it ends a search, and each of its links gets a copy of it: a loop through a pin is none. */
class ForestBuilder {
  private readonly ends: Uint32Array;
  private readonly isPin: Uint8Array;
  private readonly incidence: Incidence;

  constructor(ends: Uint32Array, isPin: Uint8Array) {
    this.ends = ends;
    this.isPin = isPin;
    this.incidence = new Incidence(ends, isPin.length);
  }

  /** The links that can be reached from the seeds, breadth first: from all at once, or from each in turn. */
  around(seeds: readonly number[], together: boolean): number[] {
    const { ends, isPin, incidence } = this;
    const [seen, searched] = [new Uint8Array(ends.length / 2), isPin.slice()];
    const order: number[] = [];
    const visit = (link: number): void => {
      if (!seen[link]) order.push(link);
      seen[link] = 1;
    };
    if (together) seeds.forEach(visit);
    let next = 0;
    for (const seed of seeds) {
      for (visit(seed); next < 2 * order.length; next++) {
        const end = ends[2 * order[next >> 1]! + (next & 1)]!;
        if (!searched[end]) incidence.at(end).forEach(visit);
        searched[end] = 1;
      }
    }
    return order;
  }

  /** Kruskal's algorithm: takes each link in turn unless it closes a loop or makes a tree too large. */
  acyclic(candidates: readonly number[]): number[] {
    const { ends, isPin } = this;
    const leaders = Uint32Array.from(isPin.keys());
    const sizes = new Uint32Array(isPin.length);
    const leaderOf = (particle: number): number => {
      while (leaders[particle] !== particle) particle = leaders[particle] = leaders[leaders[particle]!]!;
      return particle;
    };
    return candidates.filter((link) => {
      const [a, b] = [leaderOf(ends[2 * link]!), leaderOf(ends[2 * link + 1]!)];
      const size = sizes[a]! + sizes[b]! + 1;
      if (a === b || size > MAX_TREE_LINKS) return false;
      if (!isPin[a] && !isPin[b]) leaders[b] = a;
      sizes[isPin[a] ? b : a] = size;
      return true;
    });
  }

  /** Straight lines of these links, which are laid side by side from the first on. */
  lines(links: readonly number[], starts: readonly Vector[]): number[] {
    const wanted = new Set(links);
    const graph = { ends: this.ends, starts, linksAt: (particle: number) => this.incidence.at(particle) };
    return straightLines(
      graph,
      this.around(links, false).filter((link) => wanted.has(link)),
    );
  }

  /** Orders acyclic links as nodes. */
  forestOf(links: readonly number[]): Forest {
    const { ends, isPin, incidence } = this;
    const forest = new Forest();
    const waiting = new Uint8Array(ends.length / 2);
    for (const link of links) waiting[link] = 1;
    for (const first of links) {
      if (!waiting[first]) continue;
      const root = ends[2 * first + isPin[ends[2 * first]!]!]!;
      const nodes = [{ particle: root, parent: NO_PARENT, link: 0 }];
      for (const [parent, { particle }] of nodes.entries()) {
        for (const link of isPin[particle] ? [] : incidence.at(particle)) {
          if (waiting[link])
            nodes.push({ particle: ends[2 * link]! + ends[2 * link + 1]! - particle, parent, link });
          waiting[link] = 0;
        }
      }
      for (const { particle, parent, link } of nodes.toReversed())
        forest.add(particle, parent === NO_PARENT ? parent : nodes.length - 1 - parent, link);
    }
    return forest;
  }
}

/**
 * The sweep goes through the forests and back, since a one-sided order would feed energy into stiff loops. A mesh gives
 * the `starts` of its particles, and is covered by lines.
 */
export function spanningForests(
  graph: ConstraintGraph,
  particles: number,
  pins: Iterable<number>,
  starts?: readonly Vector[],
): ForestGraph {
  const { ends, count, groups, startLengths } = graph;
  const isPin = new Uint8Array(particles);
  for (const pin of pins) isPin[pin] = 1;
  const builder = new ForestBuilder(ends, isPin);
  const forests: Forest[] = [];
  const covered = new Uint8Array(count);
  let left = [...covered.keys()].filter((link) => !isPin[ends[2 * link]!] || !isPin[ends[2 * link + 1]!]);
  while (left.length > 0) {
    if (forests.length === MAX_FORESTS)
      throw new InputError(
        `linkSolver: found "direct", for links that close too many loops at one particle to fit ${MAX_FORESTS} forests; allowed for such links: "iterative"`,
      );
    const spans = !starts && forests.length < SPANNING_FORESTS;
    const links =
      starts && forests.length < LINE_FORESTS
        ? builder.lines(left, starts)
        : builder.acyclic(spans ? builder.around(left, forests.length > 0) : left);
    forests.push(builder.forestOf(links));
    for (const link of links) covered[link] = 1;
    left = left.filter((link) => !covered[link]);
  }
  const valences = new Uint32Array(particles);
  for (const end of ends) valences[end]!++;
  return {
    valences,
    sweep: [...forests, ...forests.slice(0, -1).toReversed()],
    linkLimit: count,
    groupOf: (link) => groups[link]!,
    startLengths,
  };
}
