// Predicts the stretch of rigid links from a scene. After one iteration, a particle of mass m that passes on a tension T
// is left T dt²/m from where its links would hold it, so the stretch grows with the load and with dt².
import { cached } from '../../core/cache.ts';
import {
  isListed,
  linkCount,
  isGenerated,
  massOf,
  pinsOf,
  type Body,
  type ListedBody,
} from '../bodies/index.ts';
import type { Topology } from '../constraints/topology.ts';
import type { Vector } from '../fields.ts';
import type { Forces } from '../forces/index.ts';
import type { Scene } from '../schema.ts';

/** A listed body with more links gets no prediction, which would take seconds. Its strain is still measured. */
const MAX_LINKS = 100_000;
const AT_REST: Vector = [0, 0, 0];

/** The force in N with which a particle pulls on its links: its weight, the wind, and whirling at `radius` from a pin. */
function loadOf({ gravity, drag }: Forces, mass: number, velocity: Vector, radius: number): number {
  const wind = drag?.wind ?? AT_REST;
  const dragPerSpeed = drag ? drag.linear + drag.quadratic * Math.hypot(...wind) : 0;
  const steady = (gravity?.acceleration ?? AT_REST).map((g, axis) => mass * g + dragPerSpeed * wind[axis]!);
  return Math.hypot(...steady) + (radius > 0 ? (mass * Math.hypot(...velocity) ** 2) / radius : 0);
}

/** The mean strain per dt² of a rope or a cloth that hangs by its longest strand. */
function strandStrainRate(forces: Forces, body: Body, { strands }: Topology): number {
  const mass = massOf(body, 0);
  const velocity = 'velocity' in body && !isGenerated(body) ? body.velocity : AT_REST;
  const rates = strands.map(({ particles, group: { springConstant, restLength }, timesSolved }) => {
    if (springConstant !== undefined || !restLength) return 0;
    const acceleration = loadOf(forces, mass, velocity, particles * restLength) / mass;
    return (acceleration * particles) / (2 * timesSolved * restLength);
  });
  return Math.max(0, ...rates);
}

/** A link from a particle towards the pins. */
interface Support {
  parent: number;
  length: number;
  isRigid: boolean;
}

/** Searches breadth first from the pins. The map is in the order of the search, and a pin has no supports. */
function supportsOf(body: ListedBody, { groups, listed }: Topology): Map<number, Support[]> {
  const neighbours: [other: number, group: number][][] = [];
  for (const [group, pairs] of listed!.pairs.entries()) {
    for (const [one, other] of pairs as [number, number][]) {
      (neighbours[one] ??= []).push([other, group]);
      (neighbours[other] ??= []).push([one, group]);
    }
  }
  const supports = new Map([...pinsOf(body)].map((pin): [number, Support[]] => [pin, []]));
  const depths = new Uint32Array(body.positions.length);
  for (const parent of supports.keys()) {
    for (const [child, group] of neighbours[parent] ?? []) {
      if (!supports.has(child)) {
        supports.set(child, []);
        depths[child] = depths[parent]! + 1;
      }
      if (depths[child]! <= depths[parent]!) continue;
      const { springConstant, restLength } = groups[group]!;
      const [from, to] = [body.positions[parent]!, body.positions[child]!];
      const length = restLength ?? Math.hypot(...from.map((value, axis) => value - to[axis]!));
      supports.get(child)!.push({ parent, length, isRigid: springConstant === undefined });
    }
  }
  return supports;
}

/** The greatest mean strain per dt² along a path from a pin to a loose end, if a load divides equally among supports. */
function listedStrainRate(forces: Forces, body: ListedBody, topology: Topology): number {
  const hanging = [...supportsOf(body, topology)].filter(([, supports]) => supports.length > 0);
  const zeros = (): Float64Array => new Float64Array(body.positions.length);
  const [pathLength, rigidLength, carried, stretch] = [zeros(), zeros(), zeros(), zeros()];
  const meanOver = (supports: Support[], valueOf: (support: Support) => number): number =>
    supports.reduce((sum, support) => sum + valueOf(support), 0) / supports.length;

  for (const [index, supports] of hanging) {
    pathLength[index] = meanOver(supports, ({ parent, length }) => pathLength[parent]! + length);
    rigidLength[index] = meanOver(
      supports,
      (each) => rigidLength[each.parent]! + (each.isRigid ? each.length : 0),
    );
  }
  for (const [index, supports] of hanging.toReversed()) {
    const own = loadOf(forces, massOf(body, index), body.velocities?.[index] ?? AT_REST, pathLength[index]!);
    for (const { parent } of supports) carried[parent]! += (own + carried[index]!) / supports.length;
  }
  let worst = 0;
  for (const [index, supports] of hanging) {
    const own = carried[index]! / massOf(body, index);
    stretch[index] = meanOver(supports, ({ parent, isRigid }) => stretch[parent]! + (isRigid ? own : 0));
    if (own === 0 && rigidLength[index]! > 0) worst = Math.max(worst, stretch[index] / rigidLength[index]!);
  }
  return worst;
}

/** The mean strain per dt², in 1/s², of the rigid links by which a body hangs from its pins. It is 0 without pins. */
export function strainRate({ forces, iterations }: Scene, body: Body, topology: Topology): number {
  if (pinsOf(body).size === 0 || topology.groups.every(({ springConstant }) => springConstant !== undefined))
    return 0;
  if (!isListed(body)) return strandStrainRate(forces, body, topology) / (2 * iterations - 1);
  if (topology.linkCount > MAX_LINKS) return 0;
  const key = `strain rate ${JSON.stringify([forces.gravity, forces.drag])}`;
  return cached(body, key, () => listedStrainRate(forces, body, topology)) / iterations;
}

/** Written out, since wgpu-matrix would add 3 kB to every program. */
function difference(one: Vector, other: Vector): Vector {
  return one.map((value, axis) => value - other[axis]!) as Vector;
}

/** The greatest rate in rad/s at which a rigid link without inner friction turns at the start. */
export function fastestTurnRate(body: ListedBody): number {
  const { positions, velocities, links } = body;
  if (!velocities || linkCount(body) > MAX_LINKS) return 0;
  const velocityOf = (index: number): Vector => (pinsOf(body).has(index) ? AT_REST : velocities[index]!);
  const rateOf = ([one, other]: number[]): number => {
    const [x, y, z] = difference(positions[one!]!, positions[other!]!);
    const [u, v, w] = difference(velocityOf(one!), velocityOf(other!));
    return Math.hypot(y * w - z * v, z * u - x * w, x * v - y * u) / (x * x + y * y + z * z) || 0;
  };
  return cached(body, 'turn rate', () =>
    links
      .filter(({ springConstant, innerFriction }) => springConstant === undefined && innerFriction === 0)
      .flatMap(({ pairs }) => pairs)
      .reduce((most, pair) => Math.max(most, rateOf(pair)), 0),
  );
}
