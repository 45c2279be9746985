import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { mapAxesSvg, renderMap } from '../../src/figures/map-figure.ts';
import { sweepFigure } from '../../src/figures/sweep-figure.ts';
import { mapCsv, mapJson, mapSummary } from '../../src/io/map-file.ts';
import { resultSourceOf } from '../../src/io/result-header.ts';
import { mergeShards, readShard } from '../../src/io/shards.ts';
import { summarizeRow, sweepCsv, sweepDocument } from '../../src/io/sweep-file.ts';
import { aim, aimWarnings } from '../../src/lab/aim/aim.ts';
import { passes } from '../../src/lab/convergence.ts';
import { runMap } from '../../src/lab/map/map.ts';
import { gridOf, planMap } from '../../src/lab/map/plan.ts';
import { replay } from '../../src/lab/map/replay.ts';
import { parseAxis } from '../../src/lab/ranges.ts';
import { roundingSensitiveFates } from '../../src/lab/rounding-sensitivity.ts';
import { runEnsemble } from '../../src/lab/run-ensemble.ts';
import { overall, quantile } from '../../src/lab/statistics.ts';
import { solutionOf } from '../../src/lab/sweep/solve.ts';
import { checkSweepConvergence, planSweep, sweep } from '../../src/lab/sweep/sweep.ts';
import { withSettings } from '../../src/scene/edit.ts';
import { emptyGroup, mergeStatistics } from '../../src/simulation/statistics.ts';
import { BACKENDS, gpuBackend, point, sceneOf, simulate } from '../support/backends.ts';

const ring = (body = {}, more = {}) =>
  sceneOf({
    dt: 0.01,
    duration: 10,
    forces: { attractors: [{ gm: 1 }] },
    bodies: [{ type: 'cloud', count: 48, shape: 'ring', radius: 1, thickness: 0.1, speedSpread: 0, ...body }],
    fates: {},
    ...more,
  });
const plunging = ring({ speed: 0.03 });

async function swept(backend, plan, shard?) {
  const rows = [];
  for await (const row of sweep(backend, plan, {}, { shard })) rows.push(row);
  return { ...resultSourceOf(backend, shard), plan, rows };
}

/** Sweeps a scene at its own seed. */
async function study(backend, scene) {
  const result = await swept(backend, planSweep(scene, 'seed', [scene.seed]));
  return { ...result, summary: summarizeRow(result.plan, result.rows[0]) };
}

const asShard = (text: string) => readShard('shard', Buffer.from(text));
const stored = (name: string) => readShard(name, readFileSync(`tests/fixtures/v1-shards/${name}`));
const withAdvice = (scene, { settings }) =>
  withSettings(
    scene,
    Object.entries(settings).map(([path, value]) => `${path}=${JSON.stringify(value)}`),
  );

function csvRow(result) {
  const [header, cells] = sweepCsv(result)
    .split('\n')
    .map((line) => line.split(','));
  return Object.fromEntries(header.map((name, at) => [name, cells[at]]));
}

