import { describe, expect, test } from 'vitest';
import { openCheckpoint, resumeSimulation } from '../../src/io/checkpoint.ts';
import { withSimulation } from '../../src/simulation/backend.ts';
import { BACKENDS, gpuBackend, point, sceneOf } from '../support/backends.ts';
import { checkpointOf } from '../support/checkpoints.ts';

const points = (positions, velocities, more = {}) => [{ type: 'points', positions, velocities, ...more }];

function after(backend, document, steps) {
  return withSimulation(backend, sceneOf(document), async (simulation) => {
    await simulation.step(steps);
    const snapshot = await simulation.read();
    return {
      ...snapshot,
      stepTooLong: [...snapshot.stepTooLong],
      roundingLoss: [...snapshot.roundingLoss],
      counts: await simulation.countFates(),
    };
  });
}

describe.each(BACKENDS)('a step that is too long, on the $kind', (backend) => {
  const attractors = (attractor) => ({ forces: { attractors: [{ gm: 100, ...attractor }] } });

  test('is flagged in every Kepler orbit whose energy is off by 0.1%, and in none that is well resolved', async () => {
    const speeds = Array.from({ length: 40 }, (_, at) => 0.05 * 1.11 ** at);
    const bodies = points(
      speeds.map(() => [10, 0, 0]),
      speeds.map((speed) => [0, speed, 0]),
    );
    const { position, velocity, stepTooLong, counts } = await after(
      backend,
      { ...attractors({}), bodies },
      1700,
    );
    const wrong = speeds.map((speed, at) => {
      const norm = (column) => Math.hypot(...column.subarray(3 * at, 3 * at + 3));
      return Math.abs((norm(velocity) ** 2 / 2 - 100 / norm(position)) / (speed ** 2 / 2 - 10) - 1) > 1e-3;
    });
    expect(wrong.filter(Boolean).length).toBeGreaterThan(15);
    expect(speeds.filter((_, at) => wrong[at] && !stepTooLong[at])).toEqual([]);
    // From 0.8 m/s on, the pericentre is over 0.33 m, where gm dt²/r³ is 0.044.
    expect(speeds.filter((speed, at) => speed > 0.8 && stepTooLong[at])).toEqual([]);
    expect(counts.stepTooLong).toBe(stepTooLong.filter(Boolean).length);
  });

  test.each([
    ['a jump over a mass', {}, 5000, 1],
    ['a jump over a mass that repels', { gm: -100 }, 5000, 1],
    ['a jump over no mass', { gm: 0 }, 5000, 0],
    ['a fall through a small core', { softening: 0.1 }, 0, 1],
    ['a fall through a large core', { softening: 1 }, 0, 0],
  ])('%s', async (_, attractor, speed, flagged) => {
    const document = { ...attractors(attractor), bodies: point([10, 0.001, 0], [-speed, 0, 0]) };
    expect((await after(backend, document, 1200)).stepTooLong).toEqual([flagged]);
  });

  test('is flagged at the Sun, and at a target outside the torus', async () => {
    const sun = {
      forces: { sun: { distance: 300 } },
      bodies: points([
        [299, 0, 0],
        [200, 0, 0],
      ]),
    };
    expect((await after(backend, sun, 10)).stepTooLong).toEqual([1, 0]);
    const fall = (targetHeight) => ({ forces: { mobius: { targetHeight } }, bodies: point([30, 0, 0]) });
    expect((await after(backend, fall(7), 500)).stepTooLong).toEqual([1]);
    expect((await after(backend, fall(2), 500)).stepTooLong).toEqual([0]);
  });

  test('is flagged in linked particles, but not in a pin', async () => {
    const bodies = points(
      [
        [0.1, 0, 0],
        [0.2, 0, 0],
        [9, 0, 0],
      ],
      undefined,
      {
        pinned: [0],
        links: [
          {
            pairs: [
              [0, 1],
              [1, 2],
            ],
          },
        ],
      },
    );
    expect((await after(backend, { ...attractors({}), bodies }, 3)).stepTooLong).toEqual([0, 1, 0]);
  });

  test('stays flagged through later lives, a grab and a checkpoint, until a reset', async () => {
    const document = {
      ...attractors({}),
      fates: { after: 'respawn' },
      bodies: point([10, 0.1, 0], [-5000, 0, 0]),
    };
    await withSimulation(backend, sceneOf(document), async (simulation) => {
      await simulation.step(11);
      expect([...(await simulation.read()).life]).toEqual([1]);
      simulation.hold(0, [50, 0, 0]);
      simulation.release(0);
      await simulation.step(1);
      const checkpoint = await openCheckpoint(await checkpointOf(simulation, backend));
      for (const other of BACKENDS) {
        const resumed = await resumeSimulation(other, checkpoint);
        expect((await resumed.countFates()).stepTooLong).toBe(1);
        resumed.dispose();
      }
      simulation.reset();
      expect((await simulation.countFates()).stepTooLong).toBe(0);
    });
  });
});

