import { describe, expect, test } from 'vitest';
import { Vec3 } from '../../../src/cpu/common/vector.ts';
import { withSimulation } from '../../../src/simulation/backend.ts';
import { BACKENDS, gpuBackend, sceneOf, simulate } from '../../support/backends.ts';
import { balls, greatestOverlap, lattice, randomNumbers, speedsOf } from './support.ts';

/** The fraction of Maxwell's speeds below `speed`, for a mean square of 1, by the midpoint rule. */
function maxwell(speed) {
  const density = (v) => Math.sqrt(54 / Math.PI) * v * v * Math.exp(-1.5 * v * v);
  return Array.from({ length: 200 }, (_, at) => density(((at + 0.5) * speed) / 200) * (speed / 200)).reduce(
    (a, b) => a + b,
  );
}

describe.each(BACKENDS)('many colliding particles on the $kind', (backend) => {
  test("an elastic gas keeps its energy and tends to Maxwell's speeds", async () => {
    const random = randomNumbers(3);
    const positions = lattice([8, 8, 8], 0.14, 0.02, -0.49);
    const velocities = positions.map(() => {
      const { x, y, z } = new Vec3(random() - 0.5, random() - 0.5, random() - 0.5);
      return [x, y, z].map((value) => value / Math.hypot(x, y, z));
    });
    const colliders = [0, 1, 2].flatMap((axis) =>
      [-1, 1].map((side) => {
        const normal = [0, 0, 0].with(axis, side);
        return { type: 'plane', normal, point: normal.map((value) => -0.6 * value), restitution: 1 };
      }),
    );
    // Each particle has some 20 hits.
    const rows = await simulate(
      backend,
      balls({ restitution: 1 }, { positions, velocities }, { colliders }),
      1.2,
    );
    const speeds = speedsOf(rows).toSorted((a, b) => a - b);
    expect(Math.abs(Math.hypot(...speeds) ** 2 / speeds.length - 1)).toBeLessThan(0.01);
    // Kolmogorov's statistic, at its 1% level.
    const worst = Math.max(
      ...speeds.map((speed, at) => Math.abs(maxwell(speed) - (at + 0.5) / speeds.length)),
    );
    expect(worst).toBeLessThan(1.63 / Math.sqrt(speeds.length));
  });

  test('a pile comes to rest with little overlap, and is steeper with more friction', async () => {
    const slopes = [];
    for (const friction of [0.1, 0.35]) {
      const scene = balls(
        { restitution: 0.2, staticFriction: friction, kineticFriction: friction },
        { positions: lattice([4, 4, 14], 0.125, 0.025, 0.07) },
        { gravity: 9.81, colliders: [{ type: 'plane', staticFriction: 1, kineticFriction: 1 }] },
      );
      const rows = await simulate(backend, scene, 3);
      expect(greatestOverlap(rows, 0.05)).toBeLessThan(0.02);
      expect(Math.max(...speedsOf(rows))).toBeLessThan(0.005);
      expect(Math.min(...rows.map(({ position }) => position.z))).toBeGreaterThan(0.05 - 1e-6);
      expect(rows.filter(({ stepTooLong, roundingLoss }) => stepTooLong || roundingLoss)).toEqual([]);
      // A cone's slope is twice its mean height over its mean distance from the axis.
      const mean = (of) => rows.reduce((sum, { position }) => sum + of(position), 0) / rows.length;
      slopes.push((2 * mean(({ z }) => z)) / mean(({ x, y }) => Math.hypot(x, y)));
    }
    expect(slopes[1]).toBeGreaterThan(1.5 * slopes[0]);
  });
});

test('a million particles at one point are flagged, and drift apart without speed', async () => {
  const heap = {
    type: 'gun',
    count: 1e6,
    position: [0, 0, 0],
    speed: 0,
    speedSpread: 0,
    particleRadius: 0.05,
  };
  await withSimulation(
    gpuBackend,
    sceneOf({ collisions: { restitution: 1 }, bodies: [heap] }),
    async (simulation) => {
      await simulation.step(1);
      const { position, velocity } = await simulation.read({ firstId: 0, count: 10_000 });
      expect((await simulation.countFates()).stepTooLong).toBe(1e6);
      expect(Math.max(...position.map(Math.abs))).toBeCloseTo(0.05 / 4, 4);
      expect(velocity.every((part) => part === 0)).toBe(true);
    },
  );
});
