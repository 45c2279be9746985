// The direct solver against closed forms, invariants and independent integrations.
import { describe, expect, test } from 'vitest';
import { measureLinkStrain } from '../../../../src/simulation/accuracy/link-strain.ts';
import { readRows } from '../../../../src/validate/sample.ts';
import { BACKENDS, distance, simulate } from '../../../support/backends.ts';
import { chain, direct, G, loadedChain, mobile, start } from './bodies.ts';

const lastOf = async (simulation) => (await readRows(simulation)).at(-1);
const strainOf = async (simulation) => (await measureLinkStrain(simulation))[0].max;

/** Two rods of 1 m and two masses of 1 kg, by classical Runge–Kutta on their angles. It gives the lower mass's position and velocity. */
function doublePendulum(angles, seconds) {
  const slope = ([a, b, p, q]) => {
    const [sin, cos] = [Math.sin(a - b), Math.cos(a - b)];
    const [first, second] = [-q * q * sin - 2 * G * Math.sin(a), p * p * sin - G * Math.sin(b)];
    return [p, q, (first - cos * second) / (2 - cos * cos), (2 * second - cos * first) / (2 - cos * cos)];
  };
  const h = 1e-4;
  let state = [...angles, 0, 0];
  const ahead = (by, fraction) => slope(state.map((value, at) => value + fraction * h * by[at]));
  for (let step = 0; step < Math.round(seconds / h); step++) {
    const k1 = slope(state);
    const k2 = ahead(k1, 0.5);
    const k3 = ahead(k2, 0.5);
    const k4 = ahead(k3, 1);
    state = state.map((value, at) => value + (h / 6) * (k1[at] + 2 * k2[at] + 2 * k3[at] + k4[at]));
  }
  const [a, b, p, q] = state;
  return {
    position: [Math.sin(a) + Math.sin(b), 0, -Math.cos(a) - Math.cos(b)],
    velocity: [p * Math.cos(a) + q * Math.cos(b), 0, p * Math.sin(a) + q * Math.sin(b)],
  };
}

/** The same particles as a listed chain and as a rope, which take different kernels. */
const STRAIGHT = {
  listed: (count, to, link, rest) =>
    chain(
      Array.from({ length: count }, (_, at) => to.map((value) => (value * at) / (count - 1))),
      link,
      rest,
    ),
  rope: (particles, to, link, { velocities, ...rest } = {}) => ({
    type: 'rope',
    particles,
    to,
    pinned: [0],
    endVelocity: velocities?.at(-1),
    ...link,
    ...rest,
  }),
};

