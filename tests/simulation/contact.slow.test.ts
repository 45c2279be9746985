import { describe, expect, test } from 'vitest';
import { withSettings } from '../../src/scene/edit.ts';
import { FLYING, LANDED } from '../../src/simulation/fates.ts';
import { readRows } from '../../src/validate/sample.ts';
import { BACKENDS, distance, simulate, point, sceneOf } from '../support/backends.ts';

const G = 9.8;
const forces = { gravity: { acceleration: [0, 0, -G] } };
const floor = (surface = {}) => [{ type: 'plane', ...surface }];

describe.each(BACKENDS)('$kind', (backend) => {
  const one = async (colliders, position, velocity, seconds, more = {}) =>
    (await simulate(backend, { forces, colliders, bodies: point(position, velocity), ...more }, seconds))[0];

  test.each([0, 200])('a slide %d m from the origin stops after v²/(2 μ g)', async (x) => {
    const { position, velocity } = await one(
      floor({ staticFriction: 0.5, kineticFriction: 0.4 }),
      [x, 0, 0],
      [3, 4, 0],
      3,
    );
    expect(distance(position, [x, 0, 0]) / (25 / (2 * 0.4 * G))).toBeCloseTo(1, 3);
    expect(velocity.length()).toBe(0);
  });

  test.each([0.49, 0.51])('a slope of %d holds only while it is under μ = 0.5', async (tangent) => {
    const slope = floor({ normal: [tangent, 0, 1], staticFriction: 0.5, kineticFriction: 0.4 });
    const slid = (await one(slope, [0, 0, 0], [0, 0, 0], 2)).position.length();
    const expected = tangent > 0.5 ? (2 * G * (tangent - 0.4)) / Math.hypot(1, tangent) : 0;
    expect(Math.abs(slid - expected)).toBeLessThan(1e-5 + 0.002 * expected);
  });

  test.each([0.3, 0.8, 1])(
    'a bounce with restitution %d reaches its square of the height',
    async (restitution) => {
      const simulation = await backend.create(
        sceneOf({ dt: 0.02, forces, colliders: floor({ restitution }), bodies: point([0, 0, 5]) }),
      );
      await simulation.step(60);
      const [{ position, velocity }] = await readRows(simulation);
      expect((position.z + velocity.z ** 2 / (2 * G)) / (5 * restitution ** 2)).toBeCloseTo(1, 2);
    },
  );

  test('bounces die away to rest, at the radius, reporting no velocity, whatever dt becomes', async () => {
    const scene = sceneOf({
      forces,
      colliders: floor({ restitution: 0.6 }),
      bodies: [{ ...point([0, 0, 2])[0], radius: 0.25 }],
    });
    const simulation = await backend.create(scene);
    await simulation.step(1500);
    simulation.update(withSettings(scene, ['dt=0.02']));
    const [{ position, velocity }] = await readRows(simulation);
    expect([position.z, velocity.length()]).toEqual([expect.closeTo(0.25, 5), 0]);
  });

  test.each([
    ['plane', { normal: [0, 0, 7] }, [0, 0, -3], [0, 0, 0]],
    ['sphere', { radius: 2 }, [0, 1, 0], [0, 2, 0]],
    ['sphere', { radius: 2 }, [0, 0, 0], [0, 0, 2]],
    ['capsule', { radius: 2 }, [0.5, 0, -1], [0.5, 0, -2]],
    ['capsule', { radius: 2 }, [2, 0, 0], [3, 0, 0]],
    ['plane', { point: [1, 2, 3], normal: [0, 3, 4] }, [1, -1, -1], [1, 2, 3]],
    ['sphere', { center: [1, 2, 3], radius: 5 }, [1, 2.3, 3.4], [1, 5, 7]],
    ['capsule', { from: [1, 2, 3], to: [1, 5, 7], radius: 2 }, [2, 3.5, 5], [3, 3.5, 5]],
    ['capsule', { from: [1, 2, 3], to: [1, 5, 7], radius: 2 }, [1, 5.6, 7.8], [1, 6.2, 8.6]],
  ])('leaving an overlap with a %s %j from %j adds no speed', async (type, shape, start, end) => {
    const { position, velocity } = await one([{ type, ...shape, restitution: 1 }], start, [0, 0, 0], 1, {
      forces: {},
    });
    expect([distance(position, end), velocity.length()]).toEqual([expect.closeTo(0, 5), 0]);
  });

  test('the 5 m drop lands after 1.01015 s, and the throw at 30.581 m', async () => {
    const drop = await one(floor(), [0, 0, 5], [0, 0, 0], 2, { dt: 1 / 30, fates: {} });
    expect([drop.fate, drop.fateTime, drop.position.z, drop.velocity.z]).toEqual([
      LANDED,
      expect.closeTo(1.01015, 3),
      expect.closeTo(0, 5),
      expect.closeTo(-9.8995, 2),
    ]);
    const thrown = await one(floor(), [0, 0, 0], [10, 0, 15], 4, { forces: { gravity: {} }, fates: {} });
    expect(thrown.position.x).toBeCloseTo(30.581, 2);
  });

  test('a particle that starts on a collider and slides has not landed', async () => {
    expect((await one([{ type: 'sphere', radius: 5 }], [0, 0, 5], [1, 0, 0], 0.5, { fates: {} })).fate).toBe(
      FLYING,
    );
  });

  test.each([
    [0.09, LANDED],
    [0.11, FLYING],
  ])('a shot of 4 m a step, %d m from the axis of a 0.1 m rod, has fate %d', async (miss, fate) => {
    const rod = [{ type: 'capsule', radius: 0.1 }];
    expect((await one(rod, [0, -10, miss], [0, 200, 0], 0.2, { dt: 0.02, forces: {}, fates: {} })).fate).toBe(
      fate,
    );
  });

  test('without friction a particle leaves a sphere at two thirds of its height', async () => {
    const simulation = await backend.create(
      sceneOf({ forces, colliders: [{ type: 'sphere', radius: 3 }], bodies: point([0, 0, 3], [0.1, 0, 0]) }),
    );
    await simulation.step(1000);
    const [{ velocity }] = await readRows(simulation);
    // It leaves at √(2 g R/3), and keeps the level two thirds of that.
    expect(Math.abs(velocity.x / ((2 / 3) * Math.sqrt(2 * G)) - 1)).toBeLessThan(0.02);
  });

  test('a groove between two planes holds a particle', async () => {
    const groove = [1, -1].map((side) => ({ type: 'plane', normal: [side, 0, 2], kineticFriction: 0.1 }));
    const { position, velocity } = await one(groove, [1, 0, 2], [0, 0, 0], 10);
    expect([position.length(), velocity.length()]).toEqual([expect.closeTo(0, 3), expect.closeTo(0, 2)]);
  });

  test('friction applies live', async () => {
    const scene = sceneOf({
      forces,
      colliders: floor({ normal: [0.3, 0, 1], staticFriction: 1 }),
      bodies: point([0, 0, 0]),
    });
    const simulation = await backend.create(scene);
    await simulation.step(250);
    simulation.update(withSettings(scene, ['colliders.0.staticFriction=0']));
    await simulation.step(250);
    expect((await readRows(simulation))[0].position.length()).toBeCloseTo(
      (0.5 * G * 0.3) / Math.hypot(1, 0.3),
      1,
    );
  });
});
