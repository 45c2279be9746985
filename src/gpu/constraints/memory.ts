import { MAX_WINDOW } from '../../scene/constraints/direct/lines.ts';
import type { Topology } from '../../scene/constraints/topology.ts';
import type { Scene } from '../../scene/schema.ts';
import { constraintLayouts } from '../shaders/storage-layouts.ts';
import { forestLayoutOf } from './direct/forests.ts';

/** Whether a step solves a line's link more than once, and so has to keep its multipliers. */
export function keepsMultipliers({ iterations }: Scene, { lines }: Topology): boolean {
  return lines.length > 0 && (iterations > 1 || lines.some(({ length }) => length > MAX_WINDOW));
}

/** The bytes that the solver works in, for a partition of this many particles. Only a listed body needs any for 0. */
export function workBytes(scene: Scene, topology: Topology, particles: number): number {
  const { Multipliers, TreeWork } = constraintLayouts();
  const { implicit, linkCount, lines } = topology;
  if (scene.linkSolver !== 'direct')
    return scene.iterations === 1
      ? 0
      : Multipliers.size * (implicit ? particles * implicit.multipliersPerParticle : linkCount);
  if (!implicit) return TreeWork.size * forestLayoutOf(topology).workEntries;
  return keepsMultipliers(scene, topology) ? Multipliers.size * particles * lines.length : 0;
}

/** The bytes of each buffer that a listed body has for its links. */
export function listedBytes(scene: Scene, topology: Topology): number[] {
  if (!topology.listed) return [];
  const nodes = scene.linkSolver === 'direct' ? forestLayoutOf(topology).nodes.byteLength : 0;
  return [constraintLayouts().ListedLink.size * topology.linkCount, workBytes(scene, topology, 0), nodes];
}
