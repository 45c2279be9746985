import type { Particle } from '../cpu/common/particle.ts';
import type { Island } from '../cpu/constraints/island.ts';
import { massOf, topologyOf } from '../scene/bodies/index.ts';
import { windOf } from '../scene/forces/index.ts';
import type { Scene } from '../scene/schema.ts';
import { ULP } from './check.ts';
import { separation } from './sample.ts';

/** docs/validation.md derives these from WGSL's accuracy rules. */
const LENGTH_ULPS = 24;
const MOTION_ULPS = 8;

/**
 * What rounding in the links may add to one step of any particle of a piece, in m. Links pass errors on
 * without enlarging them, so the piece's worst particle sets the bound for all.
 */
export function linkRounding(
  { bodies, dt, iterations, forces }: Scene,
  { particles: piece, graph: network }: Island,
): number {
  const body = bodies[piece[0]!.bodyIndex]!;
  const { solverGroups: kinds, sheet } = topologyOf(body)!;
  const windStep = sheet ? Math.hypot(...windOf(forces)) * dt : 0;
  const sums = new Float64Array(piece.length);
  for (let link = 0; link < network.count; link++) {
    const ends = [...network.ends.subarray(2 * link, 2 * link + 2)];
    const [one, other] = ends.map((end) => piece[end]!) as [Particle, Particle];
    const { springConstant, restLength = network.startLengths[link]! } = kinds[network.groups[link]!]!;
    const weight = 1 / massOf(body, one.index) + 1 / massOf(body, other.index);
    // The share of its stretch that the link takes up in one iteration.
    const gain = springConstant === undefined ? 1 : 1 - 1 / (1 + springConstant * dt * dt * weight);
    const length = Math.max(separation(one.position, other.position), restLength);
    const motion = Math.max(one.displacement.length(), other.displacement.length(), windStep);
    for (const end of ends) sums[end]! += LENGTH_ULPS * gain * length + MOTION_ULPS * motion;
  }
  return ULP * iterations * sums.reduce((most, sum) => Math.max(most, sum));
}
