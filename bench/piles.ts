// The pile on which collisions are timed: grains that fall into a bin, ten deep.
import { uniforms } from '../src/cpu/common/random.ts';
import type { Scene } from '../src/scene/schema.ts';
import { sceneOf } from './scenes.ts';

export const GRAIN = { radius: 0.05, restitution: 0.3, friction: 0.5, gravity: 9.81 };

/** Grains in a square bin with smooth walls, which reaches from 0 to `side` along X and Y, in m. */
export interface Pile {
  side: number;
  /** x, y and z of each grain. */
  position: ArrayLike<number>;
  velocity: ArrayLike<number>;
}

/** A solver with a pile in it. */
export interface PileRun {
  /** This may only submit the steps. Their number is even. */
  step(steps: number): unknown;
  read(): Promise<Pile>;
  dispose(): void;
}

export type PileSolver = (pile: Pile, dt: number) => Promise<PileRun>;

const [ACROSS, LAYERS, SPACING] = [6, 10, 0.12];

/** A loose lattice at rest, shaken so that it collapses into a random packing. */
export function loosePile(): Pile {
  const position = Array.from({ length: ACROSS ** 2 * LAYERS }, (_, index) => {
    const jitter = uniforms({ seed: 1, bodyIndex: 0, index, life: 0 }, 0);
    const cell = [index % ACROSS, Math.floor(index / ACROSS) % ACROSS, Math.floor(index / ACROSS ** 2)];
    return cell.map(
      (at, axis) => (at + 0.5) * SPACING + (jitter[axis]! - 0.5) * (SPACING - 2 * GRAIN.radius),
    );
  }).flat();
  return { side: ACROSS * SPACING, position, velocity: position.map(() => 0) };
}

/** About `count` grains, by mirroring a pile in its walls. Each wall's contacts become contacts with a mirror image. */
export function mirrored({ side, position, velocity }: Pile, count: number): Pile {
  const copies = Math.max(1, Math.round(Math.sqrt((3 * count) / position.length)));
  const tiled = (values: ArrayLike<number>, period: number): Float32Array =>
    Float32Array.from({ length: copies ** 2 * values.length }, (_, at) => {
      const copy = Math.floor(at / values.length);
      const tile = [copy % copies, Math.floor(copy / copies), 0][at % 3]!;
      const value = values[at % values.length]!;
      return tile % 2 === 0 ? tile * period + value : (tile + 1) * period - value;
    });
  return { side: copies * side, position: tiled(position, side), velocity: tiled(velocity, 0) };
}

export function vectorsOf(packed: ArrayLike<number>): number[][] {
  return Array.from({ length: packed.length / 3 }, (_, id) =>
    [0, 1, 2].map((axis) => packed[3 * id + axis]!),
  );
}

export function pileScene({ side, position, velocity }: Pile, dt: number): Scene {
  const { radius, restitution, friction, gravity } = GRAIN;
  const surface = { restitution, staticFriction: friction, kineticFriction: friction };
  const walls = [0, 1].flatMap((axis) => [
    { type: 'plane', normal: [0, 0, 0].with(axis, 1) },
    { type: 'plane', normal: [0, 0, 0].with(axis, -1), point: [side, side, 0] },
  ]);
  return sceneOf({
    dt,
    forces: { gravity: { acceleration: [0, 0, -gravity] } },
    collisions: surface,
    colliders: [{ type: 'plane', ...surface }, ...walls],
    bodies: [{ type: 'points', radius, positions: vectorsOf(position), velocities: vectorsOf(velocity) }],
  });
}

/** An elastic gas that fills a tenth of a thick shell. Its particles' order is random, which is the worst case for a cache. */
export function gasScene(count: number): Scene {
  const radius = GRAIN.radius * Math.cbrt(count / 0.1 / 3.25);
  const cloud = { shape: 'shell', radius, thickness: radius, speedUnit: 'm/s', speed: 1, scatterDeg: 180 };
  return sceneOf({
    dt: 0.002,
    collisions: { restitution: 1 },
    bodies: [{ type: 'cloud', count, particleRadius: GRAIN.radius, ...cloud }],
  });
}
