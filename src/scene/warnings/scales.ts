// Rough sizes of a scene's starts, for the remedies that warnings suggest.
import { cached } from '../../core/cache.ts';
import { isListed, topologyOf, type Body } from '../bodies/index.ts';
import type { Vector } from '../fields.ts';
import type { Scene } from '../schema.ts';

function longest(vectors: readonly Vector[]): number {
  return vectors.reduce((most, [x, y, z]) => Math.max(most, Math.hypot(x, y, z)), 0);
}

/** About the greatest distance of the body's starts from the origin, in m. Formulas count as 0. */
export function startDistanceOf(body: Body): number {
  const starts = isListed(body) ? body.positions : topologyOf(body)?.listed?.starts;
  if (starts) return cached(body, 'start distance', () => longest(starts));
  if ('parameters' in body) return 0;
  if ('from' in body) return longest([body.from, body.to]);
  if ('corner' in body) return longest([body.corner]) + longest([body.across, body.down]);
  if ('position' in body) return longest([body.position]);
  return 'shape' in body ? body.radius + Math.hypot(...(body.center ?? [])) : 0;
}

/** A cloud whose speed is relative to the field's counts as 0. */
export function startSpeedOf(body: Body): number {
  if (isListed(body)) return cached(body, 'start speed', () => longest(body.velocities ?? []));
  if ('parameters' in body) return 0;
  if ('velocity' in body) return longest([body.velocity]);
  if ('jumpSpeed' in body)
    return Math.hypot(body.jumpSpeed, 'runSpeed' in body ? body.runSpeed : body.groundSpeed);
  return 'speedUnit' in body && body.speedUnit !== 'm/s' ? 0 : Math.abs(body.speed) + body.speedSpread;
}

/** About the greatest distance of a start or the strip from the origin, in m. */
export function startDistance({ bodies, forces }: Scene): number {
  return Math.max(forces.mobius?.radius ?? 0, ...bodies.map(startDistanceOf));
}

/** About the greatest speed of a start, in m/s. */
export function startSpeed({ bodies }: Scene): number {
  return Math.max(0, ...bodies.map(startSpeedOf));
}

/** The shortest of the mean rest lengths of the body's link groups, in m. It is infinite without links that have a length. */
export function linkLengthOf(body: Body): number {
  const { groups = [], listed } = topologyOf(body) ?? {};
  const meanStartLength = (group: number): number => {
    if (!listed) return 0;
    const pairs = listed.pairs[group]!;
    const lengthOf = ([one, other]: number[]): number =>
      Math.hypot(...listed.starts[one!]!.map((value, axis) => value - listed.starts[other!]![axis]!));
    return pairs.reduce((sum, pair) => sum + lengthOf(pair), 0) / pairs.length;
  };
  return cached(body, 'link length', () =>
    Math.min(...groups.map(({ restLength }, group) => (restLength ?? meanStartLength(group)) || Infinity)),
  );
}

export function lightestMass({ mass }: Body): number {
  return [mass].flat().reduce((least, other) => Math.min(least, other), Infinity);
}
