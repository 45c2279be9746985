import { describe, expect, test } from 'vitest';
import { runMap } from '../../src/lab/map/map.ts';
import { planMap } from '../../src/lab/map/plan.ts';
import { runEnsemble } from '../../src/lab/run-ensemble.ts';
import { eventShares, overall } from '../../src/lab/statistics.ts';
import { ESCAPED, FLYING, INVALID, LANDED } from '../../src/simulation/fates.ts';
import { BACKENDS, sceneOf, simulate } from '../support/backends.ts';

const EVENTS = [
  { name: 'north', when: 'y > edge' },
  { name: 'falling fast', when: 'vz < -4 && -1 < x < 1', fate: 'landed' },
  { name: 'late', when: 't > 1.2345 && sqrt(x - 5) > 0' },
];
const FALLING = {
  dt: 0.01,
  forces: { custom: { potential: '2*z', parameters: { edge: 2 } } },
  fates: { events: EVENTS },
  records: ['energy'],
};
/** It has the energy 10 wherever it starts, and no start above z = 5. */
const LEVEL = {
  type: 'formula',
  count: 4000,
  position: ['a', 0, 'h'],
  velocity: [0, 'sqrt(2*(E - potential))', 0],
  parameters: { E: 10, a: 3, h: 5 },
  uniformSpread: { h: 2 },
  normalSpread: { a: 0.5 },
};

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

describe.each(BACKENDS)('on the $kind', (backend) => {
  test('an event ends a flight at the instant that its condition comes true', async () => {
    const starts = [
      [
        [3, 0, 0],
        [0, 3, 0],
      ],
      [
        [0, 0, 0],
        [0, 0, 0],
      ],
      [
        [7, 0, 0],
        [0, 0, 0],
      ],
      [
        [3, 0, 0],
        [0, 0, 0],
      ],
      [
        [3, 5, 0],
        [0, 0, 0],
      ],
    ];
    const bodies = [
      { type: 'points', positions: starts.map(([at]) => at), velocities: starts.map(([, speed]) => speed) },
    ];
    const rows = await simulate(backend, { ...FALLING, bodies }, 3);
    expect(rows.map(({ fate, event }) => [fate, event])).toEqual([
      [ESCAPED, 1],
      [LANDED, 2],
      [ESCAPED, 3],
      [FLYING, 0],
      [ESCAPED, 1],
    ]);
    for (const [id, time] of [
      [0, 2 / 3],
      [1, 2],
      [2, 1.2345],
      [4, 0],
    ]) {
      expect(rows[id].fateTime).toBeCloseTo(time, 4);
      expect(rows[id].position.z).toBeCloseTo(-(time ** 2), 4);
      expect(rows[id].energyError).toBeCloseTo(0, 3);
    }
    expect(rows[0].energy).toBeCloseTo(4.5, 3);
  });

  test('an event names a landing at which it holds, and ends the flight of a linked particle', async () => {
    const scene = {
      forces: { gravity: { acceleration: [0, 0, -2] } },
      colliders: [{ type: 'plane', restitution: 1 }],
      fates: {
        events: [
          { name: 'hole', when: 'z < 0.001 && x > 5', fate: 'landed' },
          { name: 'far', when: 'y > 1' },
        ],
      },
      bodies: [
        {
          type: 'points',
          positions: [
            [0, 0, 1],
            [6, 0, 1],
          ],
        },
        { type: 'rope', particles: 2, from: [0, 0, 9], to: [1, 0, 9], velocity: [0, 2, 0] },
      ],
    };
    const rows = await simulate(backend, scene, 1.2);
    expect(rows.map(({ event }) => event)).toEqual([0, 1, 2, 2]);
    for (const [id, time] of [1, 1, 0.5, 0.5].entries()) expect(rows[id].fateTime).toBeCloseTo(time, 2);
  });

  test('a formula body draws its parameters, holds its energy, and draws again where it is undefined', async () => {
    const rows = await simulate(backend, { ...FALLING, bodies: [LEVEL] }, 0);
    const [xs, zs] = ['x', 'z'].map((axis) => rows.map(({ position }) => position[axis]));
    expect(Math.max(...rows.map(({ energy }) => Math.abs(energy - 10)))).toBeLessThan(1e-5);
    expect([Math.min(...zs), mean(zs), Math.max(...zs)]).toEqual(
      [3, 4, 5].map((value) => expect.closeTo(value, 1)),
    );
    expect(mean(xs)).toBeCloseTo(3, 1);
    expect(mean(xs.map((x) => (x - 3) ** 2)) / 0.25).toBeCloseTo(1, 1);
    expect(mean(xs.map((x) => Number(Math.abs(x - 3) > 1)))).toBeCloseTo(0.0455, 2);
  });

  test.each(['fixed', 'adaptive'])(
    'a map with %s steps varies its parameters without their spreads',
    async (stepping) => {
      const scene = sceneOf({ ...FALLING, duration: 3, flights: { stepping }, bodies: [LEVEL] });
      const plan = planMap(
        scene,
        { path: 'bodies.0.parameters.h', from: 0, to: 8 },
        { path: 'forces.custom.parameters.edge', from: 0, to: 4 },
        2,
      );
      const { fate, event, fateTime } = await runMap(backend, plan);
      expect([...fate]).toEqual([ESCAPED, INVALID, ESCAPED, INVALID]);
      expect([...event]).toEqual([1, 0, 1, 0]);
      expect(fateTime[0]).toBeCloseTo(1 / Math.sqrt(12), 4);
      expect(fateTime[2]).toBeCloseTo(3 / Math.sqrt(12), 4);
    },
  );

  test('a sweep counts the events by name', async () => {
    const scene = sceneOf({ ...FALLING, duration: 1, bodies: [{ ...LEVEL, count: 600 }] });
    const { events } = eventShares(overall(await runEnsemble(backend, scene)), scene);
    // A speed of 2 needs a start below z = 4, which half of them have.
    expect(Object.keys(events)).toEqual(['north', 'falling fast', 'late']);
    expect(events.north.low).toBeLessThan(0.5);
    expect(events.north.high).toBeGreaterThan(0.5);
    expect(events.late.count).toBe(0);
  });

  test('the energy has the potentials of gravity and a tether, and its error starts anew with each life', async () => {
    const scene = {
      dt: 0.001,
      records: ['energy'],
      forces: { gravity: { acceleration: [0, 0, -10] } },
      fates: { after: 'respawn', events: [{ name: 'low', when: 'z < 1' }] },
      bodies: [
        { type: 'gun', count: 50, position: [0, 0, 3], speed: 2, speedSpread: 1, elasticity: 4, mass: 2 },
      ],
    };
    const rows = await simulate(backend, scene, 2);
    expect(rows.every(({ life }) => life > 0)).toBe(true);
    for (const {
      position: { x, y, z },
      velocity,
      energy,
      energyError,
    } of rows) {
      expect(energy).toBeCloseTo(velocity.length() ** 2 / 2 + 10 * z + x * x + y * y + (z - 3) ** 2, 3);
      expect(energyError).toBeCloseTo(0, 3);
    }
  });
});

