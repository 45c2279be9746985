import { describe, expect, test } from 'vitest';
import { GpuBackend } from '../../src/gpu/backend.ts';
import { GpuContext } from '../../src/gpu/device/context.ts';
import { tuningFor } from '../../src/gpu/device/tuning.ts';
import { judge } from '../../src/validate/check.ts';
import { angularMomentum } from '../../src/validate/checks/angular-momentum.ts';
import { bookkeeping } from '../../src/validate/checks/bookkeeping.ts';
import { fateMap, tallies } from '../../src/validate/checks/laboratory.ts';
import { longFates } from '../../src/validate/checks/long-fates.ts';
import { oneStep } from '../../src/validate/checks/one-step.ts';
import { repeatability } from '../../src/validate/checks/repeatability.ts';
import { describeFinding } from '../../src/validate/report.ts';
import { sampleOf } from '../../src/validate/sample.ts';
import { shortFlights } from '../../src/validate/checks/short-flights.ts';
import { standardSuite, suiteFor } from '../../src/validate/suite.ts';
import { downsized } from '../../src/scene/downsize.ts';
import { validate } from '../../src/validate/validate.ts';
import { builtInScene, SCENE_NAMES } from '../../src/scene/catalogue.ts';
import { withCount, withSettings } from '../../src/scene/edit.ts';
import { gpu, gpuBackend, point, sceneOf } from '../support/backends.ts';
import { intercept } from '../support/spies.ts';

const [mixed, respawning, , dragged] = standardSuite()
  .slice(0, 4)
  .map(({ scene }) => withCount(scene, 600));
const [linked, iterated] = standardSuite()
  .filter(({ name }) => name.startsWith('ropes, cloth'))
  .map(({ scene }) => downsized(scene, 100));
const failures = ({ findings }) => findings.filter(({ passed }) => !passed).map(describeFinding);

async function check(backend, scene, only) {
  return (await validate(backend, [{ name: 'planted', scene, checks: [only] }])).findings[0];
}

/** A backend whose shaders have one piece of text replaced. */
function sabotaged(text: string, fault: string) {
  intercept(gpu.device, 'createShaderModule', (create, descriptor) =>
    create({ ...descriptor, code: descriptor.code.replaceAll(text, fault) }),
  );
  return new GpuBackend(new GpuContext(gpu.device));
}

