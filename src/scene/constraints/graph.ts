import type { Vector } from '../fields.ts';
import { colourLinks, MAX_COLOURS } from './colouring.ts';
import { ConstraintGraph } from './constraint-graph.ts';
import { linkGroup, type LinkGroup, type Topology } from './topology.ts';

/** The links in the scene's order. */
export function listedGraph(positions: readonly Vector[], pairsByGroup: number[][][]): ConstraintGraph {
  const graph = new ConstraintGraph(pairsByGroup.reduce((sum, { length }) => sum + length, 0));
  graph.beginStage();
  for (const [group, pairs] of pairsByGroup.entries()) {
    for (const [a, b] of pairs as [number, number][]) {
      const [from, to] = [positions[a]!, positions[b]!];
      graph.add(a, b, group);
      graph.startLengths.push(Math.hypot(from[0] - to[0], from[1] - to[1], from[2] - to[2]));
    }
  }
  return graph;
}

/** One stage for each colour of a greedy graph colouring. */
function colouredGraph(listed: ConstraintGraph, particles: number): ConstraintGraph {
  const byColour: number[][] = [];
  for (const [link, colour] of colourLinks(listed.ends, particles).entries())
    (byColour[colour] ??= []).push(link);

  const graph = new ConstraintGraph(listed.count);
  for (const [colour, links] of byColour.entries()) {
    graph.beginStage({ serial: colour === MAX_COLOURS });
    for (const link of links) {
      graph.add(listed.ends[2 * link]!, listed.ends[2 * link + 1]!, listed.groups[link]!);
      graph.startLengths.push(listed.startLengths[link]!);
    }
  }
  return graph;
}

/**
 * Any listed links between particles that start at `positions`, as one island; undefined if there are none. The groups
 * from `wireframeGroups` on are braces.
 */
export function graphTopology(
  positions: readonly Vector[],
  links: readonly (LinkGroup & { pairs: number[][] })[],
  pins: readonly number[],
  wireframeGroups = links.length,
): Topology | undefined {
  const pairs = links.map((group) => group.pairs);
  const linkCount = pairs.reduce((sum, { length }) => sum + length, 0);
  if (linkCount === 0) return undefined;
  const groups = links.map((group) => linkGroup(group, group.restLength));
  const linkedParticles = (): Uint8Array => {
    const linked = new Uint8Array(positions.length);
    for (const group of pairs) for (const pair of group) for (const end of pair) linked[end] = 1;
    return linked;
  };
  return {
    name: 'graph',
    islandSize: positions.length,
    linkCount,
    groups,
    solverGroups: groups,
    wireframeGroups,
    strands: [],
    lines: [],
    listed: { pairs, starts: positions, pins, linkedParticles },
    constraintGraph: () => colouredGraph(listedGraph(positions, pairs), positions.length),
  };
}