test.each([
  [
    { fates: { events: [{ name: 'a', when: 'yy > 2' }] } },
    /^fates.events.0.when: found the unknown name "yy". Did you mean/,
  ],
  [{ fates: { events: [{ name: '=1+1', when: '1' }] } }, /^fates.events.0.name: found "=1\+1"/],
  [
    {
      fates: {
        events: [
          { name: 'a b', when: '1' },
          { name: 'a-b', when: '1' },
        ],
      },
    },
    /^fates.events.1.name/,
  ],
  [
    { bodies: [{ type: 'formula', position: ['x', 0, 0] }] },
    /^bodies.0.position.0: found the unknown name "x"/,
  ],
  [
    { bodies: [{ type: 'formula', normalSpread: { b: 1 }, parameters: { a: 1 } }] },
    /^bodies.0.normalSpread: found "b"/,
  ],
  [{ view: { colorBy: 'formula', colorFormula: '2x' } }, /^view.colorFormula: .*A product needs \*/],
  [{ view: { colorBy: 'lyapunov' } }, /records include "lyapunov"/],
  [
    { fates: { events: [{ name: 'a', when: `${'0<('.repeat(30)}x${')<1'.repeat(30)}` }] } },
    /over 3000 operations/,
  ],
])('a mistake in %j is named', (fields, message) => {
  expect(() => sceneOf({ bodies: [], ...fields })).toThrow(message);
});