describe.each(BACKENDS)('$kind', (backend) => {
  test.each([1e-9, 1e7])('the quantiles of orbits of %d m are those of the flights', async (size) => {
    const forces = { attractors: [{ gm: size ** 3 }] };
    const scene = ring(
      { radius: size, thickness: 0, speed: 1.1, speedSpread: 0.1 },
      { forces, fates: { escapeRadius: 1e9 } },
    );
    const distances = (await simulate(backend, scene, 10))
      .map((row) => row.maxDistance)
      .toSorted((a, b) => a - b);
    const { measures } = overall(await runEnsemble(backend, scene));
    expect(Math.abs(quantile(measures.maxDistance, 0.5) / distances[23] - 1)).toBeLessThan(1 / 64);
  });

  test('circular orbits are trusted, although twice the duration gives twice the turns', async () => {
    const { plan, rows, summary } = await study(backend, ring());
    const [check] = await checkSweepConvergence(backend, plan, rows);
    expect(summary).toMatchObject({ stepTooLong: 0, roundingLoss: 0, roundingSensitive: [], warnings: [] });
    expect(passes(check)).toBe(true);
    expect(check.rechecks.at(-1)).toMatchObject({
      figure: 'turns.median',
      after: expect.closeTo(10 / (2 * Math.PI), 1),
      sameDuration: true,
    });
  });

  test('a bound cloud that escapes by close passes is counted everywhere, and the advice cures it', async () => {
    const result = await study(backend, plunging);
    const { plan, rows, summary } = result;
    expect(summary.fates.escaped).toBeGreaterThan(0);
    expect(summary.stepTooLong).toBe(48);
    expect(csvRow(result)).toMatchObject({ step_too_long: '48', rounding_loss: '0' });
    expect(sweepFigure(result)).toContain('48 of 48 flights took a step too long');
    expect(solutionOf(rows, { lostAtMost: 1, flyingIsLost: false }, plan.scene)).toMatchObject({
      inDoubt: [1],
      ranges: [{ sure: null }],
    });
    const [check] = await checkSweepConvergence(backend, plan, rows);
    expect(passes({ ...check, rechecks: [] })).toBe(false);

    const cured = await study(backend, withAdvice(plunging, summary.warnings[0]));
    expect(cured.summary).toMatchObject({ stepTooLong: 0, fates: { escaped: 0 } });
  });

  test('a sample of the flights is perturbed, and shards divide it exactly', async () => {
    const plan = planSweep(
      ring({ count: 1000, speed: 1.5 }, { duration: 0.05 }),
      'fates.escapeRadius',
      [1.02],
    );
    const whole = await swept(backend, plan);
    const shards = await Promise.all([0, 1, 2].map((index) => swept(backend, plan, { index, of: 3 })));
    const merged = mergeShards(shards.map((shard) => asShard(JSON.stringify(sweepDocument(shard)))));
    expect(merged.rows).toEqual(whole.rows);
    // The sample is every third block of 12, and no copy changes its fate.
    const { transitions } = whole.rows[0].statistics.other.perturbation;
    expect(transitions[0] + transitions[10]).toBe(336);
    expect(Math.min(transitions[0], transitions[10])).toBeGreaterThan(50);
  });
});

test('turns that a shorter step changes are still marked', async () => {
  const { plan, rows } = await study(cpuBackend, ring({ thickness: 0 }, { dt: 0.3, duration: 9 }));
  const [{ rechecks }] = await checkSweepConvergence(cpuBackend, plan, rows);
  expect(rechecks.at(-1)).toMatchObject({ moved: true, sameDuration: true });
});

test('flights whose motion f32 loses are counted, with the setting that cures it', async () => {
  const scene = sceneOf({
    duration: 1,
    bodies: point([1e5, 0, 0], [0.3, 0, 0]),
    fates: { escapeRadius: 1e6 },
  });
  expect((await study(gpuBackend, scene)).summary).toMatchObject({
    roundingLoss: 1,
    warnings: [{ settings: { precision: 'extended' } }],
  });
});

test('standing jumps that are one flight are marked, and with the advised spread they are not', async () => {
  const bodies = [{ type: 'edge-launch', count: 200, exits: ['jump'] }];
  const scene = sceneOf({ dt: 0.002, forces: { mobius: { gm: 130 } }, bodies, fates: {} });
  const result = await study(gpuBackend, scene);
  expect(result.summary.exits.jump.roundingSensitive).toEqual(expect.arrayContaining(['landed', 'escaped']));
  expect(csvRow(result)).toMatchObject({
    jump_escaped_rounding_sensitive: '1',
    invalid_rounding_sensitive: '0',
  });
  expect(sweepFigure(result)).toContain('rounding decides');
  expect((await study(gpuBackend, withAdvice(scene, result.summary.warnings[0]))).summary.warnings).toEqual(
    [],
  );
});

test.each([
  ['a whole ensemble that moves beyond its interval', 200, [70, 30, 0, 100], 30, true],
  ['a whole ensemble that moves within it', 200, [90, 10, 0, 100], 10, false],
  ['a sample that moves by more than chance', 1e6, [4000, 40, 10, 4000], 50, true],
  ['a sample that moves by chance', 1e6, [4000, 60, 40, 4000], 100, false],
  ['changes that cancel, where copies follow their flights only by chance', 200, [80, 20, 20, 80], 150, true],
  ['changes that cancel, where more copies follow their flights', 200, [80, 20, 20, 80], 110, false],
])('%s', (_, flights, [landed, nowEscaped, nowLanded, escaped], diverged, marked) => {
  const transitions = [0, 0, 0, 0, 0, landed, nowEscaped, 0, 0, nowLanded, escaped, 0, 0, 0, 0, 0];
  const group = {
    ...emptyGroup(),
    fates: [0, flights / 2, flights / 2, 0],
    // Two flights end together with a probability of 1/4.
    measures: { flightTime: { bins: Object.fromEntries([0, 10, 20, 30].map((bin) => [bin, flights / 4])) } },
    perturbation: { transitions, diverged },
  };
  expect(roundingSensitiveFates([group])).toEqual(marked ? ['landed', 'escaped'] : []);
});

