import { describe, expect, test } from 'vitest';
import { withSettings } from '../../src/scene/edit.ts';
import { FLYING, INVALID } from '../../src/simulation/fates.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { readRows, separation } from '../../src/validate/sample.ts';
import { BACKENDS, distance, simulate, point, sceneOf } from '../support/backends.ts';

const gravity = { acceleration: [0, 0, -9.8] };
const pointWith = (material, position = [0, 0, 0], velocity = [0, 0, 0]) => [
  { ...point(position, velocity)[0], ...material },
];

/** stepDamping, elasticity, mass, holdBack */
const TETHERS = [
  [0.05, 20, 1, 0],
  [0.05, 100, 1, 0],
  [0, 30, 1, 0],
  [1, 30, 1, 0],
  [0.05, 30, 0.1, 0],
  [0.05, 30, 3, 0],
  [0.05, 30, 1, 0.15],
];

describe.each(BACKENDS)('$kind', (backend) => {
  test('the seven tethered masses follow their recurrence at every step', async () => {
    const dt = 1 / 30;
    const bodies = TETHERS.flatMap(([stepDamping, elasticity, mass, holdBack], at) =>
      pointWith({ stepDamping, elasticity, mass, holdBack }, [at, 0, 2]),
    );
    const simulation = await backend.create(sceneOf({ dt, forces: { gravity }, bodies }));
    // In the two-position form, which neither backend uses.
    let heights = TETHERS.map(() => [2, 2 - 4.9 * dt * dt]);
    for (let step = 0; step < 120; step++) {
      heights = heights.map(([now, before], at) => {
        const [stepDamping, elasticity, mass, holdBack] = TETHERS[at];
        const free =
          now + (1 - stepDamping) * (now - before) + (-9.8 - (elasticity / mass) * (now - 2)) * dt * dt;
        return [free + holdBack * (now - free), now];
      });
      await simulation.step(1);
      const errors = (await readRows(simulation)).map(({ position }, at) =>
        distance(position, [at, 0, heights[at][0]]),
      );
      expect(Math.max(...errors)).toBeLessThan(1e-5);
    }
  });

  test('a spring of 2 N/m on 1 kg has a period of 4.443 s', async () => {
    const [{ position, velocity }] = await simulate(
      backend,
      { dt: 0.001, bodies: pointWith({ elasticity: 2 }, [0, 0, 0], [1, 0, 0]) },
      4.443,
    );
    expect([position.x, velocity.x]).toEqual([expect.closeTo(0, 3), expect.closeTo(1, 4)]);
  });

  test.each([
    [{ linear: 0.7 }, (2 * 9.8) / 0.7],
    [{ quadratic: 0.1 }, Math.sqrt((2 * 9.8) / 0.1)],
    [{ linear: 0.7, quadratic: 0.1 }, (-0.7 + Math.sqrt(0.49 + 0.4 * 2 * 9.8)) / 0.2],
  ])('2 kg under the drag %j falls at its terminal speed, with the wind', async (drag, speed) => {
    const forces = { gravity, drag: { ...drag, wind: [3, 0, 1] } };
    const [{ velocity }] = await simulate(backend, { dt: 0.02, forces, bodies: pointWith({ mass: 2 }) }, 40);
    expect(distance(velocity, [3, 0, 1 - speed])).toBeLessThan(1e-3);
  });

  test('quadratic drag converges as dt² on its closed form, and step 0 reports v₀', async () => {
    const scene = { forces: { drag: { quadratic: 0.2 } }, bodies: point([0, 0, 0], [10, 0, 0]) };
    const errorAt = async (dt) =>
      Math.abs((await simulate(backend, { ...scene, dt }, 1))[0].position.x - Math.log(3) / 0.2);
    expect(Math.abs(Math.log2((await errorAt(1 / 16)) / (await errorAt(1 / 32))) - 2)).toBeLessThan(0.1);
    expect((await simulate(backend, { ...scene, dt: 0.5 }, 0))[0].velocity.x).toBeCloseTo(10, 5);
  });

  test('each listed mass is its own', async () => {
    const bodies = [
      {
        type: 'points',
        positions: [
          [0, 0, 0],
          [1, 0, 0],
          [2, 0, 0],
        ],
        mass: [0.5, 1, 1e38],
      },
    ];
    const rows = await simulate(backend, { dt: 0.01, forces: { gravity, drag: { linear: 2 } }, bodies }, 8);
    expect(rows.map(({ velocity }) => velocity.z)).toEqual(
      [-2.45, -4.9, -78.4].map((speed) => expect.closeTo(speed, 2)),
    );
  });

  test('a pin and a body with holdBack 1 stay put, at rest and flying', async () => {
    const bodies = [
      ...pointWith({ pinned: [0] }, [250, 0, 0], [9, 0, 0]),
      ...pointWith({ holdBack: 1 }, [30, 1, 2], [1, 0, 0]),
    ];
    const [pin, frozen] = await simulate(
      backend,
      { forces: { mobius: {} }, bodies, fates: { after: 'respawn' } },
      1,
    );
    expect([distance(pin.position, [250, 0, 0]), distance(frozen.position, [30, 1, 2])]).toEqual([0, 0]);
    for (const { velocity, fate, turns } of [pin, frozen])
      expect([velocity.length(), fate, turns]).toEqual([0, FLYING, expect.closeTo(0, 6)]);
  });

  test('a generated particle is tethered to the start of its present life', async () => {
    const cloud = {
      type: 'cloud',
      count: 64,
      shape: 'shell',
      radius: 30,
      thickness: 20,
      speedUnit: 'm/s',
      climbDeg: 90,
    };
    const scene = {
      bodies: [{ ...cloud, elasticity: 40, stepDamping: 0.05 }],
      fates: { escapeRadius: 30, after: 'respawn' },
    };
    const [starts, ends] = await Promise.all([0, 4].map((seconds) => simulate(backend, scene, seconds)));
    expect(ends.filter(({ life }) => life > 0).length).toBeGreaterThan(16);
    expect(Math.max(...ends.map(({ velocity }) => velocity.length()))).toBeLessThan(0.01);
    expect(ends.map(({ position }, id) => separation(position, starts[id].position) < 0.01)).toEqual(
      ends.map(({ life }) => life === 0),
    );
  });

  test('mass and elasticity apply live', async () => {
    const scene = sceneOf({ dt: 0.01, forces: { gravity }, bodies: pointWith({ stepDamping: 0.1 }) });
    const simulation = await backend.create(scene);
    await simulation.step(100);
    simulation.update(withSettings(scene, ['bodies.0.elasticity=98', 'bodies.0.mass=2']));
    await simulation.step(1000);
    expect((await simulation.read()).position[2]).toBeCloseTo(-0.2, 5);
  });

  test('a tether that blows up is invalid and leaves other bodies alone', async () => {
    const bodies = [...pointWith({ elasticity: 1e6 }), ...pointWith({ elasticity: 1 })];
    expect((await simulate(backend, { forces: { gravity }, bodies }, 1)).map(({ fate }) => fate)).toEqual([
      INVALID,
      FLYING,
    ]);
  });

  test('after a wind of 1e30, a reset gives the hash of a fresh start', async () => {
    const scene = sceneOf({
      forces: { drag: { linear: 0.1, quadratic: 0.1 } },
      bodies: [{ type: 'cloud', count: 65, speedUnit: 'm/s' }],
    });
    const [fresh, abused] = await Promise.all([backend.create(scene), backend.create(scene)]);
    abused.update(withSettings(scene, ['forces.drag.wind=1e30,0,0']));
    await abused.step(10);
    expect((await abused.countFates()).fates.invalid).toBe(65);
    abused.update(scene);
    abused.reset();
    await Promise.all([fresh.step(50), abused.step(50)]);
    expect(await stateHash(abused)).toBe(await stateHash(fresh));
  });
});
