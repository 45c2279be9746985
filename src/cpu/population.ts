import { InputError } from '../core/errors.ts';
import { bodySize, particleCount } from '../scene/bodies/index.ts';
import type { ConstraintGraph } from '../scene/constraints/constraint-graph.ts';
import { islandSize, isLinked, linkedPoints } from '../scene/constraints/index.ts';
import { constraintGraphOf } from '../scene/constraints/order.ts';
import type { Scene } from '../scene/schema.ts';
import { Particle } from './common/particle.ts';
import { Island } from './constraints/island.ts';

/** At about 300 bytes a particle, more would exhaust a JavaScript heap of 2 GB. */
const MAX_CPU_PARTICLES = 4_000_000;

export interface Population {
  /** Those that were asked for, in order. */
  selected: Particle[];
  /** With the rest of every piece that one of them belongs to. */
  all: Particle[];
  islands: Island[];
}

function requireRoomFor(count: number): void {
  if (count <= MAX_CPU_PARTICLES) return;
  throw new InputError(`count: found ${count}; allowed on the CPU backend: at most ${MAX_CPU_PARTICLES}`);
}

/** Makes a scene's particles, or those with the given rising ids, not yet launched. */
export function populate({ bodies, seed }: Scene, ids?: readonly number[]): Population {
  const count = ids?.length ?? particleCount(bodies);
  requireRoomFor(count);
  const { selected: chosen, all, islands: pieces }: Population = { selected: [], all: [], islands: [] };
  const nextId = (): number => (chosen.length < count ? (ids?.[chosen.length] ?? chosen.length) : Infinity);
  let firstId = 0;
  for (const [bodyIndex, body] of bodies.entries()) {
    const [size, fullPiece, linked] = [bodySize(body), islandSize(body), isLinked(body)];
    const hasLink = linked && body.type === 'points' ? linkedPoints(body) : undefined;
    const networks = new Map<number, ConstraintGraph>();
    while (nextId() < firstId + size) {
      const first = nextId() - firstId - ((nextId() - firstId) % fullPiece);
      const length = Math.min(fullPiece, size - first);
      requireRoomFor(all.length + length);
      for (let index = first; index < first + length; index++) {
        const particle = new Particle(seed, bodyIndex, index);
        particle.linked = linked && hasLink?.[index] !== 0;
        all.push(particle);
        if (firstId + index === nextId()) chosen.push(particle);
      }
      if (!linked) continue;
      if (!networks.has(length)) networks.set(length, constraintGraphOf(body, length));
      pieces.push(new Island(all.slice(-length), networks.get(length)!));
    }
    firstId += size;
  }
  return { selected: chosen, all, islands: pieces };
}
