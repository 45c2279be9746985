import { cached } from '../../core/cache.ts';
import type { IdRange } from '../../core/ranges.ts';
import { bodySize, pinsOf, topologyOf, type Body } from '../../scene/bodies/index.ts';
import { GRID_SPANS } from '../../scene/constraints/grid.ts';
import { canBreak, type LinkGroup, type Topology } from '../../scene/constraints/topology.ts';
import type { Simulation } from '../simulation.ts';

/** A larger body is sampled in this many ranges, each of which holds at least three rows of the widest cloth. */
const SAMPLED_RANGES = 3;
const RANGE_SIZE = 16_384;
/** A listed link may join any two particles, so a listed body is sampled in one long range from its start. */
const LISTED_RANGE_SIZE = 2 ** 18;

/** How far a body's rigid links are from their rest length, as fractions of it. */
export interface LinkStrain {
  bodyIndex: number;
  /** The mean over the links of the most strained island, weighted by their rest lengths. */
  mean: number;
  /** The strain of the most strained link. */
  max: number;
}

type LinkVisitor = (first: number, second: number, restLength: number) => void;

function isRigid({ springConstant, restLength }: LinkGroup): boolean {
  return springConstant === undefined && restLength !== 0;
}

/** A body whose links can break is left out, since their stretch is what decides that. */
export function hasRigidLinks(body: Body): boolean {
  const topology = topologyOf(body);
  return cached(
    body,
    'has rigid links',
    () => !canBreak(topology) && (topology?.groups.some(isRigid) ?? false),
  );
}

/** Visits the rigid links that have both ends in a range of the body's indices. */
function forEachRigidLink(topology: Topology, range: IdRange, visit: LinkVisitor): void {
  const { groups, listed, sheet, islandSize } = topology;
  const [start, end] = [range.firstId, range.firstId + range.count];
  const columns = sheet?.columns ?? islandSize;
  for (const [at, group] of groups.entries()) {
    if (!isRigid(group)) continue;
    if (listed) {
      for (const [first, second] of listed.pairs[at] as [number, number][]) {
        if (first >= end || second >= end) continue;
        const [from, to] = [listed.starts[first]!, listed.starts[second]!];
        visit(
          first,
          second,
          group.restLength ?? Math.hypot(from[0] - to[0], from[1] - to[1], from[2] - to[2]),
        );
      }
      continue;
    }
    const [across, down] = GRID_SPANS[at]!;
    for (let first = start; first + across + down * columns < end; first++) {
      const column = (first % columns) + across;
      if (column >= 0 && column < columns) visit(first, first + across + down * columns, group.restLength!);
    }
  }
}

/** Ranges of the body's indices. */
function sampleOf(body: Body): IdRange[] {
  const size = bodySize(body);
  if (topologyOf(body)!.listed) return [{ firstId: 0, count: Math.min(size, LISTED_RANGE_SIZE) }];
  if (size <= SAMPLED_RANGES * RANGE_SIZE) return [{ firstId: 0, count: size }];
  return Array.from({ length: SAMPLED_RANGES }, (_, at) => ({
    firstId: Math.floor(((size - RANGE_SIZE) * at) / (SAMPLED_RANGES - 1)),
    count: RANGE_SIZE,
  }));
}

function strainIn(body: Body, range: IdRange, position: ArrayLike<number>): Omit<LinkStrain, 'bodyIndex'> {
  const topology = topologyOf(body)!;
  const pins = pinsOf(body);
  const islands: { stretch: number; restLength: number }[] = [];
  const firstIsland = Math.floor(range.firstId / topology.islandSize);
  let max = 0;
  forEachRigidLink(topology, range, (first, second, restLength) => {
    const [a, b] = [3 * (first - range.firstId), 3 * (second - range.firstId)];
    const offset = (axis: number): number => position[a + axis]! - position[b + axis]!;
    const stretch = Math.abs(Math.hypot(offset(0), offset(1), offset(2)) - restLength);
    // An invalid particle has no position, and no step can correct a link between two pins.
    if (!Number.isFinite(stretch / restLength) || (pins.has(first) && pins.has(second))) return;
    const island = (islands[Math.floor(first / topology.islandSize) - firstIsland] ??= {
      stretch: 0,
      restLength: 0,
    });
    island.stretch += stretch;
    island.restLength += restLength;
    max = Math.max(max, stretch / restLength);
  });
  return { mean: islands.reduce((most, each) => Math.max(most, each.stretch / each.restLength), 0), max };
}

/** Measures the present strain of each body that has rigid links. It reads nothing in a scene without them. */
export async function measureLinkStrain(simulation: Simulation): Promise<LinkStrain[]> {
  const measurements: Promise<LinkStrain>[] = [];
  let firstId = 0;
  for (const [bodyIndex, body] of simulation.scene.bodies.entries()) {
    if (hasRigidLinks(body) && bodySize(body) > 0) {
      const parts = sampleOf(body).map(async (range) => {
        const { position } = await simulation.read({ ...range, firstId: firstId + range.firstId });
        return strainIn(body, range, position);
      });
      measurements.push(
        Promise.all(parts).then((strains) => ({
          bodyIndex,
          mean: Math.max(...strains.map(({ mean }) => mean)),
          max: Math.max(...strains.map(({ max }) => max)),
        })),
      );
    }
    firstId += bodySize(body);
  }
  return Promise.all(measurements);
}