describe('the loss of motion to rounding', () => {
  const drag = (linear, wind = [0, 0, 0]) => ({ forces: { drag: { linear, wind } } });
  const gravity = (down) => ({ forces: { gravity: { acceleration: [0, 0, -down] } } });
  const tether = (x, speed, more) => ({
    bodies: points([[x, 0, 0]], [[speed, 0, 0]], { elasticity: 1, ...more }),
  });
  const pair = (velocities, link = {}) => ({
    bodies: points(
      [
        [500, 0, 0],
        [501, 0, 0],
      ],
      velocities,
      { links: [{ pairs: [[0, 1]], ...link }] },
    ),
  });

  test.each([
    ['standing still far out', { bodies: point([5000, 0, 0], [0.05, 0, 0]) }, 32],
    ['moving too fast far out', { bodies: point([5000, 0, 0], [0.07, 0, 0]) }, 32],
    ['a long run', { bodies: point([0, 0, 0], [1, 0, 0]) }, 600_000],
    ['weak drag', { ...drag(1e-5), bodies: point([-600, 0, 0], [2.1, 0, 0]) }, 200_000],
    ['a slow drift in the wind', { ...drag(50, [0.005, 0, 0]), bodies: point([500, 0, 0]) }, 256],
    ['weak gravity', { ...gravity(1e-5), bodies: point([0, 0, 500]) }, 4096],
    [
      'a throw far out, which loses 9% of its range',
      { ...gravity(9.8), bodies: point([5e5, 0, 0], [17.3, 0, 10]) },
      128,
    ],
    ['a small oscillation far out', tether(5000, 0.1), 2048],
    [
      'a slow pair of linked particles',
      pair([
        [0.003, 0, 0],
        [0.003, 0, 0],
      ]),
      256,
    ],
  ])('is flagged in %s', async (_, document, steps) => {
    const { roundingLoss, counts } = await after(gpuBackend, document, steps);
    expect(roundingLoss).not.toContain(0);
    expect(counts.roundingLoss).toBe(roundingLoss.length);
  });

  test.each([
    ['at rest', { bodies: point([5000, 0, 0]) }],
    [
      'in a drop with a trace of sideways speed',
      { ...gravity(9.8), bodies: point([100, 0, 0], [0.001, 0, 0]) },
    ],
    ['at an apex', { ...gravity(1), bodies: point([0, 0, 500], [0, 0, 2048 * 0.004]) }],
    ['after a start from rest', { forces: { attractors: [{ gm: 100 }] }, bodies: point([400, 0, 0]) }],
    ['at terminal velocity', { ...drag(2, [3, 0, 0]), bodies: point([0, 0, 0]) }],
    ['after coasting to rest', { ...drag(0.2), bodies: point([50, 0, 0], [1, 0, 0]) }],
    ['on a tether', tether(50, 1)],
    ['on a tether that settles', tether(50, 1, { stepDamping: 0.002 })],
    [
      'on a spring that settles',
      pair(
        [
          [1, 0, 0],
          [-1, 0, 0],
        ],
        { springConstant: 5, damping: 1 },
      ),
    ],
  ])('is not flagged %s', async (_, document) => {
    expect((await after(gpuBackend, document, 30_000)).counts.roundingLoss).toBe(0);
  });

  test('is flagged at the same step with any batches, and is kept by a checkpoint', async () => {
    const scene = sceneOf({ bodies: point([5000, 0, 0], [0.003, 0, 0]) });
    await withSimulation(gpuBackend, scene, async (simulation) => {
      const counts = [];
      for (const steps of [7, 120, 3, 1]) {
        await simulation.step(steps);
        counts.push((await simulation.countFates()).roundingLoss);
      }
      expect(counts).toEqual([0, 0, 1, 1]);
      const checkpoint = await openCheckpoint(await checkpointOf(simulation, gpuBackend));
      for (const backend of BACKENDS) {
        const resumed = await resumeSimulation(backend, checkpoint);
        expect((await resumed.countFates()).roundingLoss).toBe(1);
        resumed.dispose();
      }
    });
  });
});
