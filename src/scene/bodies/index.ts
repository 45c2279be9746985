import * as z from 'zod';
import { clothPins, clothSchema } from './cloth.ts';
import { cloudSchema } from './cloud.ts';
import { edgeLaunchSchema } from './edge-launch.ts';
import { gunSchema } from './gun.ts';
import { pointsSchema } from './points.ts';
import { ropeSchema } from './rope.ts';
import { ropesSchema } from './ropes.ts';
import { surfaceJumpSchema } from './surface-jump.ts';

export const bodySchema = z.discriminatedUnion('type', [
  pointsSchema,
  edgeLaunchSchema,
  surfaceJumpSchema,
  cloudSchema,
  ropeSchema,
  ropesSchema,
  clothSchema,
  gunSchema,
]);

export type Body = z.output<typeof bodySchema>;
/** One with random starts, of which there may be any number. */
export type GeneratedBody = Extract<Body, { count: number }>;

export function isGenerated(body: Body): body is GeneratedBody {
  return 'count' in body;
}

export function bodySize(body: Body): number {
  if (isGenerated(body)) return body.count;
  if (body.type === 'cloth') return body.columns * body.rows;
  return body.type === 'rope' ? body.particles : body.positions.length;
}

export function particleCount(bodies: readonly Body[]): number {
  return bodies.reduce((sum, body) => sum + bodySize(body), 0);
}

/** The body that holds a particle, and the particle's index in it. */
export function locateParticle(bodies: readonly Body[], id: number): { bodyIndex: number; index: number } {
  let index = id;
  for (const [bodyIndex, body] of bodies.entries()) {
    if (Number.isInteger(index) && index >= 0 && index < bodySize(body)) return { bodyIndex, index };
    index -= bodySize(body);
  }
  throw new RangeError(`There is no particle ${id}: the simulation has ${particleCount(bodies)}.`);
}

/** Whether the body's kernel has the tether and the per-step fractions. A cloud that uses none does not pay for them. */
export function isRestrained(body: Body): boolean {
  return body.type === 'points' || body.stepDamping > 0 || body.holdBack > 0 || body.elasticity > 0;
}

const pinSets = new WeakMap<Body, ReadonlySet<number>>();

export function pinsOf(body: Body): ReadonlySet<number> {
  const pins =
    pinSets.get(body) ??
    new Set(isGenerated(body) ? [] : body.type === 'cloth' ? clothPins(body) : body.pinned);
  pinSets.set(body, pins);
  return pins;
}

export function radiusOf(body: Body): number {
  return isGenerated(body) ? body.particleRadius : body.radius;
}

export function massOf({ mass }: Body, index: number): number {
  return typeof mass === 'number' ? mass : mass[index]!;
}

export function needsStrip(body: Body): boolean {
  return body.type === 'edge-launch' || body.type === 'surface-jump';
}
