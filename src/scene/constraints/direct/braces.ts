// The direct solver takes the shear and bend links of a mesh as explicit springs.
import { cached } from '../../../core/cache.ts';
import type { Topology } from '../topology.ts';

/** The shear and bend links at a particle of a cloth, for which the limits of an explicit link are made. */
const CLOTH_BRACES = 8;

/** A shear or bend link of a mesh. */
export interface Brace {
  a: number;
  b: number;
  group: number;
  /** In m. */
  restLength: number;
  /** The fraction of an explicit link's limits that it may use. It is below 1 if an end has more braces than a cloth's particle. */
  allowance: number;
}

export function bracesOf(topology: Topology): Brace[] {
  return cached(topology, 'braces', () => {
    const { pairs, starts } = topology.listed!;
    const byGroup = pairs.map((group, at) => (at < topology.wireframeGroups ? [] : group)) as [
      number,
      number,
    ][][];
    const counts = new Uint32Array(starts.length);
    for (const group of byGroup) for (const pair of group) for (const end of pair) counts[end]!++;
    return byGroup.flatMap((links, group) =>
      links.map(([a, b]) => ({
        a,
        b,
        group,
        restLength: Math.hypot(...starts[a]!.map((value, axis) => value - starts[b]![axis]!)),
        allowance: CLOTH_BRACES / Math.max(counts[a]!, counts[b]!, CLOTH_BRACES),
      })),
    );
  });
}
