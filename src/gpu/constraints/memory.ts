import { MAX_WINDOW } from '../../scene/constraints/direct/lines.ts';
import { canBreak, type Topology } from '../../scene/constraints/topology.ts';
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

/** The sizes of a mesh's `Face`, its kick and its entry at each corner, in bytes. */
export const FACE_BYTES = { face: 48, kick: 16, corners: 16 };

/** The bytes of each buffer that a listed body has for its links. */
export function listedBytes(scene: Scene, topology: Topology): number[] {
  const { listed, surface, linkCount, wireframeGroups } = topology;
  if (!listed) return [];
  const [isDirect, tears] = [scene.linkSolver === 'direct', canBreak(topology)];
  const { ListedLink, BreakableLink } = constraintLayouts();
  const linkBytes = (tears ? BreakableLink : ListedLink).size;
  const braces = listed.pairs.slice(wireframeGroups).reduce((sum, { length }) => sum + length, 0);
  return [
    linkBytes * linkCount,
    workBytes(scene, topology, 0),
    isDirect ? forestLayoutOf(topology).nodes.byteLength : 0,
    // Each end has a copy of a brace, which is as large as a link.
    isDirect ? 2 * linkBytes * braces : 0,
    tears ? ListedLink.size * (linkCount - braces) : 0,
    ...Object.values(FACE_BYTES).map((bytes) => bytes * (surface?.mesh.faces.length ?? 0)),
  ];
}
