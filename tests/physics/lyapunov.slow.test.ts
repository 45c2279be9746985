import { describe, expect, test } from 'vitest';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { exponentOf } from '../../src/cpu/lyapunov/exponent.ts';
import { runMap } from '../../src/lab/map/map.ts';
import { planMap } from '../../src/lab/map/plan.ts';
import { BACKENDS, gpuBackend, point, sceneOf, simulate } from '../support/backends.ts';

const records = ['lyapunov'];

/** The largest singular value of a 2 × 2 matrix. */
const stretchOf = (a, b, c, d) => (Math.hypot(a + d, b - c) + Math.hypot(a - d, b + c)) / 2;

async function exponentAfter(backend, scene, seconds) {
  return (await simulate(backend, { ...scene, records }, seconds))[0].lyapunov;
}

/** The logarithm of the greatest stretch, from the differences between twelve neighbouring trajectories in f64. */
async function stretchOfNeighbours(scene, start, seconds, offset) {
  const starts = [0, 1, 2, 3, 4, 5].flatMap((moved) =>
    [offset, -offset].map((by) => start.with(moved, start[moved] + by)),
  );
  const bodies = [
    {
      type: 'points',
      positions: starts.map((each) => each.slice(0, 3)),
      velocities: starts.map((each) => each.slice(3)),
    },
  ];
  const ends = (await simulate(cpuBackend, { ...scene, bodies }, seconds)).map(({ position, velocity }) =>
    [position, velocity].flatMap(({ x, y, z }) => [x, y, z]),
  );
  const tangent = [0, 2, 4, 6, 8, 10].flatMap((at) =>
    ends[at].map((value, row) => (value - ends[at + 1][row]) / (2 * offset)),
  );
  return exponentOf({ tangent, tangentScale: [0, 0, 0, 1] });
}

describe.each(BACKENDS)('the Lyapunov exponent on the $kind', (backend) => {
  const springs = (k) => ({ forces: { custom: { potential: '(k*x^2 + y^2 + z^2)/2', parameters: { k } } } });

  test('is 0 at the start, and tends to 0 in a harmonic well', async () => {
    const scene = { ...springs(1), dt: 0.02, bodies: point([100, 30, 0], [0, 70, 10]) };
    expect(await exponentAfter(backend, scene, 0)).toBe(0);
    expect(Math.abs(await exponentAfter(backend, scene, 400))).toBeLessThan(3e-5);
  });

  test("is a saddle's rate, also once the stretch is far beyond the range of f32", async () => {
    const scene = { ...springs(-4), dt: 0.005, bodies: point([0, 1, 0]) };
    const exact = (t) =>
      Math.log(stretchOf(Math.cosh(2 * t), Math.sinh(2 * t) / 2, 2 * Math.sinh(2 * t), Math.cosh(2 * t))) / t;
    expect(await exponentAfter(backend, scene, 2)).toBeCloseTo(exact(2), 2);
    expect(await exponentAfter(backend, scene, 100)).toBeCloseTo(exact(100), 3);
  });

  test('counts the jumps of a formula: the well |x| shears by 2√2 in each period', async () => {
    const scene = {
      forces: { custom: { potential: 'abs(x) + (y^2 + z^2)/2' } },
      dt: 0.002,
      bodies: point([1, 0, 0]),
    };
    const seconds = 3 * 4 * Math.SQRT2;
    const stretch = Math.exp(seconds * (await exponentAfter(backend, scene, seconds)));
    expect(stretch / stretchOf(1, 0, 3 * 2 * Math.SQRT2, 1)).toBeCloseTo(1, 1);
  });

  test.each([
    ['past h = 0 outside the torus', { mobius: {} }, [45, 0, 4, 0, 2.7, 0.5], 60, 1e-4, 0.001],
    [
      'through the torus wall, above the ground',
      { mobius: { surfaceGravity: 0.3, surfaceDrag: 1 } },
      [23.5, -12, 1, 0, 7, 0.3],
      8,
      5e-5,
      0.005,
    ],
    [
      'under a Sun, an attractor, thrust and drag',
      {
        sun: { gm: 20_000, distance: 60 },
        attractors: [{ position: [0, 0, 1], gm: 80, softening: 1 }],
        thrust: { acceleration: 0.5, start: 1, duration: 3 },
        drag: { quadratic: 0.01, linear: 0.02, wind: [1, 2, 0] },
      },
      [6, 0, 0, 0, 3, 1],
      6,
      0.001,
      1e-7,
    ],
  ])('is that of neighbouring trajectories %s', async (_, forces, start, seconds, dt, offset) => {
    const expected = await stretchOfNeighbours({ forces, dt }, start, seconds, offset);
    const bodies = point(start.slice(0, 3), start.slice(3));
    expect(expected).toBeGreaterThan(1);
    expect(seconds * (await exponentAfter(backend, { forces, bodies }, seconds))).toBeCloseTo(expected, 1);
  });

  test('lets a magnetic field stretch nothing exponentially', async () => {
    const forces = { custom: { potential: 'z^2/2', acceleration: ['5*vy', '-5*vx', 0] } };
    expect(
      await exponentAfter(backend, { forces, dt: 0.05, bodies: point([1, 0, 0], [0, 3, 0]) }, 500),
    ).toBeLessThan(0.001);
  });
});

test('the exponent has no value for a linked particle, nor after a bounce, but has one up to a landing', async () => {
  const scene = {
    records,
    forces: { gravity: {} },
    colliders: [{ type: 'plane', restitution: 0.5 }],
    bodies: point([0, 0, 1]),
  };
  for (const backend of BACKENDS) {
    expect(await exponentAfter(backend, scene, 1)).toBeNaN();
    const [{ fateTime, lyapunov }] = await simulate(backend, { ...scene, fates: {} }, 1);
    expect(lyapunov).toBeCloseTo(Math.log(stretchOf(1, fateTime, 0, 1)) / fateTime, 2);
    const rows = await simulate(
      backend,
      { records, bodies: [{ type: 'rope', particles: 2 }, ...point([0, 0, 0])] },
      1,
    );
    expect(rows.map((row) => Number.isNaN(row.lyapunov))).toEqual([true, true, false]);
  }
});

test('a map with adaptive steps has the exponents of one with fixed steps', async () => {
  const scene = {
    records,
    duration: 40,
    forces: { mobius: {} },
    bodies: point([30, 0, 4], [-0.5, 3, 0]),
    fates: {},
  };
  const axes = [
    { path: 'bodies.0.velocities.0.1', from: 2.8, to: 3.2 },
    { path: 'forces.mobius.gm', from: 95, to: 105 },
  ];
  const [fixed, adaptive] = await Promise.all(
    ['fixed', 'adaptive'].map((stepping) =>
      runMap(gpuBackend, planMap(sceneOf({ ...scene, flights: { stepping } }), ...axes, 3)),
    ),
  );
  for (const [cell, exponent] of fixed.lyapunov.entries())
    expect(adaptive.lyapunov[cell] / exponent).toBeCloseTo(1, 2);
});
