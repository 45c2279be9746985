import { describe, expect, test } from 'vitest';
import { Vec3 } from '../../../src/cpu/common/vector.ts';
import { BACKENDS, distance, simulate } from '../../support/backends.ts';
import { balls, greatestOverlap, lattice, momentumOf, randomNumbers, speedsOf } from './support.ts';

describe.each(BACKENDS)('collisions on the $kind', (backend) => {
  // The heavy ball passes 0.06 m beside the light one, so they touch along (0.8, 0.6, 0), after 0.42 m.
  test.each([
    { restitution: 1, friction: 0 },
    { restitution: 0.5, friction: 0 },
    { restitution: 0, friction: 0 },
    { restitution: 0.5, friction: 0.2 },
    { restitution: 0.5, friction: 2 },
  ])(
    'an oblique hit between unequal masses follows the closed form: %o',
    async ({ restitution, friction }) => {
      const [speed, masses, seconds] = [4.1, [3, 1], 0.3];
      const scene = balls(
        { restitution, staticFriction: friction, kineticFriction: friction },
        {
          positions: [
            [-0.5, -0.06, 0],
            [0, 0, 0],
          ],
          velocities: [
            [speed, 0, 0],
            [0, 0, 0],
          ],
          mass: masses,
        },
      );
      const rows = await simulate(backend, scene, seconds);
      const reducedMass = 3 / 4;
      const pressure = (1 + restitution) * reducedMass * 0.8 * speed;
      const drag = Math.min(friction * pressure, reducedMass * 0.6 * speed);
      const impulse = new Vec3(0.8, 0.6, 0).scale(pressure).add(new Vec3(0.6, -0.8, 0), drag);
      const after = seconds - 0.42 / speed;
      expect(distance(rows[1].velocity, [impulse.x, impulse.y, 0])).toBeLessThan(1e-3 * speed);
      expect(distance(rows[0].velocity, [speed - impulse.x / 3, -impulse.y / 3, 0])).toBeLessThan(
        1e-3 * speed,
      );
      expect(distance(rows[1].position, [impulse.x * after, impulse.y * after, 0])).toBeLessThan(1e-3);
    },
  );

  test.each([1, 2])("in Newton's cradle as many balls leave as arrive: %i", async (moving) => {
    const positions = [0, 1, 2, 3, 4].map((at) => [0.1 * at - (at < moving ? 0.031 : 0), 0, 0]);
    const velocities = positions.map((_, at) => [Number(at < moving), 0, 0]);
    const rows = await simulate(backend, balls({ restitution: 1 }, { positions, velocities }), 0.2);
    for (const [at, { velocity }] of rows.entries())
      expect(velocity.x).toBeCloseTo(Number(at >= 5 - moving), 4);
  });

  test('a rough cloud that falls in on itself keeps its momentum to rounding', async () => {
    const random = randomNumbers(5);
    const positions = lattice([6, 6, 6], 0.12, 0.015, -0.3);
    const velocities = positions.map((position) => position.map((value) => 0.3 - 4 * value));
    const mass = positions.map(() => 0.5 + 4 * random());
    const material = { restitution: 0.2, staticFriction: 0.6, kineticFriction: 0.5 };
    const scene = balls(material, { positions, velocities, mass });
    const [before, after] = [await simulate(backend, scene, 0), await simulate(backend, scene, 0.2)];
    const scale = speedsOf(before).reduce((sum, speed, at) => sum + speed * mass[at], 0);
    const change = momentumOf(after, mass).distanceTo(momentumOf(before, mass));
    expect(change / scale).toBeLessThan(backend.kind === 'gpu' ? 2 ** -22 : 2 ** -48);
    expect(Math.hypot(...speedsOf(after))).toBeLessThan(0.7 * Math.hypot(...speedsOf(before)));
  });

  test.each([
    ['a squeezed lattice', lattice([4, 4, 4], 0.06, 0.02)],
    ['thirty at one point', Array.from({ length: 30 }, () => [1, 2, 3])],
    ['a crowd at one point', Array.from({ length: 200 }, () => [1, 2, 3])],
  ])('starting overlaps part without gaining speed: %s', async (_, positions) => {
    const rows = await simulate(backend, balls({ restitution: 1, kineticFriction: 0.3 }, { positions }), 0.8);
    expect(greatestOverlap(rows, 0.05)).toBeLessThan(0.005);
    expect(Math.max(...speedsOf(rows))).toBe(0);
    // Only a particle with over 48 contacts has any dropped, and then it is flagged.
    expect(rows.filter(({ stepTooLong }) => stepTooLong)).toHaveLength(positions.length > 100 ? 200 : 0);
  });

  test('a hit that a step cannot resolve is flagged', async () => {
    const body = {
      positions: [
        [-0.15, 0, 0],
        [0, 0, 0],
      ],
      velocities: [
        [40, 0, 0],
        [0, 0, 0],
      ],
    };
    const rows = await simulate(backend, balls({ restitution: 1 }, body), 0.01);
    expect(rows.map(({ stepTooLong }) => stepTooLong)).toEqual([1, 1]);
  });
});
