// Paths that meet several surfaces, in one step or at one instant. Every expected value is a closed form.
import { describe, expect, test } from 'vitest';
import { accuracyWarnings } from '../../src/simulation/accuracy/warnings.ts';
import { ESCAPED, FLYING, LANDED } from '../../src/simulation/fates.ts';
import { BACKENDS, distance, point, sceneOf, simulate } from '../support/backends.ts';

const G = 9.8;
const forces = { gravity: { acceleration: [0, 0, -G] } };
const FLOOR = [{ type: 'plane' }];
const radians = (degrees) => (degrees * Math.PI) / 180;

/** Two planes that meet along the y axis, each this far from the vertical. */
const groove = (halfAngle, surface = {}) =>
  [1, -1].map((side) => ({
    type: 'plane',
    normal: [side * Math.cos(radians(halfAngle)), 0, Math.sin(radians(halfAngle))],
    ...surface,
  }));
const walls = (halfWidth) =>
  [1, -1].map((side) => ({
    type: 'plane',
    point: [-side * halfWidth, 0, 0],
    normal: [side, 0, 0],
    restitution: 1,
  }));

describe.each(BACKENDS)('$kind', (backend) => {
  describe('landings', () => {
    test.each([0, 1e3, 1e4, 5e6])(
      'every shell of a gun %d m out lands at its closed-form time',
      async (x) => {
        const gun = {
          type: 'gun',
          count: 300,
          position: [x, x, 0],
          speed: 10,
          elevationDeg: 30,
          spreadDeg: 10,
        };
        const scene = { forces, colliders: FLOOR, bodies: [{ ...gun, speedSpread: 2 }], fates: {} };
        const [starts, ends] = await Promise.all([0, 2].map((seconds) => simulate(backend, scene, seconds)));
        expect(new Set(ends.map(({ fate }) => fate))).toEqual(new Set([LANDED]));
        const late = ends.map(({ fateTime }, id) => Math.abs(fateTime - (2 * starts[id].velocity.z) / G));
        expect(Math.max(...late)).toBeLessThan(2e-5);
        expect(Math.max(...ends.map(({ position }) => Math.abs(position.z)))).toBeLessThan(1e-6);
      },
    );

    test('a step that ends on the floor, or a rounding error from it, is a landing', async () => {
      const heights = [-2, -1, 0, 1, 2, 8, 64].map((ulps) => 0.5 * (1 + ulps * 2 ** -23));
      const bodies = [
        {
          type: 'points',
          positions: heights.map((z) => [0, 0, z]),
          velocities: heights.map(() => [1, 0, -1]),
        },
      ];
      const weightless = { gravity: { acceleration: [0, 0, 0] } };
      const rows = await simulate(
        backend,
        { dt: 0.125, forces: weightless, colliders: FLOOR, bodies, fates: {} },
        1,
      );
      expect(rows.map(({ fate, fateTime }) => [fate, fateTime])).toEqual(
        heights.map((z) => [LANDED, expect.closeTo(z, 5)]),
      );
    });

    test('a launch from the floor lands however short its flight, and a slide does not', async () => {
      const climbs = [-0.1, -0.002, 0.002, 0.1, 0, 0.0005];
      const bodies = [
        { type: 'points', positions: climbs.map(() => [0, 0, 0]), velocities: climbs.map((z) => [10, 0, z]) },
      ];
      const rows = await simulate(backend, { dt: 0.05, forces, colliders: FLOOR, bodies, fates: {} }, 1);
      expect(rows.map(({ fate }) => fate)).toEqual([LANDED, LANDED, LANDED, LANDED, FLYING, FLYING]);
      expect(rows.slice(0, 4).map(({ fateTime }) => fateTime)).toEqual(
        [0, 0, 0.004 / G, 0.2 / G].map((time) => expect.closeTo(time, 6)),
      );
    });

    test('a particle that leaves the escape radius and then hits a wall in the same step has escaped', async () => {
      const scene = {
        dt: 0.1,
        colliders: [{ type: 'plane', point: [10.4, 0, 0], normal: [-1, 0, 0] }],
        bodies: point([9.7, 0, 0], [10, 0, 0]),
        fates: { escapeRadius: 10 },
      };
      const [{ fate, fateTime }] = await simulate(backend, scene, 0.3);
      expect([fate, fateTime]).toEqual([ESCAPED, expect.closeTo(0.03, 2)]);
    });

    test('a particle that slides off a sphere has not landed on it', async () => {
      const scene = { forces, colliders: [{ type: 'sphere', radius: 3 }], fates: {} };
      const velocities = [0.1, 0.5, 1, 2, 4, 5.4].map((speed) => [speed, 0, 0]);
      const bodies = [{ type: 'points', positions: velocities.map(() => [0, 0, 3]), velocities }];
      const rows = await simulate(backend, { ...scene, bodies }, 4);
      expect(rows.map(({ fate, position }) => [fate, position.z < -3])).toEqual(
        rows.map(() => [FLYING, true]),
      );
    });
  });

  describe('after a bounce', () => {
    const elastic = (shape) => ({ ...shape, restitution: 1 });
    const obstacles = [
      elastic({ type: 'plane' }),
      elastic({ type: 'capsule', from: [1, -1, 1], to: [1, 1, 1], radius: 0.2 }),
      elastic({ type: 'sphere', center: [0.5, 10, 1], radius: 0.2 }),
    ];

    test.each([0.004, 0.002, 0.0005])('the rest of a step of %d s follows the bent path', async (dt) => {
      const bodies = [
        {
          type: 'points',
          positions: [
            [-1, 0, 1],
            [-1, 10, 1],
          ],
          velocities: [
            [600, 0, -600],
            [500, 0, -500],
          ],
        },
      ];
      const [hits, misses] = await simulate(backend, { dt, colliders: obstacles, bodies }, 0.004);
      // The first meets the capsule head on, and goes back the way that it came.
      const reach = 1 - 0.2 * Math.SQRT1_2;
      const end = reach - (2.4 - 1 - reach);
      expect(distance(hits.position, [end, 0, end])).toBeLessThan(1e-4);
      expect(distance(hits.velocity, [-600, 0, -600])).toBeLessThan(0.05);
      // The second passes under the sphere, which the straight line from its start to its end would cut.
      expect(distance(misses.position, [1, 10, 1])).toBeLessThan(1e-5);
    });

    test.each([10, 61, 303, 707])(
      'a particle at %d m/s between close walls follows the triangle wave',
      async (speed) => {
        const scene = { dt: 0.004, colliders: walls(0.05), bodies: point([0, 0, 0], [speed, 0, 0]) };
        const [{ position, velocity, stepTooLong }] = await simulate(backend, scene, 0.2);
        const wave = (Math.asin(Math.sin((Math.PI * speed * 0.2) / 0.1)) * 0.1) / Math.PI;
        expect([position.x, Math.abs(velocity.x) / speed]).toEqual([
          expect.closeTo(wave, 3),
          expect.closeTo(1, 5),
        ]);
        expect(stepTooLong).toBe(0);
      },
    );

    test('a particle with more impacts than a step can hold stays between the walls, and is flagged', async () => {
      const scene = { dt: 0.004, colliders: walls(0.05), bodies: point([0, 0, 0], [3000, 0, 0]) };
      const [{ position, stepTooLong }] = await simulate(backend, scene, 0.2);
      expect(Math.abs(position.x)).toBeLessThan(0.05 + 1e-6);
      expect(stepTooLong).toBe(1);
      const [{ message, settings }] = accuracyWarnings(
        sceneOf(scene),
        { stepTooLong, roundingLoss: 0 },
        1,
        'particles',
      );
      expect(message).toContain('took a step with over 32 impacts, so');
      expect((await simulate(backend, { ...scene, ...settings }, 0.2))[0].stepTooLong).toBe(0);
    });

    test('restitution 1 keeps the height through 470 bounces at 60 steps a second', async () => {
      const scene = { dt: 1 / 60, forces, colliders: [elastic(FLOOR[0])], bodies: point([0, 0, 0.5]) };
      const [{ position, velocity }] = await simulate(backend, scene, 300);
      expect(position.z + velocity.z ** 2 / (2 * G)).toBeCloseTo(0.5, 3);
    });
  });

  describe('two contacts at once', () => {
    const ball = (z, velocity = [0, 0, 0]) => [{ ...point([0, 0, z], velocity)[0], radius: 0.1 }];

    // The walls of a 30° groove together press twice as hard as a floor, so μ = 0.3 holds up to a slope of 0.6.
    test.each([
      [0.59, 0.004],
      [0.59, 0.05],
      [0.7, 0.004],
      [0.7, 0.05],
    ])('a groove on a slope of %d has the friction of its true loads, at dt = %d', async (slope, dt) => {
      const down = G / Math.hypot(1, slope);
      const scene = {
        dt,
        forces: { gravity: { acceleration: [0, slope * down, -down] } },
        colliders: groove(30, { staticFriction: 0.3, kineticFriction: 0.3 }),
        bodies: ball(0.2),
      };
      const [{ position }] = await simulate(backend, scene, 3);
      const slid = 4.5 * down * Math.max(slope - 0.6, 0);
      expect(distance(position, [0, slid, 0.2])).toBeLessThan(1e-5 + 1e-3 * slid);
    });

    test.each([3, 0.5])(
      'a ball dropped into a wedge of %d° comes to rest at r / sin α',
      async (halfAngle) => {
        const rest = 0.1 / Math.sin(radians(halfAngle));
        const [{ position, velocity }] = await simulate(
          backend,
          { forces, colliders: groove(halfAngle), bodies: ball(rest + 1) },
          3,
        );
        expect([distance(position, [0, 0, rest]), velocity.length()]).toEqual([
          expect.closeTo(0, 4),
          expect.closeTo(0, 5),
        ]);
      },
    );
  });
});
