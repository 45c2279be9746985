import type { Cloth } from '../bodies/cloth.ts';
import type { Body } from '../bodies/index.ts';
import type { Points } from '../bodies/points.ts';
import { colourLinks, MOST_COLOURS } from './colouring.ts';
import { linkCount } from './linkage.ts';
import { weave } from './sheet.ts';

/** A run of links that may be solved side by side, unless it is `serial`. */
export interface Stage {
  firstLink: number;
  links: number;
  serial?: boolean;
  /** Top left, top right, bottom left and bottom right of each face that the air pushes on first. */
  faces?: number[];
  /** Links of the stage that are solved once more at its end. */
  repeats?: number[];
}

/** The links of one piece of a body, in the order in which both backends solve them. */
export class Network {
  /** Two indices within the piece for each link. */
  readonly ends: Uint32Array;
  /** Indices into `kindsOf(body)`. */
  readonly kinds: Uint16Array;
  /** m; for listed links, whose kind may have no rest length. */
  readonly startLengths: number[] = [];
  readonly stages: Stage[] = [];
  count = 0;

  constructor(links: number) {
    this.ends = new Uint32Array(2 * links);
    this.kinds = new Uint16Array(links);
  }

  beginStage(details: Pick<Stage, 'serial' | 'faces' | 'repeats'> = {}): void {
    this.stages.push({ firstLink: this.count, links: 0, ...details });
  }

  add(one: number, other: number, kind: number): void {
    this.ends[2 * this.count] = one;
    this.ends[2 * this.count + 1] = other;
    this.kinds[this.count++] = kind;
    this.stages.at(-1)!.links++;
  }
}

function chain(particles: number): Network {
  const network = new Network(particles - 1);
  for (const parity of [0, 1]) {
    network.beginStage();
    for (let one = parity; one + 1 < particles; one += 2) network.add(one, one + 1, 0);
  }
  return network;
}

function sheet(cloth: Cloth): Network {
  const { columns, rows } = cloth;
  const stretchLinks = 2 * columns * rows - columns - rows;
  const network = new Network(linkCount(cloth) + stretchLinks);
  weave(cloth, network);
  return network;
}

function graph(points: Points): Network {
  const { positions, links } = points;
  const listed = new Network(linkCount(points));
  listed.beginStage();
  for (const [kind, { pairs }] of links.entries())
    for (const pair of pairs) listed.add(pair[0]!, pair[1]!, kind);

  const byColour: number[][] = [];
  for (const [link, colour] of colourLinks(listed.ends, positions.length).entries())
    (byColour[colour] ??= []).push(link);

  const network = new Network(listed.count);
  for (const [colour, members] of byColour.entries()) {
    network.beginStage({ serial: colour === MOST_COLOURS });
    for (const link of members) {
      const [one, other] = [listed.ends[2 * link]!, listed.ends[2 * link + 1]!];
      const [from, to] = [positions[one]!, positions[other]!];
      network.add(one, other, listed.kinds[link]!);
      network.startLengths.push(Math.hypot(from[0] - to[0], from[1] - to[1], from[2] - to[2]));
    }
  }
  return network;
}

/** For a piece of `particles` particles of a linked body. */
export function networkOf(body: Body, particles: number): Network {
  if (body.type === 'points') return graph(body);
  return body.type === 'cloth' ? sheet(body) : chain(particles);
}
