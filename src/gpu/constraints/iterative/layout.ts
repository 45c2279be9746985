import { cached } from '../../../core/cache.ts';
import { chunks } from '../../../core/ranges.ts';
import { pathFinderOf, type PathFinder } from '../../../scene/constraints/breakage.ts';
import type { ConstraintGraph, Stage } from '../../../scene/constraints/constraint-graph.ts';
import { canBreak, type Topology } from '../../../scene/constraints/topology.ts';
import { StructArray } from '../../device/struct-array.ts';
import { constraintLayouts } from '../../shaders/storage-layouts.ts';

/** The most links that one thread solves serially. */
const MAX_SERIAL_LINKS = 16_384;

/** `Stage` in shaders/constraints/bindings.wgsl. */
type StageLayout = { firstLink: number; workItems: number; linksPerItem: number };

/** How the GPU goes over the links of one island. */
export interface ConstraintLayout {
  /** For a topology whose shader works out its own links, `workItems` is an upper bound. */
  stages: StageLayout[];
  /** An array of `ListedLink` or `BreakableLink`, for a topology that lists its links. */
  listedLinks?: Uint32Array<ArrayBuffer>;
}

function packLinks(
  { count, ends, groups, startLengths }: ConstraintGraph,
  pathsOf?: PathFinder,
): Uint32Array<ArrayBuffer> {
  const links = new StructArray(constraintLayouts()[pathsOf ? 'BreakableLink' : 'ListedLink'], count);
  for (let link = 0; link < count; link++) {
    links.words[links.at(link, 'a')] = ends[2 * link]!;
    links.words[links.at(link, 'b')] = ends[2 * link + 1]!;
    links.words[links.at(link, 'group')] = groups[link]!;
    links.floats[links.at(link, 'startLength')] = startLengths[link]!;
    if (pathsOf)
      links.words.set(pathsOf(ends[2 * link]!, ends[2 * link + 1]!, groups[link]!), links.at(link, 'paths'));
  }
  return links.words;
}

function stageLayouts({ firstLink, links, serial }: Stage): StageLayout[] {
  if (!serial) return [{ firstLink, workItems: links, linksPerItem: 1 }];
  return Array.from(chunks({ firstId: firstLink, count: links }, MAX_SERIAL_LINKS), ({ firstId, count }) => ({
    firstLink: firstId,
    workItems: 1,
    linksPerItem: count,
  }));
}

/** It is cached on the topology, since colouring millions of listed links takes seconds. */
export function constraintLayoutOf(topology: Topology): ConstraintLayout {
  return cached(topology, 'layout', () => {
    const { implicit, islandSize } = topology;
    if (implicit)
      return {
        stages: implicit.stageThreads.map((workItems) => ({ firstLink: 0, workItems, linksPerItem: 1 })),
      };
    const graph = topology.constraintGraph(islandSize);
    return {
      stages: graph.stages.flatMap(stageLayouts),
      listedLinks: packLinks(graph, canBreak(topology) ? pathFinderOf(topology) : undefined),
    };
  });
}
