import { expect, test } from 'vitest';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { runEnsemble } from '../../src/lab/run-ensemble.ts';
import { runMap, runMapProgressively } from '../../src/lab/map/map.ts';
import { gridOf, planMap } from '../../src/lab/map/plan.ts';
import { replay } from '../../src/lab/map/replay.ts';
import { parametersOf, withValues } from '../../src/lab/parameter.ts';
import { evenlySpaced, parseAxis, parseValues } from '../../src/lab/ranges.ts';
import { summarize, overall } from '../../src/lab/statistics.ts';
import { describeSolution, bisectCrossings, solutionOf } from '../../src/lab/sweep/solve.ts';
import { planSweep, sweep } from '../../src/lab/sweep/sweep.ts';
import { describeConvergenceCheck, checkConvergence, refinedScene } from '../../src/lab/convergence.ts';
import { builtInScene, SCENE_NAMES } from '../../src/scene/catalogue.ts';
import { withCount, withSettings } from '../../src/scene/edit.ts';
import { valueAt } from '../../src/scene/json-schema.ts';
import { simulate, gpuBackend, point, sceneOf } from '../support/backends.ts';

const jumps = builtInScene('edge-jumps');
/** One exit, without the spreads, as in the reference's table. */
const only = (exit: string, count: number, ...settings: string[]) =>
  withSettings(withCount(jumps, count), [
    `bodies.0.exits=${exit}`,
    'bodies.0.spreadDeg=0',
    'bodies.0.speedSpread=0',
    ...settings,
  ]);

async function all<Item>(items: AsyncIterable<Item>) {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}

test('a sweep gives the reference fractions of the running jump, within the intervals of both', async () => {
  const reference = { 50: [92.9, 0], 80: [88.5, 0], 100: [74.4, 7.1], 113: [9, 3.8], 150: [12.7, 1.5] };
  const plan = planSweep(only('running-jump', 3000), 'forces.mobius.gm', Object.keys(reference).map(Number));
  const rows = await all(sweep(gpuBackend, plan));
  expect(rows).toHaveLength(5);
  for (const { value, statistics } of rows) {
    const { escaped, flying } = summarize(overall(statistics)).shares;
    for (const [at, { value: fraction, low, high }] of [escaped, flying].entries())
      expect(Math.abs(fraction - reference[value][at] / 100)).toBeLessThan(high - low);
  }
});

test.each([
  [
    'flags the vertical jump at gm = 150 with dt = 1/60',
    only('jump', 2000, 'forces.mobius.gm=150', 'dt=1/60', 'flights.stepping=fixed'),
    /^escaped: 0\.\d+% .* became \d+\.\d%$/m,
  ],
  ['passes the running jump at gm = 100', only('running-jump', 3000), /^$/],
])('trust %s', async (_, scene, moved) => {
  const rechecks = checkConvergence(
    await runEnsemble(gpuBackend, scene),
    await runEnsemble(gpuBackend, refinedScene(scene)),
  );
  expect(
    rechecks
      .filter((each) => each.moved)
      .map(describeConvergenceCheck)
      .join('\n'),
  ).toMatch(moved);
  expect(rechecks).toHaveLength(9);
});

test('at half the step, the per-step fractions take as much per second', async () => {
  const scene = sceneOf({
    bodies: [{ ...point([0, 0, 0], [1, 0, 0])[0], stepDamping: 0.003, holdBack: 0.002 }],
    fates: {},
  });
  const [[before], [after]] = [
    await simulate(cpuBackend, scene, 1),
    await simulate(cpuBackend, refinedScene(scene), 1),
  ];
  expect(after.velocity.x).toBeCloseTo(before.velocity.x, 12);
  expect(before.velocity.x).toBeLessThan(0.3);
});

/** Lands only while its one ball, aimed along X from y, meets one of two spheres: for y in 1 to 3 and 5.5 to 6.5. */
const skittles = sceneOf({
  duration: 3,
  dt: 0.05,
  colliders: [
    { type: 'sphere', center: [5, 2, 0] },
    { type: 'sphere', center: [5, 6, 0], radius: 0.5 },
  ],
  bodies: point([0, 0, 0], [10, 0, 0]),
  fates: { escapeRadius: 20 },
});

