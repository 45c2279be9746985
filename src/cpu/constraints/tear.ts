import { BITS_PER_PARTICLE, pathFinderOf } from '../../scene/constraints/breakage.ts';
import type { ConstraintGraph } from '../../scene/constraints/constraint-graph.ts';
import type { Topology } from '../../scene/constraints/topology.ts';
import type { Particle } from '../common/particle.ts';

/** Breaks each of an island's links that is longer than its rest length by more than its breaking strain. */
export function tear(particles: readonly Particle[], topology: Topology, graph: ConstraintGraph): void {
  const pathsOf = pathFinderOf(topology);
  for (let link = 0; link < graph.count; link++) {
    const [a, b, group] = [graph.ends[2 * link]!, graph.ends[2 * link + 1]!, graph.groups[link]!];
    const { breakingStrain, restLength = graph.startLengths[link]! } = topology.groups[group]!;
    if (breakingStrain === undefined) continue;
    if (!(particles[a]!.position.distanceTo(particles[b]!.position) > (1 + breakingStrain) * restLength))
      continue;
    const [address] = pathsOf(a, b, group);
    particles[Math.floor(address / BITS_PER_PARTICLE)]!.brokenLinks |= 1 << (address % BITS_PER_PARTICLE);
  }
}
