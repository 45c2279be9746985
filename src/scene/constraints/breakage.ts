// Where the state of a link that can break is kept. Each link that bears load has a bit in the `brokenLinks` of one of its
// ends, and its address is that particle's index × 32 + the bit. A brace, which is a cloth's shear or bend link, has
// none: it holds while a path of two unbroken links joins its ends.
import { cached } from '../../core/cache.ts';
import { InputError } from '../../core/errors.ts';
import type { Topology } from './topology.ts';

export const BITS_PER_PARTICLE = 32;

/** A link holds while the first two of these addresses are both intact, or the last two are. */
export type Paths = readonly [number, number, number, number];

/** The paths of the link of a group between two particles. */
export type PathFinder = (a: number, b: number, group: number) => Paths;

/** A link that can break, with the end that keeps its bit. */
export interface OwnedLink {
  owner: number;
  other: number;
  group: number;
}

function gridPaths(columns: number): PathFinder {
  const edge = (a: number, b: number): number =>
    BITS_PER_PARTICLE * Math.min(a, b) + Number(Math.abs(a - b) > 1);
  return (a, b, group) => {
    if (group < 2) return [edge(a, b), edge(a, b), edge(a, b), edge(a, b)];
    const across = (b % columns) - (a % columns);
    const [one, other] = Math.abs(across) === 1 ? [a + across, b - across] : [(a + b) / 2, (a + b) / 2];
    return [edge(a, one), edge(one, b), edge(a, other), edge(other, b)];
  };
}

/** Gives each listed link to the end that has fewer so far. `owned` has each particle's links in the order of their bits. */
function assignBits({ listed, wireframeGroups, islandSize }: Topology): {
  owned: OwnedLink[][];
  pathsOf: PathFinder;
} {
  const owned = Array.from({ length: islandSize }, (): OwnedLink[] => []);
  const keyOf = (a: number, b: number): number => Math.min(a, b) * islandSize + Math.max(a, b);
  const paths = listed!.pairs.map(() => new Map<number, Paths>());
  const neighbours: number[][] = [];
  for (const [group, pairs] of listed!.pairs.entries()) {
    const known = paths[group]!;
    for (const [a, b] of pairs as [number, number][]) {
      if (group >= wireframeGroups) {
        const [near, far] = neighbours[a]!.length <= neighbours[b]!.length ? [a, b] : [b, a];
        const edge = (from: number, to: number): number | undefined => paths[0]!.get(keyOf(from, to))?.[0];
        const [one, other = one] = neighbours[near]!.filter((middle) => edge(middle, far) !== undefined);
        known.set(keyOf(a, b), [edge(a, one!)!, edge(one!, b)!, edge(a, other!)!, edge(other!, b)!]);
      } else if (!known.has(keyOf(a, b))) {
        const [owner, other] = owned[a]!.length <= owned[b]!.length ? [a, b] : [b, a];
        if (owned[owner]!.length === BITS_PER_PARTICLE)
          throw new InputError(
            `breakingStrain: found a link between the particles ${a} and ${b}, which each have over ${BITS_PER_PARTICLE} links; allowed in a body whose links break: fewer at one end of each link`,
          );
        const address = BITS_PER_PARTICLE * owner + owned[owner]!.push({ owner, other, group }) - 1;
        known.set(keyOf(a, b), [address, address, address, address]);
        (neighbours[a] ??= []).push(b);
        (neighbours[b] ??= []).push(a);
      }
    }
  }
  return { owned, pathsOf: (a, b, group) => paths[group]!.get(keyOf(a, b))! };
}

/** An edit of a mesh's numbers makes a new topology with the same list of edges, and so the same bits. */
function assignedBits(topology: Topology): ReturnType<typeof assignBits> {
  return cached(topology.surface ? topology.listed!.pairs[0]! : topology, 'bits', () => assignBits(topology));
}

/** For each particle of a topology that lists its links, those whose bits it keeps. */
export function ownedLinksOf(topology: Topology): OwnedLink[][] {
  return assignedBits(topology).owned;
}

/** A rope's links are those of a cloth's rows. */
export function pathFinderOf(topology: Topology): PathFinder {
  if (topology.listed) return assignedBits(topology).pathsOf;
  return gridPaths(topology.sheet?.columns ?? topology.islandSize);
}

/** Whether the link of a group between two particles still holds. The group may be left out for an edge of a face. */
export type LinkTest = (a: number, b: number, group?: number) => boolean;

/** `bitsOf` gives a particle's `brokenLinks`. */
export function linkTestOf(topology: Topology, bitsOf: (particle: number) => number): LinkTest {
  const pathsOf = pathFinderOf(topology);
  const isIntact = (address: number): boolean =>
    ((bitsOf(Math.floor(address / BITS_PER_PARTICLE)) >>> (address % BITS_PER_PARTICLE)) & 1) === 0;
  return (a, b, group = 0) => {
    const paths = pathsOf(a, b, group);
    return (isIntact(paths[0]) && isIntact(paths[1])) || (isIntact(paths[2]) && isIntact(paths[3]));
  };
}

/** Whether every edge around a face holds. */
export function isWhole(corners: readonly number[], holds: LinkTest): boolean {
  return corners.every((corner, at) => holds(corner, corners.at(at - 1)!));
}