describe('a correct GPU passes', () => {
  test.each(SCENE_NAMES)('the scene %s', async (name) => {
    const scene = withSettings(downsized(builtInScene(name), 300), ['duration=20']);
    expect(failures(await validate(gpuBackend, suiteFor(name, scene)))).toEqual([]);
  });

  test.each([
    ['no forces', { bodies: point([0, 0, 0]) }],
    ['a throw', { bodies: point([0, 0, 0], [10, 0, 15]), forces: { gravity: {} }, fates: {} }],
    ['a start on the axis', { bodies: point([0, 0, 0], [1, 2, 0]), forces: { gravity: {} } }],
    ['the default rope, pinned', { bodies: [{ type: 'rope', pinned: [0] }], forces: { gravity: {} } }],
    [
      'a cloth that folds within its plane',
      {
        bodies: [{ type: 'cloth', columns: 16, rows: 16, pinnedAt: ['top-left', 'top-right'] }],
        forces: { gravity: {} },
      },
    ],
    ['a runaway', { bodies: point([30, 0, 0], [1e30, 0, 0]), forces: { mobius: {} }, fates: {} }],
    [
      'points on jumps in the field',
      {
        bodies: [
          [0, 0, 0],
          [20, 0, 0],
          [-30, 0, 0],
        ].flatMap((at) => point(at)),
        forces: { mobius: {} },
        fates: {},
      },
    ],
  ])('a scene with %s', async (name, document) => {
    expect(
      failures(await validate(gpuBackend, suiteFor(name, sceneOf({ duration: 5, ...document })))),
    ).toEqual([]);
  });

  test.each([
    ['a singular field at the wall', ['forces.mobius.halfWidth=2', 'duration=5']],
    ['endless bounces', ['forces.mobius.surfaceDrag=0', 'fates.after=continue', 'dt=0.01', 'duration=5']],
    ['jumps whose fate rounding decides', ['forces.mobius.gm=150', 'dt=0.02', 'seed=2']],
  ])('edge jumps with %s', async (name, settings) => {
    const scene = withSettings(withCount(builtInScene('edge-jumps'), 2000), settings);
    expect(failures(await validate(gpuBackend, suiteFor(name, scene)))).toEqual([]);
  });

  test.each([false, true])('ropes of every length, with hardware = %s', async (hardware) => {
    const backend = new GpuBackend(gpu, hardware ? tuningFor({ device: gpu.device, hardware }) : {});
    const bodies = [2, 11, 300].map((particlesPerRope) => ({
      type: 'ropes',
      particlesPerRope,
      count: 2 * particlesPerRope + (particlesPerRope === 300 ? 3 : 200),
      length: particlesPerRope / 4,
      springConstant: 500,
    }));
    const long = { type: 'rope', particles: 8203, from: [40, 0, 0], to: [40, 0, 200], pinned: [0] };
    const scene = sceneOf({ forces: { mobius: {} }, bodies: [...bodies, long] });
    expect(
      failures(await validate(backend, [{ name: 'ropes', scene, checks: [oneStep, shortFlights(50)] }])),
    ).toEqual([]);
  });

  test('with the tuning for hardware', async () => {
    const backend = new GpuBackend(gpu, tuningFor({ device: gpu.device, hardware: true }));
    const suite = [mixed, respawning, dragged, linked, iterated].map((scene) => ({
      name: 'mixed',
      scene,
      checks: [oneStep, shortFlights(500)],
    }));
    expect(failures(await validate(backend, suite))).toEqual([]);
  });

  test('and the unharmed scenes of the planted faults', async () => {
    const suite = [
      {
        name: 'mixed',
        scene: mixed,
        checks: [
          oneStep,
          shortFlights(500),
          angularMomentum(2000),
          longFates(600, 3000),
          repeatability,
          bookkeeping,
        ],
      },
    ];
    expect(failures(await validate(gpuBackend, suite))).toEqual([]);
  });
});

