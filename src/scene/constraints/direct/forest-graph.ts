import { cached } from '../../../core/cache.ts';
import { listedGraph } from '../graph.ts';
import type { Topology } from '../topology.ts';
import type { ForestGraph } from './forest.ts';
import { lineForests } from './lines.ts';
import { spanningForests } from './spanning-forests.ts';

/**
 * Spells out the links of an island of this many particles, as the direct solver takes them. Braces are left out. It is
 * cached on the topology, since covering millions of listed links with forests takes seconds.
 */
export function forestGraphOf(topology: Topology, particles: number): ForestGraph {
  return cached(topology, `forests of ${particles}`, () => {
    const { listed, lines, surface, wireframeGroups } = topology;
    if (!listed) return lineForests(lines, particles);
    const { starts, pairs, pins } = listed;
    return spanningForests(
      listedGraph(starts, pairs.slice(0, wireframeGroups)),
      particles,
      pins,
      surface && starts,
    );
  });
}
