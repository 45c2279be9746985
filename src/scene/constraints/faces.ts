import { cached } from '../../core/cache.ts';
import type { Topology } from './topology.ts';

/**
 * For each face of a mesh, the most faces that meet at one of its corners, over its number of corners. The air's
 * resistance is limited by it, so that those faces cannot overshoot together.
 */
export function faceCrowdingOf(topology: Topology): number[] {
  return cached(topology, 'face crowding', () => {
    const { faces } = topology.surface!.mesh;
    const counts = new Uint32Array(topology.islandSize);
    for (const face of faces) for (const corner of face) counts[corner]!++;
    return faces.map((face) => Math.max(...face.map((corner) => counts[corner]!)) / face.length);
  });
}
