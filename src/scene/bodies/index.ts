import * as z from 'zod';
import { cached } from '../../core/cache.ts';
import type { Topology } from '../constraints/topology.ts';
import type { Vector } from '../fields.ts';
import { cloth } from './cloth.ts';
import { cloud } from './cloud.ts';
import type { BodyDefinition, Muzzle } from './definition.ts';
import { edgeLaunch } from './edge-launch.ts';
import type { Emission } from './emission.ts';
import { emitter } from './emitter.ts';
import type { Exit } from './exits.ts';
import { formula } from './formula.ts';
import { gun } from './gun.ts';
import { mesh } from './mesh.ts';
import { points } from './points.ts';
import { rope } from './rope.ts';
import { ropes } from './ropes.ts';
import { surfaceJump } from './surface-jump.ts';

/** Every type of body, by its `type`. */
const DEFINITIONS = {
  points,
  'edge-launch': edgeLaunch,
  'surface-jump': surfaceJump,
  cloud,
  rope,
  ropes,
  cloth,
  gun,
  formula,
  mesh,
  emitter,
};

type Schema = (typeof DEFINITIONS)[keyof typeof DEFINITIONS]['schema'];

export const bodySchema = z.discriminatedUnion(
  'type',
  Object.values(DEFINITIONS).map(({ schema }) => schema) as [Schema, ...Schema[]],
);
export type Body = z.output<typeof bodySchema>;

export function definitionOf({ type }: Body): BodyDefinition {
  return DEFINITIONS[type];
}

/** A body whose starts are random, so that it can have any size. */
export type GeneratedBody = Extract<Body, { particleRadius: number }>;

export function isGenerated(body: Body): body is GeneratedBody {
  return 'particleRadius' in body;
}

/** The body with this many particles, if it is generated. */
export function resized(body: Body, size: number): Body {
  if (!isGenerated(body) || size === bodySize(body)) return body;
  return (definitionOf(body).resized?.(body, size) ?? { ...body, count: size }) as Body;
}

/** Undefined for a body whose particles are all there from the start. */
export function emissionOf(body: Body): Emission | undefined {
  return definitionOf(body).emission?.(body);
}

export function isEmitter(body: Body): boolean {
  return definitionOf(body).emission !== undefined;
}

/** A body that lists each particle's start, and perhaps its mass. */
export type ListedBody = Extract<Body, { positions: Vector[] }>;

export function isListed(body: Body): body is ListedBody {
  return 'positions' in body;
}

export function bodySize(body: Body): number {
  return definitionOf(body).size(body);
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

/**
 * Whether the body's particles store an anchor and their own mass, and their step applies the tether, `stepDamping`
 * and `holdBack`. A generated body that uses none of these does not pay for them.
 */
export function isRestrained(body: Body): boolean {
  return isListed(body) || body.stepDamping > 0 || body.holdBack > 0 || body.elasticity > 0;
}

/** The indices of the body's pinned particles. */
export function pinsOf(body: Body): ReadonlySet<number> {
  return cached(body, 'pins', () => new Set(definitionOf(body).pins?.(body)));
}

/** Undefined for a body without links. */
export function topologyOf(body: Body): Topology | undefined {
  return cached(body, 'topology', () => definitionOf(body).topology?.(body));
}

/** Whether the constraint solver steps the body. */
export function isLinked(body: Body): boolean {
  return topologyOf(body) !== undefined;
}

/** Whether each of the body's particles is a flight of its own from time 0, as the laboratory needs. */
export function hasFlights(body: Body): boolean {
  return !isLinked(body) && !isEmitter(body);
}

export function linkCount(body: Body): number {
  return topologyOf(body)?.linkCount ?? 0;
}

/** The links that the scene spells out, and that the GPU therefore stores. */
export function listedLinkCount(body: Body): number {
  return topologyOf(body)?.listed ? linkCount(body) : 0;
}

/** A free particle is an island of its own. */
export function islandSize(body: Body): number {
  return topologyOf(body)?.islandSize ?? 1;
}

/** Undefined for the particles of a body that has no exits. */
export function exitOf(body: Body, index: number): Exit | undefined {
  return definitionOf(body).exit?.(body, index);
}

/** Undefined for a body that cannot be aimed. */
export function muzzleOf(body: Body): Muzzle | undefined {
  return definitionOf(body).muzzle?.(body);
}

/** The radius of each particle, in m. */
export function radiusOf(body: Body): number {
  return isGenerated(body) ? body.particleRadius : body.radius;
}

/** The mass of one particle, in kg. */
export function massOf({ mass }: Body, index: number): number {
  return typeof mass === 'number' ? mass : mass[index]!;
}

/** The body's inverse mass, in 1/kg. It is 1 where masses are listed, since each particle then scales it by its own. */
export function inverseMassOf({ mass }: Body): number {
  return typeof mass === 'number' ? 1 / mass : 1;
}
