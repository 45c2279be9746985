import { radiusOf } from '../bodies/index.ts';
import { collides, hasCollisions, leastRadiusOf } from '../collisions.ts';
import type { Scene } from '../schema.ts';
import { labelOf, shorterStep, warningOf, type Warning } from './remedies.ts';
import { startSpeedOf } from './scales.ts';

/** A run flags only the hits that it finds, so a start that is fast enough to skip one is caught here. */
export function collisionWarnings(scene: Scene): Warning[] {
  if (!scene.collisions) return [];
  if (!hasCollisions(scene)) {
    const message = 'Collisions are on, but nothing collides. Give the particles of a body a radius.';
    return [{ kind: 'collisions', message, settings: {} }];
  }
  const leastRadius = leastRadiusOf(scene);
  return scene.bodies.flatMap((body, index) => {
    const speed = collides(body, scene) ? startSpeedOf(body) : 0;
    if (speed * scene.dt <= radiusOf(body) + leastRadius) return [];
    const problem = `The particles of ${labelOf(body, index)} start fast enough to pass through one at rest within a step.`;
    return [warningOf('collisions', problem, shorterStep(scene, leastRadius / speed))];
  });
}
