import type { Body } from '../bodies/index.ts';
import type { Cloth } from '../bodies/cloth.ts';
import type { Points } from '../bodies/points.ts';
import { colourLinks, MOST_COLOURS } from './colouring.ts';
import { ConstraintGraph } from './constraint-graph.ts';
import { weave } from './grid.ts';
import { linkCount } from './index.ts';

function chain(particles: number): ConstraintGraph {
  const network = new ConstraintGraph(particles - 1);
  for (const parity of [0, 1]) {
    network.beginStage();
    for (let one = parity; one + 1 < particles; one += 2) network.add(one, one + 1, 0);
  }
  return network;
}

function sheet(cloth: Cloth): ConstraintGraph {
  const { columns, rows } = cloth;
  const stretchLinks = 2 * columns * rows - columns - rows;
  const network = new ConstraintGraph(linkCount(cloth) + stretchLinks);
  weave(cloth, network);
  return network;
}

function graph(points: Points): ConstraintGraph {
  const { positions, links } = points;
  const listed = new ConstraintGraph(linkCount(points));
  listed.beginStage();
  for (const [kind, { pairs }] of links.entries())
    for (const pair of pairs) listed.add(pair[0]!, pair[1]!, kind);

  const byColour: number[][] = [];
  for (const [link, colour] of colourLinks(listed.ends, positions.length).entries())
    (byColour[colour] ??= []).push(link);

  const network = new ConstraintGraph(listed.count);
  for (const [colour, members] of byColour.entries()) {
    network.beginStage({ serial: colour === MOST_COLOURS });
    for (const link of members) {
      const [one, other] = [listed.ends[2 * link]!, listed.ends[2 * link + 1]!];
      const [from, to] = [positions[one]!, positions[other]!];
      network.add(one, other, listed.groups[link]!);
      network.startLengths.push(Math.hypot(from[0] - to[0], from[1] - to[1], from[2] - to[2]));
    }
  }
  return network;
}

/** For a piece of `particles` particles of a linked body. */
export function constraintGraphOf(body: Body, particles: number): ConstraintGraph {
  if (body.type === 'points') return graph(body);
  return body.type === 'cloth' ? sheet(body) : chain(particles);
}
