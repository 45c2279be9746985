import { cached } from '../../../core/cache.ts';
import { pathFinderOf } from '../../../scene/constraints/breakage.ts';
import { NO_PARENT, type Forest } from '../../../scene/constraints/direct/forest.ts';
import { forestGraphOf } from '../../../scene/constraints/direct/forest-graph.ts';
import { canBreak, type Topology } from '../../../scene/constraints/topology.ts';
import { StructArray } from '../../device/struct-array.ts';
import { constraintLayouts } from '../../shaders/storage-layouts.ts';

/** How the GPU goes over a listed body's forests. */
export interface ForestLayout {
  /** `Stage` in shaders/constraints/bindings.wgsl for each forest: its first node, and its number of trees. */
  stages: { firstLink: number; workItems: number; linksPerItem: number }[];
  /** The stages in the order of one iteration. */
  sweep: number[];
  /** An array of `TreeNode`. */
  nodes: Uint32Array<ArrayBuffer>;
  /** The entries that the array of `TreeWork` needs. */
  workEntries: number;
}

function layoutOf(topology: Topology): ForestLayout {
  const { sweep, linkLimit, groupOf, startLengths, valences } = forestGraphOf(topology, topology.islandSize);
  const forests = [...new Set(sweep)];
  const sizes = forests.map(({ particles }) => particles.length);
  const tears = canBreak(topology);
  const nodes = new StructArray(
    constraintLayouts(tears).TreeNode,
    sizes.reduce((sum, size) => sum + size, 0) || 1,
  );
  const seen = new Uint8Array(linkLimit);
  let first = 0;
  const pack = ({ particles, parents, links, treeEnds }: Forest): ForestLayout['stages'][number] => {
    for (const [at, link] of links.entries()) {
      const node = first + at;
      nodes.words[nodes.at(node, 'particle')] = particles[at]!;
      nodes.words[nodes.at(node, 'parent')] = parents[at]!;
      nodes.floats[nodes.at(node, 'valence')] = Math.max(valences![particles[at]!]!, 2);
      if (parents[at] === NO_PARENT) continue;
      nodes.words[nodes.at(node, 'link')] = link;
      nodes.words[nodes.at(node, 'group')] = groupOf(link);
      nodes.floats[nodes.at(node, 'startLength')] = startLengths[link]!;
      nodes.words[nodes.at(node, 'isFirstOfLink')] = 1 - seen[link]!;
      seen[link] = 1;
    }
    for (const [tree, end] of treeEnds.entries()) {
      const start = treeEnds[tree - 1] ?? 0;
      nodes.words[nodes.at(first + tree, 'treeStart')] = start;
      nodes.words[nodes.at(first + tree, 'treeLinks')] = end - start - 1;
      for (let at = start; tears && at < end - 1; at++)
        [nodes.words[nodes.at(first + at, 'address')]] = pathFinderOf(topology)(
          particles[at]!,
          particles[start + parents[at]!]!,
          groupOf(links[at]!),
        );
    }
    first += links.length;
    return { firstLink: first - links.length, workItems: treeEnds.length, linksPerItem: 0 };
  };
  return {
    stages: forests.map(pack),
    sweep: sweep.map((forest) => forests.indexOf(forest)),
    nodes: nodes.words,
    workEntries: Math.max(linkLimit, ...sizes),
  };
}

export function forestLayoutOf(topology: Topology): ForestLayout {
  return cached(topology, 'forest layout', () => layoutOf(topology));
}
