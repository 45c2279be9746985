// The exact sizes of a listed body's buffers. memory.ts estimates their sum, without the code that lays them out.
import { canBreak, type Topology } from '../../scene/constraints/topology.ts';
import type { Scene } from '../../scene/schema.ts';
import { constraintLayouts } from '../shaders/storage-layouts.ts';
import { forestLayoutOf } from './direct/forests.ts';
import { multiplierBytes } from './memory.ts';
import { surfaceLayouts } from './tables.ts';

/** The bytes that the solver works in, for a partition of this many particles. */
export function workBytes(scene: Scene, topology: Topology, particles: number): number {
  return topology.listed && scene.linkSolver === 'direct'
    ? constraintLayouts().TreeWork.size * forestLayoutOf(topology).workEntries
    : multiplierBytes(scene, topology, particles);
}

/** The largest buffer that a listed body has for its links, in bytes. */
export function largestListedBuffer(scene: Scene, topology: Topology): number {
  const { listed, surface, linkCount, wireframeGroups } = topology;
  if (!listed) return 0;
  const sizes = [
    constraintLayouts()[canBreak(topology) ? 'BreakableLink' : 'ListedLink'].size * linkCount,
    workBytes(scene, topology, 0),
  ];
  if (scene.linkSolver !== 'direct') return Math.max(...sizes);
  const braces = listed.pairs.slice(wireframeGroups).reduce((sum, { length }) => sum + length, 0);
  // Each end has a copy of a brace.
  const braceBytes = surface ? 2 * braces * surfaceLayouts(topology).Brace.size : 0;
  return Math.max(...sizes, forestLayoutOf(topology).nodes.byteLength, braceBytes);
}
