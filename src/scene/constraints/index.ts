import { bodySize, type Body } from '../bodies/index.ts';
import type { LinkMaterial } from '../bodies/link-fields.ts';
import type { Points } from '../bodies/points.ts';

/** Links that are made alike. Without a rest length, each has its starting length. */
export interface LinkGroup extends LinkMaterial {
  /** The field that holds its numbers, within the body. */
  path: string[];
  restLength?: number | undefined;
}

/** The kinds of a cloth's links, as links/sheet.wgsl numbers them. */
export const [ACROSS, DOWN, FALLING, RISING, BEND_ACROSS, BEND_DOWN] = [0, 1, 2, 3, 4, 5] as const;

export function linkGroupsOf(body: Body): LinkGroup[] {
  const kind = (
    { springConstant, damping, innerFriction }: LinkMaterial,
    restLength: number | undefined,
    ...path: string[]
  ): LinkGroup => ({ springConstant, damping, innerFriction, restLength, path });
  if (body.type === 'points')
    return body.links.map((group, index) => kind(group, group.restLength, 'links', String(index)));
  if (body.type === 'ropes') return [kind(body, body.length / (body.particlesPerRope - 1))];
  if (body.type === 'rope') {
    const length = Math.hypot(...body.to.map((value, axis) => value - body.from[axis]!));
    return [kind(body, body.restLength ?? length / (body.particles - 1))];
  }
  if (body.type !== 'cloth') return [];
  const { across, down, columns, rows } = body;
  const spanning = (name: 'stretch' | 'shear' | 'bend', right: number, below: number): LinkGroup => {
    const span = across.map(
      (value, axis) => (value * right) / (columns - 1) + (down[axis]! * below) / (rows - 1),
    );
    return kind(body[name], Math.hypot(...span), name);
  };
  return [
    spanning('stretch', 1, 0),
    spanning('stretch', 0, 1),
    spanning('shear', 1, 1),
    spanning('shear', 1, -1),
    spanning('bend', 2, 0),
    spanning('bend', 0, 2),
  ];
}

/** As the solvers take them. A cloth's stretch link is two links side by side, each of half its strength. */
export function solverGroupsOf(body: Body): LinkGroup[] {
  return linkGroupsOf(body).map((kind, index) => {
    if (body.type !== 'cloth' || index > DOWN) return kind;
    const { springConstant, damping, innerFriction } = kind;
    return {
      ...kind,
      springConstant: springConstant && springConstant / 2,
      damping: damping / 2,
      innerFriction: innerFriction / 2,
    };
  });
}

/** True if the body's links have no damping or friction, and no air pushes on its faces. */
export function isLossless(body: Body): boolean {
  if (body.type === 'cloth' && body.airDrag > 0) return false;
  return linkGroupsOf(body).every(({ damping, innerFriction }) => damping === 0 && innerFriction === 0);
}

export function linkCount(body: Body): number {
  if (body.type === 'points') return body.links.reduce((sum, { pairs }) => sum + pairs.length, 0);
  if (body.type === 'rope') return body.particles - 1;
  if (body.type === 'ropes') return body.count - Math.ceil(body.count / body.particlesPerRope);
  if (body.type !== 'cloth') return 0;
  const { columns, rows } = body;
  return (2 * columns - 3) * rows + (2 * rows - 3) * columns + 2 * (columns - 1) * (rows - 1);
}

/** Whether the link solver steps the body. A lone particle that is left over as a rope counts as one. */
export function isLinked(body: Body): boolean {
  return body.type === 'ropes' || linkCount(body) > 0;
}

/** A body divides into pieces of this many particles, and no link joins two pieces. */
export function islandSize(body: Body): number {
  if (body.type === 'ropes') return body.particlesPerRope;
  return isLinked(body) ? bodySize(body) : 1;
}

/** 1 for each listed point that has a link. The others are free particles. */
export function linkedPoints({ positions, links }: Points): Uint8Array {
  const linked = new Uint8Array(positions.length);
  for (const { pairs } of links) for (const pair of pairs) for (const end of pair) linked[end] = 1;
  return linked;
}