describe.each(BACKENDS)('on the $kind', (backend) => {
  describe.each(Object.entries(STRAIGHT))('as a %s', (_, straight) => {
    test('a whirled link keeps its speed, and its velocity is tangent at its position', async () => {
      const body = straight(
        2,
        [1, 0, 0],
        {},
        {
          velocities: [
            [0, 0, 0],
            [0, 10, 0],
          ],
        },
      );
      const { position, velocity } = (await simulate(backend, direct(body, { g: 0 }), 10))[1];
      expect(Math.abs(velocity.length() - 10)).toBeLessThan(1e-3);
      // A velocity from half a step earlier would give 0.2.
      expect(Math.abs(velocity.dot(position))).toBeLessThan(1e-3);
    });

    test.each([100, 1e4, 2.5e5])(
      'a spring of %d N/m keeps its amplitude over 30 periods',
      async (springConstant) => {
        const simulation = await start(backend, straight(2, [1.1, 0, 0], { springConstant, restLength: 1 }), {
          g: 0,
        });
        const frequency = Math.sqrt(springConstant);
        await simulation.step(Math.round((60 * Math.PI) / frequency / 0.004));
        let amplitude = 0;
        for (let step = 0; step < 160; step++) {
          await simulation.step(1);
          amplitude = Math.max(amplitude, Math.abs((await lastOf(simulation)).position.x - 1));
        }
        expect(Math.abs(amplitude / 0.1 - 1)).toBeLessThan(0.002);
      },
    );

    test.each([{ damping: 1 }, { innerFriction: 1 }])(
      'a spring with %j decays as it should',
      async (damper) => {
        const body = straight(2, [1.1, 0, 0], { springConstant: 25, restLength: 1, ...damper });
        const { position } = (await simulate(backend, direct(body, { g: 0, dt: 0.001 }), 2))[1];
        const frequency = Math.sqrt(24.75);
        const expected =
          0.1 * Math.exp(-1) * (Math.cos(2 * frequency) + Math.sin(2 * frequency) / (2 * frequency));
        expect(Math.abs(position.x - 1 - expected)).toBeLessThan(damper.damping ? 5e-6 : 1e-4);
      },
    );

    test("springs with k dt²/m = 16 hang by Hooke's law", async () => {
      const body = straight(21, [0, 0, -2], { springConstant: 1e4, damping: 100 }, { mass: 0.01 });
      const { position } = (await simulate(backend, direct(body), 1)).at(-1);
      expect((-position.z - 2) / ((210 * 0.01 * G) / 1e4)).toBeCloseTo(1, 2);
    });

    test('a double pendulum follows an independent integration to second order, across a change of dt', async () => {
      const expected = doublePendulum([1.2, 1.2], 2);
      const errorsAt = async (dt) => {
        const simulation = await start(backend, straight(3, [2 * Math.sin(1.2), 0, -2 * Math.cos(1.2)]), {
          dt,
        });
        await simulation.step(Math.round(0.8 / dt));
        simulation.update({ ...simulation.scene, dt: dt / 2 });
        await simulation.step(Math.round(2.4 / dt));
        const { position, velocity } = await lastOf(simulation);
        return [distance(position, expected.position), distance(velocity, expected.velocity)];
      };
      const [coarse, fine] = [await errorsAt(0.016), await errorsAt(0.008)];
      expect(fine[0]).toBeLessThan(1e-3);
      for (const at of [0, 1]) expect(Math.log2(coarse[at] / fine[at])).toBeCloseTo(2, 0);
    });

    test('a pin that moves takes its rope along without stretch', async () => {
      const simulation = await start(backend, straight(21, [0, 0, -2]));
      simulation.moveAnchor(0, [0.5, 0, 0.1], 1);
      await simulation.step(250);
      expect(distance((await readRows(simulation))[0].position, [0.5, 0, 0.1])).toBeLessThan(1e-6);
      expect(await strainOf(simulation)).toBeLessThan(1e-4);
    });

    test('a rod that falls on its end bounces to e² of its height', async () => {
      const body = { ...straight(2, [0, 0, 1]), pinned: [] };
      const colliders = [{ type: 'plane', point: [0, 0, -1], restitution: 0.8 }];
      for (const dt of [0.004, 0.0037, 0.01]) {
        const [{ position, velocity }] = await simulate(backend, direct(body, { colliders, dt }), 0.7);
        expect(position.z + 1 + velocity.z ** 2 / (2 * G)).toBeCloseTo(0.64, 2);
      }
    });
  });

  test('a chain with a mass ratio of 1,000 swings like a pendulum, past the limit of tension and without a flag', async () => {
    const simulation = await start(backend, loadedChain(0.2));
    const period = 2 * Math.PI * Math.sqrt(1 / G) * (1 + 0.2 ** 2 / 16);
    await simulation.step(Math.round((2.25 * period) / 0.004));
    // A link's yield, 10⁻⁴ of T dt² (1/m₁ + 1/m₂)/ℓ = 3.3 at the lowest point, over the 15% that a step mends.
    expect((await strainOf(simulation)) / (3.3e-4 / 0.15)).toBeCloseTo(1, 0);
    const { position, velocity } = await lastOf(simulation);
    expect(Math.abs(position.x)).toBeLessThan(0.01);
    expect(velocity.x / -Math.sqrt(2 * G * (1 - Math.cos(0.2)))).toBeCloseTo(1, 1);
    expect((await simulation.countFates()).stepTooLong).toBe(0);
  });

  test.each([false, true])(
    'a spinning mobile keeps its lengths, momenta and energy, with a loop = %s',
    async (withLoop) => {
      const body = { ...mobile(withLoop), pinned: [] };
      body.velocities = body.positions.map(([x, y]) => [-y, x, 0.2]);
      const simulation = await start(backend, body, { g: 0 });
      const invariants = async () => {
        const sums = [0, 0, 0];
        for (const [at, { position: p, velocity: v }] of (await readRows(simulation)).entries())
          for (const [which, value] of [v.x, p.x * v.y - p.y * v.x, v.dot(v)].entries())
            sums[which] += body.mass[at] * value;
        return sums;
      };
      const before = await invariants();
      await simulation.step(500);
      for (const [which, value] of (await invariants()).entries())
        expect(Math.abs(value / before[which] - 1)).toBeLessThan(1e-3);
      expect(await strainOf(simulation)).toBeLessThan(withLoop ? 1e-3 : 1e-4);
    },
  );

  test.each([
    ['rope', 2200],
    ['listed', 1100],
  ])(
    'a %s of %d particles, which is solved in pieces, hangs without stretch at their joints',
    async (kind, count) => {
      const simulation = await start(backend, STRAIGHT[kind](count, [0, 0, -count / 100]), { dt: 0.0003 });
      await simulation.step(300);
      expect(await strainOf(simulation)).toBeLessThan(1e-3);
      // In free fall the end would sink by 40 mm.
      expect(-(await lastOf(simulation)).position.z - count / 100).toBeLessThan(0.006);
    },
  );

  test('a cloth that swings from its edge keeps its energy and its lengths', async () => {
    const cloth = { type: 'cloth', columns: 6, rows: 20, down: [0, 0.4, -0.9], pinnedAt: ['top'] };
    const simulation = await start(backend, cloth);
    const energy = async () =>
      (await readRows(simulation)).reduce(
        (sum, { position, velocity }) => sum + velocity.dot(velocity) / 2 + G * position.z,
        0,
      );
    const [before, released] = [await energy(), 120 * G * 0.5 * (Math.hypot(0.4, 0.9) - 0.9)];
    await simulation.step(500);
    expect(Math.abs((await energy()) - before) / released).toBeLessThan(0.01);
    expect(await strainOf(simulation)).toBeLessThan(1e-3);
  });

  test("a cloth's shear and bend springs carry their share of a load", async () => {
    // Between rigid rows, a face's two diagonals and the bend link beside the columns all stretch with them.
    const damped = (springConstant) => ({ springConstant, damping: 2 });
    const cloth = {
      type: 'cloth',
      columns: 2,
      rows: 3,
      down: [0, 0, -2],
      pinnedAt: ['top'],
      stretch: { springConstant: 4000, damping: 100 },
      shear: damped(0),
      bend: damped(1000),
    };
    const bottom = (await simulate(backend, direct(cloth), 2)).at(-1);
    // The middle and the bottom sink by u and v, with 4000 (2u − v) = g and 4000 (v − u) + 1000 v = g.
    expect((-bottom.position.z - 2) / ((1.5 * G) / 3000)).toBeCloseTo(1, 2);
  });

  test('a level face falls at its terminal speed', async () => {
    const cloth = { type: 'cloth', columns: 2, rows: 2, down: [0, 1, 0], airDrag: 10 };
    const [{ velocity }] = await simulate(backend, direct(cloth, { dt: 0.001 }), 1.5);
    expect(velocity.z / -Math.sqrt((4 * G) / 10)).toBeCloseTo(1, 1);
  });
});
