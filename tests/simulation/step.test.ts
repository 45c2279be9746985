import { describe, expect, test } from 'vitest';
import { readRows, separation } from '../../src/validate/sample.ts';
import { withSettings } from '../../src/scene/edit.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { BACKENDS, distance, simulate, point, sceneOf } from '../support/backends.ts';

const gravity = { acceleration: [0, 0, -9.8] };

describe.each(BACKENDS)('$kind', (backend) => {
  test('the start is second order: a drop covers 4.900 m in 30 steps', async () => {
    const [{ position, velocity }] = await simulate(
      backend,
      { dt: 1 / 30, forces: { gravity }, bodies: point([0, 0, 0]) },
      1,
    );
    expect(position.z).toBeCloseTo(-4.9, 5);
    expect(velocity.z).toBeCloseTo(-9.8, 4);
  });

  test('step 0 reports the starting velocity, even in the ground', async () => {
    const [{ velocity }] = await simulate(
      backend,
      { forces: { mobius: {} }, bodies: point([-19, 0, 0.3], [1, 2, 3]) },
      0,
    );
    expect(distance(velocity, [1, 2, 3])).toBeLessThan(1e-5);
  });

  test('a particle comes to rest where the ground carries its weight', async () => {
    const [{ position, velocity }] = await simulate(
      backend,
      { forces: { mobius: {} }, bodies: point([-20, 0, 1]) },
      10,
    );
    expect(position.z).toBeCloseTo(0.5 - 5 / 1500, 5);
    expect(velocity.length()).toBeLessThan(1e-4);
  });

  test.each([
    ["Newton's law", {}, point([40, 0, 3], [0, 3, 0.5]), 4, 0.5],
    ["Hooke's law", { law: 'hooke', hookeRate: 0.2 }, point([40, 0, 3], [0, 12, 0.5]), 2, 0.25],
    ['drag in the torus', {}, point([-20, 0, 2], [1, 2, 3]), 0.5, 0.0625],
  ])('a smooth flight under %s converges as dt²', async (_, mobius, bodies, seconds, longest) => {
    const [coarse, middle, fine] = await Promise.all(
      [1, 2, 4].map(
        async (divisor) =>
          (await simulate(backend, { dt: longest / divisor, forces: { mobius }, bodies }, seconds))[0],
      ),
    );
    for (const member of ['position', 'velocity'] as const) {
      const order = Math.log2(
        separation(coarse[member], middle[member]) / separation(middle[member], fine[member]),
      );
      expect(Math.abs(order - 2)).toBeLessThan(0.1);
    }
  });

  test('energy is kept in a meridian half-plane', async () => {
    const energy = ({ position: { x, z }, velocity }) =>
      velocity.dot(velocity) / 2 - 100 / Math.hypot(x - 22, z);
    const scene = { forces: { mobius: {} }, bodies: point([34, 0, 0], [2, 0, 1]) };
    const [[start], [end]] = await Promise.all([simulate(backend, scene, 0), simulate(backend, scene, 6)]);
    expect(separation(start.position, end.position)).toBeGreaterThan(3);
    expect(energy(end)).toBeCloseTo(energy(start), 3);
  });

  test('changing dt keeps the velocities and the clock, and dates later fates rightly', async () => {
    const scene = sceneOf({ dt: 0.01, bodies: point([0, 0, 0], [0, 0, 10]), forces: { gravity } });
    const simulation = await backend.create(scene);
    await simulation.step(50);
    simulation.update(withSettings(scene, ['dt=1/240']));
    expect((await readRows(simulation))[0].velocity.z).toBeCloseTo(5.1, 4);
    await simulation.step(120);
    expect([simulation.steps, simulation.time]).toEqual([170, 1]);
    expect((await readRows(simulation))[0].position.z).toBeCloseTo(5.1, 4);

    const leaving = sceneOf({ dt: 0.5, bodies: point([0, 0, 0], [10, 0, 0]), fates: { escapeRadius: 27 } });
    const timed = await backend.create(leaving);
    await timed.step(3);
    timed.update(withSettings(leaving, ['dt=0.125']));
    await timed.step(30);
    expect((await timed.read()).fateTime[0]).toBeCloseTo(2.7, 5);
  });

  test('a number applies from the next step; a change of structure is refused', async () => {
    const scene = sceneOf({ forces: { mobius: { gm: 0 } }, bodies: point([30, 0, 0]) });
    const simulation = await backend.create(scene);
    await simulation.step(100);
    simulation.update(withSettings(scene, ['forces.mobius.gm=100']));
    await simulation.step(1);
    expect((await simulation.read()).displacement[0] / 0.004 ** 2).toBeCloseTo(-1.5625, 4);
    expect(() => simulation.update(withSettings(scene, ['seed=2']))).toThrow('cannot change its seed');
  });

  test('70,000 steps give one hash in one call, in 70, and after a reset', async () => {
    const scene = sceneOf({
      forces: { mobius: {} },
      bodies: [{ type: 'edge-launch', count: 9 }],
      fates: { after: 'respawn' },
    });
    const simulation = await backend.create(scene);
    await simulation.step(70_000);
    const hash = await stateHash(simulation);
    await simulation.step(1);
    expect(await stateHash(simulation)).not.toBe(hash);
    simulation.reset();
    for (let call = 0; call < 70; call++) await simulation.step(1000);
    expect(await stateHash(simulation)).toBe(hash);
  });

  test('bad step counts and ranges are refused', async () => {
    const simulation = await backend.create(sceneOf({ bodies: point([0, 0, 0]) }));
    for (const steps of [-1, 0.5, NaN, 2 ** 32])
      await expect(simulation.step(steps)).rejects.toThrow('Cannot take');
    await expect(simulation.read({ firstId: 1, count: 1 })).rejects.toThrow('the simulation has 1');
  });
});