test("a map's flags reach its files, figure and replay, and survive sharding", async () => {
  const plan = planMap(
    plunging,
    parseAxis('bodies.0.speed=-0.17:1.43'),
    parseAxis('bodies.0.radius=1:1.1'),
    4,
  );
  const mapped = async (shard?) => ({
    ...resultSourceOf(cpuBackend, shard),
    plan,
    outcomes: await runMap(cpuBackend, plan, {}, shard),
  });
  const whole = await mapped();
  expect(mapSummary(whole)).toMatchObject({ stepTooLong: 4, warnings: [{ kind: 'stepTooLong' }] });
  expect(mapAxesSvg(renderMap(plan, whole.outcomes, 'fate'), 512)).toContain('4 of 16 flights');
  expect([...mapCsv(whole)].join('')).toMatch(/turns,step_too_long,rounding_loss\n0,0,.*,1,0\n1,0,.*,0,0\n/);
  const shards = await Promise.all([0, 1].map((index) => mapped({ index, of: 2 })));
  for (const write of [mapCsv, mapJson])
    expect(mergeShards(shards.map((shard) => asShard([...write(shard)].join('')))).outcomes).toEqual(
      whole.outcomes,
    );
  expect((await replay(cpuBackend, gridOf(plan).sceneAt(0, 0))).found.stepTooLong).toBe(1);
});

test('a hit that needs too long a step says so', async () => {
  const [scene, problem] = [
    ring({}, { dt: 0.4, duration: 2, flights: { stepping: 'fixed' } }),
    { from: [1, 0, 0], to: [0, 1, 0], speed: 1 },
  ];
  const hits = await aim(cpuBackend, scene, problem);
  expect(hits[0].stepTooLong).toBe(true);
  expect(aimWarnings(scene, problem, hits)).toMatchObject([
    { kind: 'stepTooLong', message: expect.stringContaining('a step too long for the field') },
    { kind: 'stepTooLong', settings: { 'flights.stepping': 'adaptive' } },
  ]);
});

test('shards without the counts give unknown ones, alone or with new shards, and say which quantiles are coarse', async () => {
  const old = ['sweep-0.json', 'sweep-1.json'].map(stored);
  const { plan } = old[0].result;
  const fresh = asShard(JSON.stringify(sweepDocument(await swept(cpuBackend, plan, { index: 1, of: 2 }))));
  for (const merged of [mergeShards(old), mergeShards([old[0], fresh])]) {
    const summary = summarizeRow(plan, merged.rows[0]);
    expect(summary).toMatchObject({
      count: 12,
      stepTooLong: null,
      roundingLoss: null,
      roundingSensitive: null,
    });
    expect(summary.warnings.map(({ kind }) => kind)).toEqual(['unchecked', 'coarseQuantiles']);
  }
  expect(csvRow(mergeShards([old[0], fresh])).step_too_long).toBe('');
  expect(mapSummary(mergeShards(['map-0.json', 'map-1.json'].map(stored)))).toMatchObject({
    stepTooLong: null,
    warnings: [{ kind: 'unchecked' }],
  });
});

test("an old shard's lowest bin takes in the smaller numbers of a new one", () => {
  const withTurns = (turns) => ({ other: { ...emptyGroup(), measures: { turns } } });
  const { turns } = mergeStatistics([
    withTurns({ least: 2 ** -20, most: 2 ** -20, bins: { [-640]: 1 } }),
    withTurns({ least: 2 ** -30, most: 1, bins: { 0: 1, 640: 1 }, openBelow: true }),
  ]).other.measures;
  expect([0, 1].map((fraction) => quantile(turns, fraction))).toEqual([2 ** -30, 1]);
});
