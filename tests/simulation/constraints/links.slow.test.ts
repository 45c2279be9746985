import { describe, expect, test } from 'vitest';
import { Vec3 } from '../../../src/cpu/common/vector.ts';
import { withSettings } from '../../../src/scene/edit.ts';
import { FLYING, INVALID, LANDED } from '../../../src/simulation/fates.ts';
import { stateHash } from '../../../src/simulation/hash.ts';
import { readRows, separation } from '../../../src/validate/sample.ts';
import { BACKENDS, distance, simulate, point, sceneOf } from '../../support/backends.ts';

const gravity = {};
const pair = (link, more = {}) => ({
  type: 'points',
  positions: [
    [0, 0, 0],
    [0, 0, -1],
  ],
  pinned: [0],
  links: [{ pairs: [[0, 1]], ...link }],
  ...more,
});
const range = (length: number) => Array.from({ length }, (_, index) => index);
const wheel = (spokes: number, link) => ({
  type: 'points',
  positions: [...range(spokes).map((at) => [Math.cos(at), Math.sin(at), 0.3 * Math.sin(3 * at)]), [0, 0, 0]],
  velocities: [...range(spokes).map((at) => [Math.sin(2 * at), 1, Math.cos(5 * at)]), [0, 0, 3]],
  mass: range(spokes + 1).map((at) => 1 + (at % 4)),
  links: [
    { pairs: range(spokes).map((at) => [spokes, at]), ...link },
    { pairs: range(spokes).map((at) => [at, (at + 1) % spokes]), ...link },
  ],
});

