import { describe, expect, test } from 'vitest';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { aim } from '../../src/lab/aim/aim.ts';
import { withSettings } from '../../src/scene/edit.ts';
import { diagnoseScene } from '../../src/scene/warnings/index.ts';
import { BACKENDS, gpuBackend, point, sceneOf } from '../support/backends.ts';
import { surfaceMesh } from '../support/solids.ts';

/** A wall meets a resting particle at the time x / v. */
const wall = sceneOf({
  dt: 0.01,
  duration: 3,
  colliders: [{ type: 'plane', normal: [1, 0, 0], motion: { offset: ['v*t', 0, 0], parameters: { v: 1 } } }],
  bodies: point([1, 0, 0]),
  fates: {},
  flights: { stepping: 'adaptive' },
});
const [SPEED, START] = ['colliders.0.motion.parameters.v', 'bodies.0.positions.0.0'];
const [COLUMNS, ROWS] = [
  [1.1, 1.7, 2.3],
  [1.3, 1.9],
];

async function timesOf(backend, scene, across, down, stepScale = 1) {
  const sceneAt = (column, row) =>
    withSettings(scene, [`${across}=${COLUMNS[column] * stepScale}`, `${down}=${ROWS[row]}`]);
  const runner = await backend.ensembleRunner();
  const { fateTime } = await runner.outcomes(
    { columns: 3, rows: 2, sceneAt },
    Uint32Array.of(0, 1, 2, 3, 4, 5),
    {},
  );
  return [...fateTime];
}
const expected = (timeOf, digits = 4) =>
  ROWS.flatMap((row) => COLUMNS.map((column) => expect.closeTo(timeOf(column, row), digits)));

describe.each(BACKENDS)('on the $kind', (backend) => {
  test('a map follows a motion that changes along either axis, and a step that does', async () => {
    expect(await timesOf(backend, wall, SPEED, START)).toEqual(expected((speed, start) => start / speed));
    expect(await timesOf(backend, wall, START, SPEED)).toEqual(expected((start, speed) => start / speed));
    expect(await timesOf(backend, wall, 'dt', START, 0.01)).toEqual(expected((_, start) => start));
  });

  test('adaptive flights find a mesh whose place is mapped', async () => {
    const sheet = { type: 'mesh', ...surfaceMesh(8, 8, (u, v) => [0, u - 0.5, v - 0.5]) };
    const scene = sceneOf({
      ...wall,
      dt: 0.001,
      duration: 9,
      colliders: [sheet],
      bodies: point([9, 0.1, 0], [-1, 0, 0]),
    });
    const times = await timesOf(backend, scene, 'colliders.0.position.0', 'colliders.0.thickness');
    expect(times).toEqual(expected((place, thickness) => 9 - place - thickness / 2));
  });
});

test('the GPU refuses a map whose axes both change the motion, and aiming refuses any motion', async () => {
  await expect(timesOf(gpuBackend, wall, 'dt', SPEED, 0.01)).rejects.toThrow(
    "two axes both change a collider's motion",
  );
  await expect(aim(cpuBackend, wall, { from: [1, 0, 0], to: [2, 0, 0], speed: 1 })).rejects.toThrow(
    'allowed for aiming: only colliders that stand still',
  );
});

const withMotion = (motion) => withSettings(wall, [`colliders.0.motion=${JSON.stringify(motion)}`]);

test.each([
  { offset: ['sin(10*t)', 0, 0], rotationDeg: [0, 0, '2000*t'] },
  { keyframes: [0, 1, 0].map((x, time) => ({ time, offset: [x, 0, 0] })), interpolation: 'linear' },
])('the motion %j draws no warning', (motion) => {
  expect(diagnoseScene(withMotion(motion))).toEqual([]);
});

test.each([{ offset: ['sin(200*t)', 0, 0] }, { rotationDeg: [0, 0, '36000*t'] }])(
  'the motion %j draws a warning, which its remedy ends',
  (motion) => {
    const [{ message, settings }] = diagnoseScene(withMotion(motion));
    expect(message).toContain('too long for the motion of colliders.0');
    expect(diagnoseScene({ ...withMotion(motion), ...settings })).toEqual([]);
  },
);

test('a formula that will become undefined draws a warning', () => {
  const [{ message }] = diagnoseScene(withMotion({ offset: ['sqrt(1 - t)', 0, 0] }));
  expect(message).toMatch(/^colliders.0.motion.offset.0: .* no finite value/);
});

test('a solid strip that lies below the soft ground draws a warning', () => {
  const kindsWith = (thickness) =>
    diagnoseScene(
      sceneOf({
        forces: { mobius: {} },
        colliders: [{ type: 'strip', thickness }],
        bodies: point([0, 0, 9]),
      }),
    ).map(({ kind }) => kind);
  expect([kindsWith(0.2), kindsWith(1)]).toEqual([['collider'], []]);
});