describe('a planted fault fails', () => {
  test.each([
    ['a flipped sign', oneStep, 'up - place.offset', 'up + place.offset'],
    [
      'the mirror-image strip',
      oneStep,
      'vec2f(long, -flat.y), vec2f(flat.y, -long)',
      'vec2f(long, flat.y), vec2f(flat.y, long)',
    ],
    ['gm off by 0.1%', oneStep, 'mobius.gm * inverseRange', '1.001 * mobius.gm * inverseRange'],
    ['first-order drag', oneStep, '(1.0 + 0.5 * drag)', '1.0'],
    ['a first-order start', shortFlights(500), '(0.5 * dt)', '0.0'],
    ['a fate time that is not interpolated', shortFlights(500), '+ outcome.fraction)', '+ 1.0)'],
    ['uncounted laps', shortFlights(500), 'record.laps +=', '_ ='],
    [
      'no landing for a crossing within one step',
      shortFlights(500),
      'crossed & (withinWall >= 0.0)',
      'false',
    ],
    ['a runaway that goes unnoticed', shortFlights(500), 'OUT_OF_RANGE, outOfRange', 'OUT_OF_RANGE, false'],
    [
      'a change of dt that alters velocities',
      bookkeeping,
      'velocity, batch.newDt)',
      '1.001 * velocity, batch.newDt)',
    ],
    ['swapped colours for bound and unbound', bookkeeping, 'select(0u, UNBOUND,', 'select(UNBOUND, 0u,'],
    ['another generator', shortFlights(500), '1664525u', '1664527u'],
    [
      'a torque',
      angularMomentum(2000),
      'vector.x * outward',
      'vector.x * (outward + 0.01 * vec2f(-outward.y, outward.x))',
    ],
  ])('%s, and the worst particle is named', async (_, only, text, fault) => {
    const finding = await check(sabotaged(text, fault), mixed, only);
    expect(describeFinding(finding)).toMatch(/^FAIL[^]*worst: particle \d+/);
  });

  test.each([
    ['drag that ignores the mass', 'drag.quadratic * airSpeed) * inverseMass', 'drag.quadratic * airSpeed)'],
    ['first-order quadratic drag', 'pace.drift + pace.lead * others.push', 'pace.drift'],
    ['a forgotten holdBack', ' * material.keptByHoldBack', ''],
  ])('%s', async (_, text, fault) => {
    expect((await check(gpuBackend, dragged, oneStep)).passed).toBe(true);
    expect(describeFinding(await check(sabotaged(text, fault), dragged, oneStep))).toMatch(
      /^FAIL[^]*worst: particle/,
    );
  });

  test.each([
    ['springs that are 1% too stiff', linked, 'kind.stiffness * stretch', '1.01 * kind.stiffness * stretch'],
    ['a forgotten multiplier', iterated, 'kind.give * before.w', '0.0'],
    ['no axial damping', linked, 'kind.damping * (dot(parting, span) * inverseLength)', '0.0'],
    ['no inner friction', linked, '(share * kind.friction) * parting', 'vec3f()'],
    ['links in another order', linked, 'each % 2u == eachParity', 'each % 2u != eachParity'],
    ['cloth that ignores the wind', linked, 'drift - windStep', 'drift'],
    ['cloth whose last row is not solved', linked, 'rows == nearRows', 'rows < vec3i(size.y - 1)'],
  ])('%s', async (_, scene, text, fault) => {
    expect(describeFinding(await check(sabotaged(text, fault), scene, oneStep))).toMatch(
      /^FAIL[^]*worst: particle/,
    );
  });

  test('links that are stepped only in short batches, by their flights', async () => {
    const backend = sabotaged('done == batch.steps)', 'done == batch.steps || done == 3u)');
    expect(describeFinding(await check(backend, linked, shortFlights(200)))).toMatch(
      /^FAIL[^]*worst: particle/,
    );
  });

  test.each([
    ['a compaction that drops flights', tallies, 'atomicLoad(&live.count)', 'atomicLoad(&live.count) / 2u'],
    [
      'a histogram that is shifted',
      tallies,
      'sqrt(record.farthestSquared))',
      '1.1 * sqrt(record.farthestSquared))',
    ],
    ['a map whose rows are all alike', fateMap, '/ 16u)', '/ 256u)'],
  ])('%s', async (_, only, text, fault) => {
    const scene = withSettings(mixed, ['duration=10']);
    expect((await check(gpuBackend, scene, only)).passed).toBe(true);
    expect(describeFinding(await check(sabotaged(text, fault), scene, only))).toMatch(
      /^FAIL[^]*(tallied|flights, of which)/,
    );
  });

  test('escapes that ignore the energy, by their share', async () => {
    const finding = await check(
      sabotaged('(world.escapeEnergy - (field.potential + field.outerPotential))', '-1.0'),
      mixed,
      longFates(600, 3000),
    );
    expect(describeFinding(finding)).toMatch(/^FAIL[^]*shares differ[^]*worst: particle \d+/);
  });

  test('a slightly wrong field, by the fates of running jumps', async () => {
    const scene = sceneOf({
      forces: { mobius: { gm: 113 } },
      bodies: [{ type: 'edge-launch', count: 200, exits: ['running-jump'] }],
      fates: {},
    });
    const finding = await check(
      sabotaged('mobius.gm * inverseRange', '1.01 * mobius.gm * inverseRange'),
      scene,
      longFates(200, 25_000),
    );
    const [, agreeing, needed] = /(\d+) of 200 running jumps \((\d+) needed/.exec(finding.summary);
    expect([finding.passed, Number(agreeing) < Number(needed)]).toEqual([false, true]);
  });

  test('state that depends on the batch', async () => {
    const finding = await check(
      sabotaged('motions[slot] = motion;', 'motion.displacement *= 1.0000002; motions[slot] = motion;'),
      mixed,
      repeatability,
    );
    expect(describeFinding(finding)).toMatch(/^FAIL[^]*hash/);
  });

  test('a census that swaps two fates', async () => {
    const finding = await check(
      sabotaged('vec4u(0u, 1u, 2u, 3u)', 'vec4u(0u, 2u, 1u, 3u)'),
      mixed,
      bookkeeping,
    );
    expect(describeFinding(finding)).toMatch(/^FAIL[^]*census differs/);
  });

  test('one wrong fate in a scene of one particle', async () => {
    const scene = sceneOf({ bodies: point([0, 0, 0], [90, 0, 0]), fates: {} });
    const finding = await check(
      sabotaged('select(0u, ESCAPING,', 'select(0u, 0u,'),
      scene,
      longFates(1, 1000),
    );
    expect(describeFinding(finding)).toMatch(/^FAIL[^]*worst: particle 0/);
  });

  test('friction off by 1%', async () => {
    const sliding = withCount(standardSuite().find(({ name }) => name === 'colliders, continue').scene, 300);
    expect((await check(gpuBackend, sliding, oneStep)).passed).toBe(true);
    const finding = await check(
      sabotaged('collider.kineticFriction * impulse', '1.01 * collider.kineticFriction * impulse'),
      sliding,
      oneStep,
    );
    expect(describeFinding(finding)).toMatch(/^FAIL[^]*worst: particle/);
  });

  test('a broken shader', async () => {
    const finding = await check(sabotaged('stepNumber++', 'stepNumbr++'), mixed, oneStep);
    expect(describeFinding(finding)).toMatch(
      /^FAIL[^]*The shader kernels\/step did not compile[^]*stepNumbr/,
    );
  });

  test.each([
    ['a skipped dispatch', (workgroups, call) => (call === 7 ? 0 : workgroups)],
    ['a dispatch one workgroup short', (workgroups, call) => (call === 7 ? workgroups - 1 : workgroups)],
  ])('%s', async (_, shorten) => {
    // Seeding and colouring three buffers take six dispatches.
    let call = 0;
    intercept(GPUComputePassEncoder.prototype, 'dispatchWorkgroups', (dispatch, workgroups) =>
      dispatch(shorten(workgroups, call++)),
    );
    const scene = sceneOf({ forces: { mobius: {} }, bodies: [{ type: 'edge-launch', count: 90_000 }] });
    const finding = await check(gpuBackend, scene, shortFlights(16, 30_000));
    expect(finding.passed).toBe(false);
    expect(Math.floor(finding.worst.id / 30_000)).toBe(1);
  });
});

test('only a bounded share of misses may be put down to a jump in the field', () => {
  const misses = (failing) =>
    Array.from({ length: 1000 }, (_, id) => ({ id, error: id < failing ? 2 : 0.5, tolerance: 1 }));
  expect(judge(misses(10), () => true, 0.01, '').passed).toBe(true);
  expect(judge(misses(11), () => true, 0.01, '').passed).toBe(false);
  expect(judge(misses(1), () => false, 0.01, '').passed).toBe(false);
  expect(judge([{ id: 0, error: NaN, tolerance: 1 }], () => false, 0, '').passed).toBe(false);
});

test('a sample holds the first and last particle of every buffer', () => {
  const partitions = [
    { firstId: 0, count: 900_001 },
    { firstId: 900_001, count: 1 },
    { firstId: 900_002, count: 333_333 },
  ];
  const ids = sampleOf({ partitions, count: 1_233_335 }, 100).flatMap(({ firstId, count }) =>
    Array.from({ length: count }, (_, at) => firstId + at),
  );
  expect(ids).toEqual(expect.arrayContaining([0, 900_000, 900_001, 900_002, 1_233_334]));
  expect(ids).toEqual([...new Set(ids)].toSorted((one, other) => one - other));
});
