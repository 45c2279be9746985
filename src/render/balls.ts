import { bodySize, topologyOf, type Body } from '../scene/bodies/index.ts';
import { collides } from '../scene/collisions.ts';
import { clothOf } from '../scene/constraints/topology.ts';
import type { Scene } from '../scene/schema.ts';

/** More grains than this are each smaller than a pixel, and splatting them is far cheaper. */
const MAX_SOLID_BALLS = 2 ** 18;

/** Whether a body's particles are drawn as solid balls of their radius: striped if they roll, and plain if they only collide. */
export function isDrawnAsBalls(body: Body, scene: Scene): boolean {
  return (
    body.rolls || (collides(body, scene) && !clothOf(topologyOf(body)) && bodySize(body) <= MAX_SOLID_BALLS)
  );
}
