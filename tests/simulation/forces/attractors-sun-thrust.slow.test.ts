import { describe, expect, test } from 'vitest';
import { Vec3 } from '../../../src/cpu/common/vector.ts';
import { summarize, overall } from '../../../src/lab/statistics.ts';
import { planSweep, sweep } from '../../../src/lab/sweep/sweep.ts';
import { readRows } from '../../../src/validate/sample.ts';
import { builtInScene } from '../../../src/scene/catalogue.ts';
import { withCount, withSettings } from '../../../src/scene/edit.ts';
import { BACKENDS, distance, simulate, gpuBackend, point, sceneOf } from '../../support/backends.ts';

const smallStrip = { radius: 0.02, halfWidth: 0.005, targetHeight: 0, contactHeight: 0.001, groundRate: 0 };

async function swept(backend, scene, path: string, values: number[]) {
  const figures = [];
  for await (const { statistics } of sweep(backend, planSweep(scene, path, values)))
    figures.push(summarize(overall(statistics)));
  return figures;
}

describe.each(BACKENDS)('$kind', (backend) => {
  test("an ellipse about one attractor has Kepler's period, and its energy stays bounded", async () => {
    const forces = { attractors: [{ position: [1, 2, 3], gm: 50 }] };
    const period = 2 * Math.PI * Math.sqrt(10 ** 3 / 50);
    // a = 10 m and e = 0.5, from the far end.
    const scene = sceneOf({
      dt: period / 4000,
      forces,
      bodies: point([16, 2, 3], [0, 0, Math.sqrt(50 / 30)]),
    });
    const simulation = await backend.create(scene);
    await simulation.step(4000);
    expect(distance((await readRows(simulation))[0].position, [16, 2, 3])).toBeLessThan(0.002);
    for (let sample = 0; sample < 40; sample++) {
      await simulation.step(2100);
      const [{ position, velocity }] = await readRows(simulation);
      expect(
        Math.abs((velocity.dot(velocity) / 2 - 50 / distance(position, [1, 2, 3])) / -2.5 - 1),
      ).toBeLessThan(2e-4);
    }
  });

  test('attractors add up, softened, and their centres are finite', async () => {
    const attractors = [
      { position: [3, 0, 0], gm: 125, softening: 4 },
      { position: [0, 2, 0], gm: -8 },
      { gm: 9 },
    ];
    const [{ velocity }] = await simulate(
      backend,
      { dt: 1e-3, forces: { attractors: attractors.slice(0, 2) }, bodies: point([0, 0, 0]) },
      1e-3,
    );
    expect(distance(velocity.scale(1e3), [3, -2, 0])).toBeLessThan(1e-4);
    expect(
      distance(
        (
          await simulate(
            backend,
            { forces: { attractors: attractors.slice(2) }, bodies: point([0, 0, 0]) },
            1,
          )
        )[0].position,
        [0, 0, 0],
      ),
    ).toBe(0);
  });

  test('the Jacobi constant holds under the Sun, also across a change of dt', async () => {
    const [gm, far, rate] = [100_000, 3000, Math.sqrt(100_100 / 3000 ** 3)];
    const scene = sceneOf({
      dt: 0.1,
      forces: { mobius: smallStrip, sun: {} },
      bodies: point([120, 0, 10], [0, 1, 0.2]),
    });
    const simulation = await backend.create(scene);
    const constants = [];
    const energies = [];
    for (let sample = 0; sample < 20; sample++) {
      const [{ position, velocity }] = await readRows(simulation);
      const sun = new Vec3(Math.cos(rate * simulation.time), Math.sin(rate * simulation.time), 0).scale(far);
      const energy =
        velocity.dot(velocity) / 2 -
        100 / position.length() -
        gm / position.distanceTo(sun) +
        (gm * position.dot(sun)) / far ** 3;
      constants.push(energy - rate * (position.x * velocity.y - position.y * velocity.x));
      energies.push(energy);
      if (sample === 10) simulation.update({ ...scene, dt: 0.07 });
      await simulation.step(2000);
    }
    const range = (values: number[]) => Math.max(...values) - Math.min(...values);
    expect(range(energies)).toBeGreaterThan(0.1);
    expect(range(constants)).toBeLessThan(2e-3 * range(energies));
  });

  test('sweeps find the three cosmic speeds of a point mass', async () => {
    const launch = (position: number[], duration: number) =>
      sceneOf({
        dt: 0.1,
        duration,
        forces: { mobius: smallStrip, sun: { gm: 1e6, distance: 30_000 } },
        bodies: point(position),
        fates: { escapeRadius: 1500 },
      });
    const around = (speed: number) => [0.98 * speed, 1.02 * speed];
    const [first, second] = [Math.sqrt(100 / 20), Math.sqrt(200 / 20)];
    const third = Math.hypot(second, (Math.SQRT2 - 1) * Math.sqrt(1e6 / 30_000));

    const sideways = await swept(backend, launch([20, 0, 0], 6000), 'bodies.0.velocities.0.1', [
      ...around(first),
      ...around(second),
    ]);
    expect(sideways.map(({ maxDistance: { max } }) => [max > 20.1, max > 1500])).toEqual([
      [false, false],
      [true, false],
      [true, false],
      [true, true],
    ]);
    expect(sideways[3].fates.escaped).toBe(0);
    // The strip itself moves along −Y.
    const ahead = await swept(backend, launch([0, -20, 0], 1000), 'bodies.0.velocities.0.1', [
      ...around(-third),
    ]);
    expect(ahead.map(({ fates }) => fates.escaped)).toEqual([0, 1]);
  });

  test.each([0, 0.3049])(
    'a burn from %f s adds its acceleration × its duration, at any step',
    async (start) => {
      const forces = { thrust: { acceleration: 2, start, duration: 0.5031 } };
      const [moving, resting] = await simulate(
        backend,
        { dt: 0.01, forces, bodies: [...point([0, 0, 0], [0.6, 0, 0.8]), ...point([1, 1, 1])] },
        1,
      );
      expect(distance(moving.velocity, [0.6 * 2.0062, 0, 0.8 * 2.0062])).toBeLessThan(1e-5);
      expect(distance(resting.position, [1, 1, 1])).toBe(0);
    },
  );

  test('a brake stops a particle after v²/2a, and lifts none off the floor', async () => {
    const braking = {
      dt: 0.01,
      forces: { thrust: { acceleration: -2 } },
      bodies: point([0, 0, 0], [1.013, 0, 0]),
    };
    const [stopped] = await simulate(backend, braking, 2);
    expect(distance(stopped.position, [1.013 ** 2 / 4, 0, 0])).toBeLessThan(1e-4);
    expect(stopped.velocity.length()).toBeLessThan(1e-6);
    const forces = { gravity: {}, thrust: { acceleration: -12 } };
    const [resting] = await simulate(
      backend,
      { dt: 0.01, forces, colliders: [{ type: 'plane' }], bodies: point([0, 0, 0]) },
      2,
    );
    expect(distance(resting.position, [0, 0, 0])).toBeLessThan(1e-6);
  });

  test('thrust that turns with the velocity converges as dt², in wind too', async () => {
    const forces = { gravity: {}, thrust: { acceleration: 6 }, drag: { quadratic: 0.05, wind: [0, 8, 0] } };
    const ends = await Promise.all(
      [0.08, 0.04, 0.02].map(
        async (dt) =>
          (await simulate(backend, { dt, forces, bodies: point([0, 0, 0], [5, 0, 6]) }, 2))[0].position,
      ),
    );
    expect(ends[0].distanceTo(ends[1]) / ends[1].distanceTo(ends[2])).toBeCloseTo(4, 0);
  });
});

test("the Sun's place is as exact after four billion steps as at the start", async () => {
  const scene = sceneOf({ dt: 0.1, forces: { sun: {} }, bodies: point([2000, 500, 0]) });
  const kicks = await Promise.all(
    BACKENDS.map(async (backend) => {
      const simulation = await backend.create(scene);
      // Nothing is stepped while everything is held.
      simulation.hold(0, [2000, 500, 0]);
      await simulation.countFates();
      await simulation.step(4_000_000_000);
      simulation.release(0);
      await simulation.step(1);
      return (await readRows(simulation))[0].velocity;
    }),
  );
  expect(kicks[1].distanceTo(kicks[0]) / kicks[0].length()).toBeLessThan(1e-5);
});

test('in the jetpack scene, more thrust loses more players', async () => {
  const scene = withSettings(withCount(builtInScene('jetpack'), 400), ['duration=200']);
  const [none, some, much] = (await swept(gpuBackend, scene, 'forces.thrust.acceleration', [0, 0.5, 1])).map(
    ({ shares }) => shares.escaped,
  );
  expect(none.high).toBeLessThan(some.low);
  expect(some.high).toBeLessThan(much.low);
});
