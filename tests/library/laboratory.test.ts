import { describe, expect, test } from 'vitest';
import { NoAdapterError } from '../../src/gpu/device/context.ts';
import { host } from '../../src/library/backends.ts';
import { aim, map, solve, validate } from '../../src/library/node.ts';
import { gpu, point } from '../support/backends.ts';
import { intercept } from '../support/spies.ts';

const { device } = gpu;
const DOWN = 'forces.gravity.acceleration.2';
const dropped = {
  version: 1,
  dt: 0.01,
  duration: 1,
  forces: { gravity: { acceleration: [0, 0, -10] } },
  colliders: [{ type: 'plane' }],
  bodies: point([0, 0, 4]),
  fates: {},
};
const [height, gravity] = [
  { path: 'bodies.0.positions.0.2', from: 0, to: 8 },
  { path: DOWN, from: -2, to: -18 },
];
const cpu = { backend: 'cpu' };
const shot = { from: [0, 0, 0.001], to: [20, 0, 0.001], speed: 20 };

describe.each([{ device }, cpu])('with options %#', (options) => {
  test('a map has the time of each fall at its row and column', async () => {
    const { size, x, y, grid, fates } = await map(dropped, height, gravity, { ...options, size: 4 });
    expect([size, x, y]).toEqual([4, [1, 3, 5, 7], [-4, -8, -12, -16]]);
    const times = y.flatMap((g) => x.map((h) => Math.sqrt((-2 * h) / g)));
    expect([...grid.fate]).toEqual(times.map((time) => Number(time < 1)));
    const landings = times.filter((time) => time < 1).map((time) => expect.closeTo(time, 3));
    expect([...grid.fateTime].filter(Number.isFinite)).toEqual(landings);
    expect(fates).toMatchObject({ landed: 10, flying: 6 });
  });
});

test('solve finds the gravity from which a fall of 4 m ends within 1 s', async () => {
  const fractions = [];
  const onProgress = (fraction) => fractions.push(fraction);
  const { ranges, rows, best } = await solve(
    dropped,
    DOWN,
    [-17, -1],
    { lostAtMost: 0 },
    { ...cpu, onProgress },
  );
  expect(ranges).toMatchObject([{ from: -17, failsBelow: null }]);
  const [{ to, failsAbove }] = ranges;
  expect([to <= -8, failsAbove >= -8, failsAbove - to]).toEqual([true, true, 0.5]);
  expect([rows.length, rows[0].shares.landed.value, best.lost.value]).toEqual([7, 1, 0]);
  expect(fractions).toEqual([...fractions.slice(0, -1).toSorted((a, b) => a - b), 1]);
  const safe = await solve(dropped, DOWN, [-17, -1], { where: 'lost < 5%', flying: 'safe' }, cpu);
  expect(safe.ranges).toMatchObject([{ from: -17, to: -1 }]);
});

test('aim finds both arcs, and warns of a target in the ground', async () => {
  const scene = { ...dropped, duration: 5 };
  const hits = await aim(scene, shot, cpu);
  expect(hits.map(({ elevationDeg }) => elevationDeg)).toEqual(
    [15, 75].map((angle) => expect.closeTo(angle, 2)),
  );
  const warnings = [];
  const onWarning = (warning) => warnings.push(warning);
  expect(await aim({ ...scene, duration: 0.1 }, { ...shot, to: [20, 0, -1] }, { ...cpu, onWarning })).toEqual(
    [],
  );
  expect(warnings).toMatchObject([
    { kind: 'buriedTarget', message: expect.stringContaining('Try [20, 0, 0]') },
  ]);
});

test('validate stops when told to, and never takes the CPU for the GPU', async () => {
  const controller = new AbortController();
  const onProgress = () => controller.abort(new Error('enough'));
  await expect(validate(undefined, { device, signal: controller.signal, onProgress })).rejects.toThrow(
    'enough',
  );
  intercept(host, 'openGpu', () => Promise.reject(new NoAdapterError('None.')));
  await expect(validate(dropped)).rejects.toThrow(NoAdapterError);
});

test.each([
  [() => solve(dropped, DOWN, [1]), 'target: found nothing'],
  [() => solve(dropped, DOWN, [1], {}), 'found nothing to meet'],
  [() => solve(dropped, DOWN, [1], { lostAtMost: 5 }), 'target.lostAtMost: found 5'],
  [() => solve(dropped, DOWN, [1], { where: () => true }), 'target.where: found a function'],
  [() => solve(dropped, DOWN, [1], { where: 'lots < 5%' }), 'lots'],
  [() => solve(dropped, DOWN, [1], { lostAtMost: 0, flying: true }), 'target.flying: found true'],
  [() => map(dropped, 'dt=1:2', gravity), 'x: found "dt=1:2"'],
  [() => map(dropped, height, { ...gravity, to: '1' }), 'y.to: found "1"'],
  [() => map(dropped, height, gravity, { size: 1.5 }), 'size: found 1.5'],
  [() => map(dropped, height, gravity, { sise: 4 }), 'Did you mean "size"?'],
  [() => aim(dropped, { ...shot, to: [1, 2] }), 'problem.to: found a list of 2'],
  [() => aim(dropped, { ...shot, speed: 0 }), 'speed: found 0'],
  [() => validate(dropped, cpu), 'the reference itself'],
  [() => validate(null), 'scene: found null'],
])('bad input is an InputError (%#)', async (call, message) => {
  await expect(call()).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(message),
  });
});
