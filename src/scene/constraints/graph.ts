import type { Vector } from '../fields.ts';
import { colourLinks, MAX_COLOURS } from './colouring.ts';
import { ConstraintGraph } from './constraint-graph.ts';
import { linkGroup, type LinkGroup, type Topology } from './topology.ts';

/** One stage for each colour of a greedy graph colouring. */
function colouredGraph(
  positions: readonly Vector[],
  pairsByGroup: number[][][],
  linkCount: number,
): ConstraintGraph {
  const listed = new ConstraintGraph(linkCount);
  listed.beginStage();
  for (const [group, pairs] of pairsByGroup.entries())
    for (const pair of pairs) listed.add(pair[0]!, pair[1]!, group);

  const byColour: number[][] = [];
  for (const [link, colour] of colourLinks(listed.ends, positions.length).entries())
    (byColour[colour] ??= []).push(link);

  const graph = new ConstraintGraph(linkCount);
  for (const [colour, links] of byColour.entries()) {
    graph.beginStage({ serial: colour === MAX_COLOURS });
    for (const link of links) {
      const [a, b] = [listed.ends[2 * link]!, listed.ends[2 * link + 1]!];
      const [from, to] = [positions[a]!, positions[b]!];
      graph.add(a, b, listed.groups[link]!);
      graph.startLengths.push(Math.hypot(from[0] - to[0], from[1] - to[1], from[2] - to[2]));
    }
  }
  return graph;
}

/** Any listed links between particles that start at `positions`, as one island; undefined if there are none. */
export function graphTopology(
  positions: readonly Vector[],
  links: readonly (LinkGroup & { pairs: number[][] })[],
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
    wireframeGroups: groups.length,
    strands: [],
    listed: { pairs, linkedParticles },
    constraintGraph: () => colouredGraph(positions, pairs, linkCount),
  };
}