describe.each(BACKENDS)('$kind', (backend) => {
  test.each([1, 4, 32])('one spring stretches by mg/k at %i iterations', async (iterations) => {
    const bodies = [pair({ springConstant: 100, damping: 20, innerFriction: 5 }, { mass: 2 })];
    const [, weight] = await simulate(backend, { iterations, forces: { gravity }, bodies }, 5);
    expect((-weight.position.z - 1) / ((2 * 9.81) / 100)).toBeCloseTo(1, 3);
    expect(weight.velocity.length()).toBeLessThan(1e-4);
  });

  test('a spring of no length swings in 4.443 s and loses amplitude as exp(−ω² dt t/2)', async () => {
    const [dt, period] = [0.002, 2 * Math.PI * Math.SQRT1_2];
    const bodies = [pair({ springConstant: 2, restLength: 0 })];
    const [, quarter] = await simulate(backend, { dt, bodies }, 2.25 * period);
    const [, whole] = await simulate(backend, { dt, bodies }, 2 * period);
    expect(Math.abs(quarter.position.z)).toBeLessThan(0.003);
    expect(-whole.position.z).toBeCloseTo(Math.exp(-dt * 2 * period), 3);
  });

  test('a rigid link holds a very heavy mass among light ones', async () => {
    const [, weight] = await simulate(
      backend,
      { forces: { gravity }, bodies: [pair({}, { mass: [1, 1e25] })] },
      1,
    );
    expect(weight.position.z).toBeCloseTo(-1, 6);
  });

  test('a rigid link makes a pendulum', async () => {
    const bodies = [
      pair(
        {},
        {
          positions: [
            [0, 0, 0],
            [Math.sin(0.05), 0, -Math.cos(0.05)],
          ],
        },
      ),
    ];
    const [, bob] = await simulate(
      backend,
      { dt: 0.001, forces: { gravity }, bodies },
      Math.PI / Math.sqrt(9.81),
    );
    expect(bob.position.length()).toBeCloseTo(1, 6);
    expect(bob.position.x / -Math.sin(0.05)).toBeCloseTo(1, 2);
  });

  test.each([1, 5])(
    'damping acts along a link and inner friction in every direction (%i iterations)',
    async (iterations) => {
      const moving = {
        pinned: [],
        positions: [
          [0, 0, 0],
          [0, 0, -1000],
        ],
        velocities: [
          [0, 0, 0],
          [1, 0, -1],
        ],
      };
      const bodies = [
        pair({ springConstant: 0, damping: 0.5 }, moving),
        pair({ springConstant: 0, innerFriction: 0.5 }, moving),
      ];
      const rows = await simulate(backend, { dt: 0.002, iterations, bodies }, 1);
      const [damped, rubbed] = [0, 2].map((id) =>
        new Vec3().copy(rows[id + 1].velocity).add(rows[id].velocity, -1),
      );
      expect(distance(damped, [1, 0, -1 / Math.E])).toBeLessThan(0.002);
      expect(distance(rubbed, [1 / Math.E, 0, -1 / Math.E])).toBeLessThan(0.002);
    },
  );

  test.each([
    ['an odd ring of rods', 7, {}, 1],
    ['a hub of 100 springs', 100, { springConstant: 300, damping: 1, innerFriction: 0.5 }, 3],
    ['a hub of 700, too many to colour', 700, { springConstant: 30 }, 1],
  ])('%s conserves momentum, and gives the same hash twice', async (_, spokes, link, iterations) => {
    const body = wheel(spokes, link);
    const simulation = await backend.create(sceneOf({ iterations, bodies: [body] }));
    const momentum = (rows) =>
      rows.reduce((sum, { velocity }, id) => sum.add(velocity, body.mass[id]), new Vec3());
    const before = await readRows(simulation);
    await simulation.step(100);
    const [after, hash] = [await readRows(simulation), await stateHash(simulation)];
    expect(separation(momentum(after), momentum(before)) / momentum(before).length()).toBeLessThan(1e-5);
    expect(separation(after[spokes].velocity, before[spokes].velocity)).toBeGreaterThan(1);
    simulation.reset();
    for (const steps of [1, 36, 63]) await simulation.step(steps);
    expect(await stateHash(simulation)).toBe(hash);
  });

  test('a link of zero length holds its ends together, and one between pins does nothing', async () => {
    const joined = pair(
      {},
      {
        positions: [
          [1, 2, 3],
          [1, 2, 3],
        ],
      },
    );
    const stuck = pair({ restLength: 5, innerFriction: 1e30 }, { pinned: [0, 1] });
    const rows = await simulate(backend, { iterations: 2, forces: { gravity }, bodies: [joined, stuck] }, 1);
    expect(distance(rows[1].position, [1, 2, 3])).toBeLessThan(1e-6);
    expect(distance(rows[3].position, [0, 0, -1])).toBe(0);
  });

  test('step 0 reports v₀, later steps d/dt, and a point without a link is free', async () => {
    const positions = [
      [0, 0, 1],
      [1, 0, 1],
      [2, 0, 1],
    ];
    const bodies = [pair({}, { positions, velocities: positions.map(() => [0, 3, 0]), pinned: [] })];
    const document = { dt: 0.01, forces: { gravity }, colliders: [{ type: 'plane' }], bodies, fates: {} };
    expect(distance((await simulate(backend, document, 0))[0].velocity, [0, 3, 0])).toBeLessThan(1e-5);
    const [linked, , free] = await simulate(backend, document, 0.2);
    expect(linked.velocity.z).toBeCloseTo(-9.81 * 0.195, 4);
    expect(free.velocity.z).toBeCloseTo(-9.81 * 0.2, 4);

    const [slid, , stopped] = await simulate(backend, document, 1);
    expect(slid).toMatchObject({ fate: LANDED, stopped: false, life: 0 });
    expect(slid.fateTime).toBeCloseTo(Math.sqrt(2 / 9.81), 3);
    expect(slid.position.y).toBeCloseTo(3, 4);
    expect(stopped).toMatchObject({ fate: LANDED, stopped: true });
  });

  test('link numbers, iterations and dt change while it runs', async () => {
    const scene = sceneOf({
      iterations: 2,
      forces: { gravity },
      bodies: [pair({ springConstant: 100, damping: 20 })],
    });
    const simulation = await backend.create(scene);
    await simulation.step(20);
    const [, before] = await readRows(simulation);
    const settings = [
      'bodies.0.links.0.springConstant=50',
      'bodies.0.links.0.restLength=2',
      'dt=0.01',
      'iterations=9',
    ];
    simulation.update(withSettings(scene, settings));
    expect(separation((await readRows(simulation))[1].velocity, before.velocity)).toBeLessThan(1e-6);
    await simulation.step(600);
    expect((await readRows(simulation))[1].position.z).toBeCloseTo(-2 - 9.81 / 50, 3);
  });

  test('a body that blows up is invalid, leaves the others alone, and is gone after a reset', async () => {
    const rope = { type: 'rope', particles: 20, pinned: [0], springConstant: 100 };
    const others = [{ type: 'cloth', columns: 4, rows: 4, pinnedAt: ['top'] }, ...point([0, 0, 0])];
    const calm = sceneOf({ forces: { gravity }, bodies: [rope, ...others] });
    const wild = await backend.create(withSettings(calm, ['bodies.0.endVelocity=1e30,0,0']));
    const fresh = await backend.create(calm);
    await Promise.all([wild.step(200), fresh.step(200)]);
    const [rows, expected] = [await readRows(wild), await readRows(fresh)];
    expect(rows.slice(0, 20).map(({ fate }) => fate)).toEqual([FLYING, ...Array(19).fill(INVALID)]);
    expect(rows[5].position.x).toBeNaN();
    expect(distance(rows[0].position, [0, 0, 0])).toBe(0);
    expect(rows.slice(20)).toEqual(expected.slice(20));
    const { fates, particleSteps } = await wild.countFates();
    expect(fates.invalid).toBe(19);
    expect(particleSteps).toBeGreaterThan(18 * 200 + 19);
    expect(particleSteps).toBeLessThan(37 * 200);

    wild.update(calm);
    wild.reset();
    await wild.step(200);
    expect(await stateHash(wild)).toBe(await stateHash(fresh));
  });
});
