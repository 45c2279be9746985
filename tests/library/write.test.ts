import { describe, expect, test } from 'vitest';
import { createSimulation } from '../../src/library/node.ts';
import { gpu, point } from '../support/backends.ts';

const { device } = gpu;
const falling = { version: 1, dt: 0.01, forces: { gravity: { acceleration: [0, 0, -10] } } };
const near = (values: ArrayLike<number>, digits = 3) =>
  Array.from(values, (value) => expect.closeTo(value, digits));
const stateOf = async (simulation, range = {}) => {
  const { position, velocity } = await simulation.read(range);
  return [[...position], [...velocity]];
};

describe.each([{ device }, { backend: 'cpu' }])('with options %#', (options) => {
  test('written particles follow their parabolas, across bodies and uploads, and the others are left alone', async () => {
    const count = 66_000;
    const bodies = [...point([1, 2, 3]), { type: 'cloud', count }, ...point([4, 5, 6]), ...point([7, 8, 9])];
    const simulation = await createSimulation({ ...falling, bodies }, options);
    const position = Float32Array.from({ length: 3 * (count + 1) }, (_, at) => at % 101);
    const velocity = position.map((_, at) => (at % 7) - 3);
    await simulation.write({ firstId: 1, position, velocity });
    await simulation.step(10);
    const found = (await simulation.read()).position;
    const errors = position.map((start, at) =>
      Math.abs(start + 0.1 * velocity[at] - (at % 3 === 2 ? 0.05 : 0) - found[3 + at]),
    );
    expect(errors.reduce((worst, error) => Math.max(worst, error))).toBeLessThan(1e-4);
    expect([...found.subarray(0, 3), ...found.subarray(-3)]).toEqual(near([1, 2, 2.95, 7, 8, 8.95]));
  });

  test('a column that is left out is kept, and a particle that has escaped moves again with its fate', async () => {
    const simulation = await createSimulation(
      {
        ...falling,
        bodies: point([0, 0, 0], [0, 0, -20]),
        fates: { events: [{ name: 'low', when: 'z < -1' }] },
      },
      options,
    );
    await simulation.step(20);
    await simulation.fates();
    await simulation.write({ velocity: [1, 0, 0] });
    await simulation.write({ position: [0, 0, 9] });
    expect(await stateOf(simulation)).toEqual([[0, 0, 9], near([1, 0, 0])]);
    await simulation.step(100);
    expect((await stateOf(simulation))[0]).toEqual(near([1, 0, 4]));
    expect([await simulation.fates(), (await simulation.read()).life[0]]).toMatchObject([{ escaped: 1 }, 0]);
  });

  test.each(['iterative', 'direct'])(
    'a rope that is moved whole, pin and all, swings on as before (%s)',
    async (linkSolver) => {
      const scene = {
        ...falling,
        dt: 0.002,
        linkSolver,
        bodies: [{ type: 'rope', particles: 5, pinned: [0] }],
      };
      const [still, moved] = await Promise.all([0, 1].map(() => createSimulation(scene, options)));
      const shifted = (position) => position.map((x, at) => x + Number(at % 3 === 1));
      for (const simulation of [still, moved])
        simulation.moveAnchor(0, (await simulation.read({ count: 1 })).position);
      await moved.write({ position: shifted((await moved.read()).position) });
      for (const simulation of [still, moved]) await simulation.step(100);
      expect((await stateOf(moved))[0]).toEqual(near(shifted((await stateOf(still))[0])));
    },
  );

  test('extended precision keeps the digits that f32 would drop', async () => {
    const scene = { version: 1, dt: 1, precision: 'extended', bodies: point([0, 0, 0]) };
    const simulation = await createSimulation(scene, options);
    await simulation.write({ position: [1024 + 2 ** -15, 0, 0], velocity: [-64, 0, 0] });
    await simulation.step(16);
    expect((await stateOf(simulation))[0]).toEqual([2 ** -15, 0, 0]);
  });

  test('what was read can be written back even with an invalid particle, which gets a warning', async () => {
    const warnings = [];
    const scene = { ...falling, bodies: [...point([0, 0, 0]), ...point([0, 0, 0], [1e30, 0, 0])] };
    const simulation = await createSimulation(scene, {
      ...options,
      onWarning: (warning) => warnings.push(warning),
    });
    await simulation.step(10);
    const { position, velocity } = await simulation.read();
    position[0] = 5;
    await simulation.write({ position, velocity });
    expect((await stateOf(simulation))[0]).toEqual([...near([5, 0, -0.05]), NaN, NaN, NaN]);
    expect(warnings.at(-1)).toMatchObject({
      kind: 'invalidParticle',
      message: expect.stringContaining('Particle 1 '),
    });
  });

  test('refuses bad states, and changes nothing', async () => {
    const simulation = await createSimulation(
      { ...falling, bodies: [...point([1, 2, 3]), ...point([4, 5, 6])] },
      options,
    );
    const before = await stateOf(simulation);
    for (const [states, message] of [
      [{}, 'found nothing to write'],
      [{ positions: [0, 0, 0] }, 'Did you mean "position"?'],
      [{ position: [[0, 0, 0]] }, 'a flat list'],
      [{ position: [[0], [0], [0]] }, 'states.position.0: found a list of 1'],
      [{ position: new BigInt64Array(3) }, 'states.position.0: found 0n'],
      [{ position: [0, 0, 0], velocity: new Float32Array(6) }, 'found 6 numbers; allowed: 3'],
      [{ firstId: 1, position: new Float32Array(6) }, 'found 2 particles; allowed from id 1 on: at most 1'],
      [
        { position: [0, 0, 0, 0, 0, 0], velocity: [0, 0, 0, 0, NaN, 0] },
        'states.velocity: found [0,NaN,0] at index 3',
      ],
      [{ position: [1e300, 0, 0] }, 'three numbers under'],
    ])
      await expect(simulation.write(states)).rejects.toMatchObject({
        name: 'InputError',
        message: expect.stringContaining(message),
      });
    expect(await stateOf(simulation)).toEqual(before);
  });
});
