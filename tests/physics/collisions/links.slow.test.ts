import { describe, expect, test } from 'vitest';
import { builtInScene } from '../../../src/scene/catalogue.ts';
import { withSettings } from '../../../src/scene/edit.ts';
import { withSimulation } from '../../../src/simulation/backend.ts';
import { cpuBackend } from '../../../src/cpu/backend.ts';
import { BACKENDS, simulate } from '../../support/backends.ts';
import { selfCrossings } from '../../support/crossings.ts';
import { balls, speedsOf } from './support.ts';

const ROUGH = { staticFriction: 0.5, kineticFriction: 0.5 };
const SIDE = 9;
const border = Array.from({ length: SIDE ** 2 }, (_, id) => id).filter((id) =>
  [id % SIDE, Math.floor(id / SIDE)].some((at) => at % (SIDE - 1) === 0),
);
const sheet = (height, more) => ({
  type: 'cloth',
  columns: SIDE,
  rows: SIDE,
  corner: [0, 0, height],
  across: [0.8, 0, 0],
  down: [0, 0.8, 0],
  radius: 0.06,
  pinned: [],
  ...more,
});

describe.each(BACKENDS)('links and collisions on the $kind', (backend) => {
  test('linked neighbours that overlap are left out, in a cloth, a rope and a listed body', async () => {
    const bodies = [
      sheet(0, { radius: 0.105 }),
      { type: 'rope', from: [0, 0, 1], to: [0.4, 0, 1], particles: 5, radius: 0.09, pinned: [] },
      {
        type: 'points',
        radius: 0.09,
        positions: [0, 1, 2, 3].map((at) => [0.1 * at, 0, 2]),
        links: [
          {
            pairs: [
              [1, 0],
              [1, 2],
            ],
          },
        ],
      },
    ];
    const scene = { dt: 0.002, collisions: ROUGH, bodies };
    const [before, after] = [await simulate(backend, scene, 0), await simulate(backend, scene, 0.002)];
    const moved = after.filter(({ position }, id) => position.distanceTo(before[id].position) > 1e-6);
    // Only the last two of the listed body overlap without a link.
    expect(moved.map(({ id }) => id - after.length)).toEqual([-2, -1]);
  });

  test('a cloth catches another cloth and a ball', async () => {
    const ball = { type: 'points', positions: [[0.43, 0.41, 0.4]], radius: 0.12, mass: 5 };
    const bodies = [sheet(0, { pinned: border }), sheet(0.15, { corner: [0.03, 0.04, 0.15] }), ball];
    const rows = await simulate(
      backend,
      { ...balls(ROUGH, {}, { gravity: 9.81 }), linkSolver: 'direct', bodies },
      0.8,
    );
    const middle = (SIDE ** 2 - 1) / 2;
    const [net, cover, top] = [middle, SIDE ** 2 + middle, 2 * SIDE ** 2].map((id) => rows[id].position.z);
    expect(net).toBeGreaterThan(-0.1);
    expect(cover - net).toBeGreaterThan(0.07);
    expect(top - cover).toBeGreaterThan(0.12);
    expect(speedsOf(rows).at(-1)).toBeLessThan(0.3);
  });
});

test('a flag that falls in a calm passes through itself only without collisions', async () => {
  const coarse = [
    'forces.drag.wind=2,0.3,0',
    'bodies.0.mass=0.0018',
    'bodies.0.columns=19',
    'bodies.0.rows=13',
    'bodies.0.radius=0.05',
    'dt=0.008',
  ];
  const crossingsWith = (settings) =>
    withSimulation(
      cpuBackend,
      withSettings(builtInScene('flag'), [...coarse, ...settings]),
      async (simulation) => {
        let crossings = 0;
        while (simulation.time < 2) {
          await simulation.step(25);
          crossings += selfCrossings((await simulation.read()).position, simulation.scene.bodies[0], 0.1);
        }
        return crossings;
      },
    );
  expect(await crossingsWith(['collisions=null'])).toBeGreaterThan(10);
  expect(await crossingsWith([])).toBe(0);
});
