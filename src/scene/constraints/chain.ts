import { ConstraintGraph } from './constraint-graph.ts';
import type { LinkGroup, Topology } from './topology.ts';

/** Red-black order: the even links, and then the odd ones. */
function chainGraph(particles: number): ConstraintGraph {
  const graph = new ConstraintGraph(particles - 1);
  for (const parity of [0, 1]) {
    graph.beginStage();
    for (let first = parity; first + 1 < particles; first += 2) graph.add(first, first + 1, 0);
  }
  return graph;
}

/** `particles` particles in ropes of `islandSize`, in which each is linked to the next. */
export function chainTopology(particles: number, islandSize: number, group: LinkGroup): Topology {
  const lines = [{ count: 1, spacing: islandSize, length: islandSize, stride: 1, group: 0 }];
  return {
    name: 'chain',
    islandSize,
    linkCount: particles - Math.ceil(particles / islandSize),
    groups: [group],
    solverGroups: [group],
    wireframeGroups: 1,
    strands: [{ particles: islandSize, group, timesSolved: 1 }],
    lines,
    implicit: { stageThreads: [islandSize >> 1, islandSize >> 1], multipliersPerParticle: 1 },
    constraintGraph: chainGraph,
  };
}
