import { bodySize, type Body } from './bodies/index.ts';
import { stepCost } from './colliders.ts';
import { isLinked, linkCount } from './links/linkage.ts';
import type { Scene } from './schema.ts';

/** A linked particle is loaded and stored at every step, and so are the ends of every link. */
const LINKED_PARTICLE_COST = 4;
const LINK_COST = 3;

/** A rough cost of one step of a body, in steps of a free particle without colliders. */
export function bodyCost({ colliders, iterations }: Scene, body: Body): number {
  const perParticle = stepCost(colliders) + (isLinked(body) ? LINKED_PARTICLE_COST : 0);
  return bodySize(body) * perParticle + LINK_COST * iterations * linkCount(body);
}

export function sceneCost(scene: Scene): number {
  return scene.bodies.reduce((sum, body) => sum + bodyCost(scene, body), 0);
}
