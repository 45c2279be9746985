import { describe, expect, test } from 'vitest';
import { linkCount, topologyOf } from '../../../src/scene/bodies/index.ts';
import { readRows } from '../../../src/validate/sample.ts';
import { BACKENDS, distance, gpuBackend, sceneOf, simulate } from '../../support/backends.ts';

const gravity = {};
const level = { type: 'cloth', across: [1, 0, 0], down: [0, 1, 0] };

test.each([
  [2, 2],
  [3, 2],
  [2, 7],
  [8, 8],
  [9, 6],
  [11, 13],
])('a cloth of %i × %i has each face and link once, and each stretch link in two halves', (columns, rows) => {
  const [cloth] = sceneOf({
    bodies: [{ ...level, columns, rows, across: [columns - 1, 0, 0], down: [0, rows - 1, 0] }],
  }).bodies;
  const { ends, groups, stages, count } = topologyOf(cloth).constraintGraph(columns * rows);
  const apart = (one: number, other: number) =>
    Math.hypot((one % columns) - (other % columns), Math.floor(one / columns) - Math.floor(other / columns));
  const expected = [];
  for (let one = 0; one < columns * rows; one++)
    for (let other = one + 1; other < columns * rows; other++)
      if (apart(one, other) <= 2) expected.push([one, other]);
  const halved = expected.filter(([one, other]) => apart(one, other) === 1);

  const links = Array.from(groups, (_, link) =>
    [...ends.subarray(2 * link, 2 * link + 2)].toSorted((one, other) => one - other),
  );
  expect(links.map(String).toSorted()).toEqual([...expected, ...halved].map(String).toSorted());
  expect([count - halved.length, linkCount(cloth)]).toEqual([expected.length, expected.length]);
  for (const [link, [one, other]] of links.entries())
    expect(topologyOf(cloth).groups[groups[link]].restLength).toBeCloseTo(apart(one, other), 12);
  const faces = stages.flatMap((stage) => stage.faces.filter((_, at) => at % 4 === 0));
  expect([faces.length, new Set(faces).size]).toEqual(Array(2).fill((columns - 1) * (rows - 1)));
});

describe.each(BACKENDS)('$kind', (backend) => {
  test('pins are where the user chooses', async () => {
    const bodies = [{ ...level, columns: 5, rows: 9, pinnedAt: ['right', 'bottom-left'], pinned: [32] }];
    const rows = await simulate(backend, { forces: { gravity }, bodies }, 0.1);
    const still = rows.filter(({ position }) => position.z === 0).map(({ id }) => id);
    expect(still).toEqual([4, 9, 14, 19, 24, 29, 32, 34, 39, 40, 44]);
  });

  test('a hanging sheet stretches by the weight below each link over its spring constant', async () => {
    const sheet = { type: 'cloth', columns: 4, rows: 5, mass: 0.01, pinnedAt: ['top'] };
    const loose = { springConstant: 1e-6 };
    const bodies = [
      { ...sheet, down: [0, 0, -1], stretch: { springConstant: 20 }, shear: loose, bend: loose },
    ];
    const rows = await simulate(
      backend,
      { dt: 0.0002, forces: { gravity, drag: { linear: 0.2 } }, bodies },
      1,
    );
    const drop = rows[0].position.z - rows[16].position.z;
    expect((drop - 1) / (((4 + 3 + 2 + 1) * 0.01 * 9.81) / 20)).toBeCloseTo(1, 2);
  });

  test('air slows a face that falls flat to √(m g / k A), and one that falls edge on not at all', async () => {
    const face = { columns: 2, rows: 2, mass: 0.1, airDrag: 0.5 };
    const bodies = [
      { ...level, ...face, across: [2, 0, 0] },
      { type: 'cloth', ...face },
    ];
    const rows = await simulate(backend, { dt: 0.001, forces: { gravity }, bodies }, 2);
    expect(-rows[0].velocity.z / Math.sqrt((0.4 * 9.81) / (0.5 * 2))).toBeCloseTo(1, 2);
    expect(rows[4].velocity.z).toBeCloseTo(-9.81 * 2, 1);
  });

  test('wind pushes every face along its normal', async () => {
    const bodies = [{ ...level, columns: 6, rows: 5, mass: 100, airDrag: 2 }];
    const rows = await simulate(backend, { forces: { drag: { wind: [7, 0, 3] } }, bodies }, 0.04);
    const impulse = (axis: string) => rows.reduce((sum, { velocity }) => sum + 100 * velocity[axis], 0);
    expect(impulse('z') / (2 * 3 * 3 * 0.04)).toBeCloseTo(1, 3);
    expect(impulse('x')).toBeCloseTo(0, 3);
  });

  test('a flag flutters only because the air pushes on its faces', async () => {
    const sway = async (airDrag: number) => {
      const flag = {
        type: 'cloth',
        columns: 12,
        rows: 8,
        across: [1.5, 0, 0],
        mass: 0.003,
        airDrag,
        pinnedAt: ['left'],
      };
      const links = { shear: { springConstant: 10 }, bend: { springConstant: 0.1 } };
      const simulation = await backend.create(
        sceneOf({
          dt: 0.002,
          forces: { gravity, drag: { linear: 0.004, wind: [9, 0.5, 0] } },
          bodies: [{ ...flag, ...links }],
        }),
      );
      await simulation.step(2500);
      const speeds = [];
      for (let sample = 0; sample < 20; sample++) {
        await simulation.step(20);
        speeds.push((await readRows(simulation))[11].velocity.y);
      }
      return Math.min(Math.max(...speeds), -Math.min(...speeds));
    };
    expect(await sway(1)).toBeGreaterThan(0.3);
    expect(await sway(0)).toBeLessThan(0.1);
  });

  test('a cloth comes to rest on a sphere, outside it', async () => {
    const colliders = [{ type: 'sphere', center: [0.5, 0.5, -0.35], radius: 0.3, kineticFriction: 0.6 }];
    const bodies = [
      {
        ...level,
        columns: 11,
        rows: 11,
        radius: 0.02,
        shear: { springConstant: 20 },
        bend: { springConstant: 1 },
      },
    ];
    const rows = await simulate(
      backend,
      { dt: 0.002, forces: { gravity, drag: { linear: 5 } }, colliders, bodies },
      4,
    );
    const gaps = rows.map(({ position }) => distance(position, colliders[0].center));
    expect(Math.min(...gaps)).toBeCloseTo(0.32, 4);
    expect(rows[60].position.z).toBeCloseTo(-0.03, 2);
    expect(rows[0].position.z).toBeLessThan(-0.4);
    expect(Math.max(...rows.map(({ velocity }) => velocity.length()))).toBeLessThan(0.002);
  });
});

test('a cloth beyond one binding is refused by name', async () => {
  const scene = sceneOf({
    iterations: 2,
    bodies: [{ type: 'cloth', name: 'sail', columns: 2000, rows: 2000 }],
  });
  await expect(gpuBackend.create(scene)).rejects.toThrow(
    /bodies.sail: found 4000000 particles.*at most 1048576/,
  );
});