async function solved(scene, values: number[], target) {
  const plan = planSweep(scene, 'bodies.0.positions.0.1', values);
  const rows = await all(sweep(cpuBackend, plan));
  return solutionOf(
    [...rows, ...(await all(bisectCrossings(cpuBackend, plan, rows, target)))],
    target,
    plan.scene,
  );
}

test('solving finds every range, brackets its edges, and says where the search ended', async () => {
  const solution = await solved(skittles, evenlySpaced(0.1, 6.1, 9), {
    lostAtMost: 0.05,
    flyingIsLost: true,
  });
  const near = (value: number) => expect.toSatisfy((found) => Math.abs(found - value) <= 0.75 / 32);
  expect(solution.ranges).toEqual([
    { failsBelow: near(1), from: near(1), to: near(3), failsAbove: near(3), sure: null },
    { failsBelow: near(5.5), from: near(5.5), to: 6.1, failsAbove: null, sure: null },
  ]);
  expect(describeSolution(solution, 'y')[2]).toMatch(/to 6.1 \(none with 95% confidence.*continue above/);
});

test('flights that are still out count as the user chooses', async () => {
  const short = withSettings(skittles, ['duration=0.1']);
  const [lost, safe] = await Promise.all(
    [true, false].map((flyingIsLost) => solved(short, [0, 4], { lostAtMost: 0.8, flyingIsLost })),
  );
  expect(describeSolution(lost, 'y')[0]).toMatch(/^No value of y/);
  expect(safe.ranges).toEqual([
    { from: 0, to: 4, failsBelow: null, failsAbove: null, sure: { from: 0, to: 4 } },
  ]);
});

test('a sharpening map ends as the plain one, and each pass keeps the flights before it', async () => {
  const plan = planMap(
    withSettings(jumps, ['duration=8']),
    parseAxis('azimuthDeg=0:720'),
    parseAxis('headingDeg=-90:90'),
    70,
  );
  const whole = await runMap(gpuBackend, plan);
  const strides = [];
  for await (const { stride, outcomes } of runMapProgressively(gpuBackend, plan)) {
    const standIn = (cell: number) =>
      stride * (70 * Math.floor(cell / 70 / stride) + Math.floor((cell % 70) / stride));
    expect(outcomes.turns).toEqual(whole.turns.map((_, cell) => whole.turns[standIn(cell)]));
    strides.push(stride);
  }
  expect(strides).toEqual([4, 2, 1]);

  const cell = whole.fate.indexOf(1);
  const { found, reference, interval } = await replay(
    gpuBackend,
    gridOf(plan).sceneAt(cell % 70, Math.floor(cell / 70)),
  );
  expect([found.fate, found.fateTime, reference.fate]).toEqual(['landed', whole.fateTime[cell], 'landed']);
  expect((found.points.length - 1) * interval).toBeGreaterThanOrEqual(found.fateTime);
  const gaps = found.points.map((place, at) =>
    Math.hypot(...place.map((value, axis) => value - reference.points[at][axis])),
  );
  expect(Math.max(...gaps)).toSatisfy((gap) => gap > 0 && gap < 0.01);
});

test.each(SCENE_NAMES)('every number that %s offers can be set', (name) => {
  const scene = builtInScene(name);
  for (const { path, label } of parametersOf(scene)) {
    const value = valueAt(scene, path) ?? 1;
    expect(valueAt(withValues(scene, [path, value]), path)).toBe(value);
    expect(label).not.toContain('undefined');
  }
});

test('values are lists, ranges or fractions', () => {
  expect(parseValues('a.b=80, 100,1/4')).toEqual({ path: 'a.b', spaced: false, values: [80, 100, 0.25] });
  expect(parseValues('dt=0.1:0.4:4').values).toEqual([0.1, 0.2, 0.3, 0.4]);
  expect(parseValues('a=3:-3:3').values).toEqual([3, 0, -3]);
});
