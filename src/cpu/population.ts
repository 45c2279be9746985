import { InputError } from '../core/errors.ts';
import { bodySize, isEmitter, islandSize, particleCount, topologyOf } from '../scene/bodies/index.ts';
import type { Scene } from '../scene/schema.ts';
import { Particle } from './common/particle.ts';
import { Island } from './constraints/island.ts';

/** At about 300 bytes a particle, more would exhaust a JavaScript heap of 2 GB. */
const MAX_CPU_PARTICLES = 4_000_000;

export interface Population {
  /** The particles that were asked for, in order. */
  selected: Particle[];
  /** The same, with the rest of their islands. */
  all: Particle[];
  islands: Island[];
}

function requireCount(count: number): void {
  if (count <= MAX_CPU_PARTICLES) return;
  throw new InputError(`count: found ${count}; allowed on the CPU backend: at most ${MAX_CPU_PARTICLES}`);
}

/** Creates a scene's particles, or those with the given rising ids. They still have to be spawned. */
export function populate(scene: Scene, ids?: readonly number[]): Population {
  const { bodies, seed } = scene;
  const count = ids?.length ?? particleCount(bodies);
  requireCount(count);
  const { selected, all, islands }: Population = { selected: [], all: [], islands: [] };
  const nextId = (): number =>
    selected.length < count ? (ids?.[selected.length] ?? selected.length) : Infinity;
  let firstId = 0;
  for (const [bodyIndex, body] of bodies.entries()) {
    const [size, fullIsland, topology] = [bodySize(body), islandSize(body), topologyOf(body)];
    const hasLink = topology?.listed?.linkedParticles();
    while (nextId() < firstId + size) {
      const first = nextId() - firstId - ((nextId() - firstId) % fullIsland);
      const length = Math.min(fullIsland, size - first);
      requireCount(all.length + length);
      for (let index = first; index < first + length; index++) {
        const particle = new Particle(seed, bodyIndex, index);
        particle.linked = topology !== undefined && hasLink?.[index] !== 0;
        particle.emitted = isEmitter(body);
        all.push(particle);
        if (firstId + index === nextId()) selected.push(particle);
      }
      if (topology) islands.push(new Island(all.slice(-length), topology, scene));
    }
    firstId += size;
  }
  return { selected, all, islands };
}
