// The forces on a cloth or a mesh that the direct solver takes explicitly: those of the shear and bend links, and of the air.
import { isWhole, type LinkTest } from '../../../scene/constraints/breakage.ts';
import { bracesOf } from '../../../scene/constraints/direct/braces.ts';
import { MAX_EXPLICIT_DAMPER, MAX_EXPLICIT_SPRING } from '../../../scene/constraints/direct/limits.ts';
import {
  explicitWeights,
  type ExplicitWeights,
  type Kick,
} from '../../../scene/constraints/direct/method.ts';
import { GRID_SPANS } from '../../../scene/constraints/grid.ts';
import type { LinkGroup, Sheet, Topology } from '../../../scene/constraints/topology.ts';
import type { Particle } from '../../common/particle.ts';
import { Vec3 } from '../../common/vector.ts';

/** The groups before this one are the rows and the columns. */
const FIRST_EXPLICIT_GROUP = 2;

const [span, move, other] = [new Vec3(), new Vec3(), new Vec3()];

function push(particle: Particle, direction: Vec3, amount: number): void {
  if (!particle.held && !particle.stop) particle.displacement.add(direction, amount);
}

function applyLink(
  a: Particle,
  b: Particle,
  { spring, damper, friction }: ExplicitWeights,
  restLength: number,
): void {
  const length = span.copy(b.position).add(a.position, -1).length();
  span.scale(length > 0 ? 1 / length : 0);
  move.copy(b.lastDisplacement!).add(a.lastDisplacement!, -1);
  span.scale(spring * (length - restLength) + damper * move.dot(span)).add(move, friction);
  push(a, span, 1);
  push(b, span, -1);
}

/** The shear and bend links of a mesh. */
export function applyBraces(
  particles: readonly Particle[],
  topology: Topology,
  kick: Kick,
  holds?: LinkTest,
): void {
  const weights = topology.groups.map((group) => explicitWeights(group, kick));
  for (const { a, b, group, restLength, allowance } of bracesOf(topology)) {
    if (holds && !holds(a, b, group)) continue;
    const { spring, damper, friction } = weights[group]!;
    const share = kick.isHalf ? allowance / 2 : allowance;
    const limited = {
      spring: Math.min(spring, share * MAX_EXPLICIT_SPRING),
      damper: Math.min(damper, share * MAX_EXPLICIT_DAMPER),
      friction: Math.min(friction, share * MAX_EXPLICIT_DAMPER),
    };
    applyLink(particles[a]!, particles[b]!, limited, restLength);
  }
}

export function applyShearAndBend(
  particles: readonly Particle[],
  { columns }: Sheet,
  groups: readonly LinkGroup[],
  kick: Kick,
  holds?: LinkTest,
): void {
  for (let at = FIRST_EXPLICIT_GROUP; at < groups.length; at++) {
    const weights = explicitWeights(groups[at]!, kick);
    const [across, down] = GRID_SPANS[at]!;
    const offset = across + down * columns;
    for (let first = 0; first + offset < particles.length; first++) {
      const column = (first % columns) + across;
      if (column < 0 || column >= columns) continue;
      if (holds && !holds(first, first + offset, at)) continue;
      applyLink(particles[first]!, particles[first + offset]!, weights, groups[at]!.restLength!);
    }
  }
}

/** Applies the force −k A |u·N| (u·N) N to each face. The denominator keeps a particle's four faces from overshooting together. */
export function applyAir(
  particles: readonly Particle[],
  { columns, airDrag }: Sheet,
  wind: Vec3,
  { dt, inverseMass, isHalf }: Kick,
  holds?: LinkTest,
): void {
  for (let first = 0; first + columns < particles.length; first++) {
    if (first % columns === columns - 1) continue;
    if (holds && !isWhole([first, first + 1, first + columns + 1, first + columns], holds)) continue;
    const corners = [0, 1, columns, columns + 1].map((offset) => particles[first + offset]!);
    const [topLeft, topRight, bottomLeft, bottomRight] = corners.map(({ position }) => position);
    const normal = span
      .copy(bottomRight!)
      .add(topLeft!, -1)
      .cross(other.copy(topRight!).add(bottomLeft!, -1));
    const area = normal.length() / 2;
    if (!(area > 0)) continue;
    normal.scale(1 / (2 * area));
    move.copy(wind).scale(-dt);
    for (const { lastDisplacement } of corners) move.add(lastDisplacement!, 1 / 4);
    const resistance = airDrag * inverseMass * area * Math.abs(move.dot(normal));
    const amount = (-resistance * move.dot(normal)) / (4 * (1 + resistance));
    for (const corner of corners) push(corner, normal, isHalf ? amount / 2 : amount);
  }
}
