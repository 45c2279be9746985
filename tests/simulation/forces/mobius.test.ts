import { describe, expect, test } from 'vitest';
import { BACKENDS, distance, simulate, point } from '../../support/backends.ts';

const ACCELERATIONS = [
  [
    [30, 0, 0],
    [-1.5625, 0, 0],
    [-0.032, 0, 0],
  ],
  [
    [0, 30, 1],
    [0, -1.210229, -0.340301],
    [0, -0.03434315, -0.009656854],
  ],
  [
    [0, -30, 1],
    [0, 1.35184, 0.06521832],
    [0, 0.03434315, 0.001656854],
  ],
  [
    [-30, 0, -4],
    [0.942866, 0, 0.1885732],
    [0.04, 0, 0.008],
  ],
  [
    [22, -4, 9.7],
    [-0.04195098, 0.007627452, -1.100814],
    [-0.001451252, 0.000263864, -0.03808156],
  ],
  [
    [3, 4, 12],
    [0.1541898, 0.2055864, -0.2160255],
    [0.03170675, 0.04227567, -0.04442229],
  ],
  [
    [0, 21, -2],
    [-1.318483, -3.535534, 3.535534],
    [-1.318483, -3.535534, 3.535534],
  ],
  [
    [-19, 0, 0.3],
    [-12, 0, 295],
    [-12, 0, 295],
  ],
];

describe.each(BACKENDS)('$kind', (backend) => {
  /** From the start, d = v dt − a dt²/2, with dt = 1. */
  async function accelerationAt(position, velocity, law = 'newton') {
    const [{ displacement: d }] = await simulate(
      backend,
      { dt: 1, forces: { mobius: { law } }, bodies: point(position, velocity) },
      0,
    );
    return { x: 2 * (velocity[0] - d.x), y: 2 * (velocity[1] - d.y), z: 2 * (velocity[2] - d.z) };
  }

  test.each(ACCELERATIONS)(
    'the acceleration at %j is the reference figure',
    async (position, newton, hooke) => {
      for (const [law, expected] of Object.entries({ newton, hooke })) {
        const found = await accelerationAt(position, [1, 0, 0], law);
        expect(distance(found, expected)).toBeLessThan(2e-7 + 1e-5 * Math.hypot(...expected));
      }
    },
  );

  test.each([
    // φ = 0, so h = −20 and T = (18, 0, 0).
    ['the axis', [0, 0, 0], [100 / 18 ** 2, 0, 0]],
    ['the axis, from negative zeros', [-0, -0, 0], [100 / 18 ** 2, 0, 0]],
    ['the centre circle', [20, 0, 0], [0, 0, 0]],
    ['the centre circle, between the axes', [12, -16, 0], [0, 0, 0]],
    ['h = 0 inside the torus', [0, 21, 1], [0, 0, 0]],
    // With no side, T = c.
    ['h = 0 outside it', [-30, 0, 0], [1, 0, 0]],
    ['h = 0 above the strip', [20, 0, 10], [0, 0, -1]],
  ])('a particle on %s is pulled as the model says', async (_, position, expected) => {
    expect(distance(await accelerationAt(position, [0, 0, 0]), expected)).toBeLessThan(1e-5);
  });

  test.each([
    [
      [-30, 1e-5, -4],
      [-30, -1e-5, -4],
    ],
    [
      [1e-5, -30, 1],
      [-1e-5, -30, 1],
    ],
    [
      [1e-5, 30, 1],
      [-1e-5, 30, 1],
    ],
  ])('the field has no seam between %j and %j', async (one, other) => {
    const { x, y, z } = await accelerationAt(other, [0, 0, 0]);
    expect(distance(await accelerationAt(one, [0, 0, 0]), [x, y, z])).toBeLessThan(1e-5);
  });

  test.each([
    ['newton', [32, 0, 3], [0, 3, 1.5], 20, [15.7908, 14.0293, 1.55611]],
    ['hooke', [32, 0, 3], [0, 3, 1.5], 60, [-30.0088, 10.2859, -19.5434]],
    ['newton', [22, -4, 9.7], [0, 0, 0], 3, [21.6315, -3.933, 3.41099]],
  ])(
    'the %s flight from %j ends within 5 mm of the reference',
    async (law, start, velocity, seconds, end) => {
      const [{ position }] = await simulate(
        backend,
        { dt: 0.001, forces: { mobius: { law } }, bodies: point(start, velocity) },
        seconds,
      );
      expect(distance(position, end)).toBeLessThan(0.005);
    },
  );

  test('forces add, and a force that is absent is off', async () => {
    const bodies = point([30, 0, 0]);
    const forces = { mobius: {}, gravity: { acceleration: [1, 2, 3] } };
    const [both] = await simulate(backend, { dt: 1, forces, bodies }, 0);
    expect(distance(both.displacement, [(1.5625 - 1) / 2, -1, -1.5])).toBeLessThan(1e-6);
    const [free] = await simulate(backend, { dt: 0.25, bodies: point([30, 0, 0], [1, 2, 3]) }, 2);
    expect(distance(free.position, [32, 4, 6])).toBe(0);
  });
});
