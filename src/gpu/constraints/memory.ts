import { MAX_WINDOW } from '../../scene/constraints/direct/limits.ts';
import { canBreak, type Topology } from '../../scene/constraints/topology.ts';
import type { Scene } from '../../scene/schema.ts';
import { constraintLayouts } from '../shaders/storage-layouts.ts';

/** About what a listed link takes beside its `ListedLink`: for the direct solver's forests, for breaking, and for a mesh's faces. */
const EXTRA_LINK_BYTES = { direct: 150, breaking: 32, surface: 40 };

/** Whether a step solves a line's link more than once, and so has to keep its multipliers. */
export function keepsMultipliers({ iterations }: Scene, { lines }: Topology): boolean {
  return lines.length > 0 && (iterations > 1 || lines.some(({ length }) => length > MAX_WINDOW));
}

/** The bytes of the multipliers in a partition of this many particles. The direct solver's trees keep their own. */
export function multiplierBytes(scene: Scene, topology: Topology, particles: number): number {
  const { size } = constraintLayouts().Multipliers;
  const { implicit, linkCount, lines } = topology;
  if (scene.linkSolver === 'direct')
    return keepsMultipliers(scene, topology) ? size * particles * lines.length : 0;
  return scene.iterations === 1
    ? 0
    : size * (implicit ? particles * implicit.multipliersPerParticle : linkCount);
}

/** About the bytes that a listed body has for its links. */
export function listedBytes(scene: Scene, topology: Topology): number {
  if (!topology.listed) return 0;
  const { direct, breaking, surface } = EXTRA_LINK_BYTES;
  const extra =
    (scene.linkSolver === 'direct' ? direct : 0) +
    (canBreak(topology) ? breaking : 0) +
    (topology.surface ? surface : 0);
  return (
    (constraintLayouts().ListedLink.size + extra) * topology.linkCount + multiplierBytes(scene, topology, 0)
  );
}
