import { definitionOf, hasFlights, isGenerated, particleCount, type Body } from './bodies/index.ts';
import { withCount } from './edit.ts';
import { parseScene } from './parse.ts';
import type { Scene } from './schema.ts';

/** Crops each rope and cloth to at most `maxSize` particles. */
export function cropped(scene: Scene, maxSize: number): Scene {
  const bodies = scene.bodies.map((body) => (definitionOf(body).cropped?.(body, maxSize) ?? body) as Body);
  return { ...scene, bodies };
}

/** Crops the scene, and scales its generated bodies down to `maxSize` particles in all. */
export function downsized(whole: Scene, maxSize: number): Scene {
  const scene = cropped(whole, maxSize);
  const generated = particleCount(scene.bodies.filter(isGenerated));
  return generated <= maxSize ? scene : withCount(scene, particleCount(scene.bodies) - generated + maxSize);
}

/** Empties the linked bodies and the emitters. The others keep their indices, and so their starts. */
export function withOnlyFlights(scene: Scene): Scene {
  if (scene.bodies.every(hasFlights)) return scene;
  const bodies = scene.bodies.map((body) => (hasFlights(body) ? body : { type: 'points', positions: [] }));
  return parseScene({ ...scene, bodies });
}
