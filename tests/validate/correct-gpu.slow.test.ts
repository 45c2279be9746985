import { describe, expect, test } from 'vitest';
import { GpuBackend } from '../../src/gpu/backend.ts';
import { tuningFor } from '../../src/gpu/device/tuning.ts';
import { preparePainting } from '../../src/render/gpu/painting.ts';
import { Renderer } from '../../src/render/gpu/renderer.ts';
import { withSimulation } from '../../src/simulation/backend.ts';
import { isApplicable } from '../../src/validate/check.ts';
import { oneStep, oneStepAfter } from '../../src/validate/checks/one-step.ts';
import { describeFinding } from '../../src/validate/report.ts';
import { shortFlights } from '../../src/validate/checks/short-flights.ts';
import { standardSuite } from '../../src/validate/standard-suite.ts';
import { suiteFor } from '../../src/validate/suite.ts';
import { downsized } from '../../src/scene/downsize.ts';
import { validate } from '../../src/validate/validate.ts';
import { builtInScene, SCENE_NAMES } from '../../src/scene/catalogue.ts';
import { withCount, withSettings } from '../../src/scene/edit.ts';
import { gpu, gpuBackend, point, sceneOf } from '../support/backends.ts';
import { colourFractions, offscreen } from '../support/picture.ts';

const [mixed, respawning, , dragged] = standardSuite()
  .slice(0, 4)
  .map(({ scene }) => withCount(scene, 600));
const [linked, iterated] = standardSuite()
  .filter(({ name }) => name.startsWith('ropes, cloth'))
  .map(({ scene }) => downsized(scene, 100));

const renderer = await Renderer.create(gpu);
const target = offscreen(gpu.device, 256, 160);

function failures(report) {
  expect(report.findings.filter(isApplicable)).not.toHaveLength(0);
  return report.findings.filter(({ passed }) => !passed).map(describeFinding);
}

describe('a correct GPU passes', () => {
  test.each(SCENE_NAMES)('the scene %s, and draws it', async (name) => {
    const original = downsized(builtInScene(name), 300);
    // The reference is slow on formulas.
    const duration = original.bodies[0].type === 'formula' ? 500 * original.dt : 20;
    const scene = withSettings(original, [`duration=${duration}`]);
    expect(failures(await validate(gpuBackend, suiteFor(name, scene)))).toEqual([]);
    await withSimulation(gpuBackend, scene, async (simulation) => {
      await simulation.step(1);
      await preparePainting(gpu, simulation, scene);
      renderer.draw(target.texture, simulation, scene.view);
    });
    expect(colourFractions(await target.read()).dark).toBeLessThan(1);
    gpu.requireHealthy();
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
      'points on discontinuities',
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
      failures(
        await validate(backend, [
          { name: 'ropes', scene, checks: [oneStepAfter([0, 300]), shortFlights(50)] },
        ]),
      ),
    ).toEqual([]);
  });

  test('with the tuning for hardware', async () => {
    const backend = new GpuBackend(gpu, tuningFor({ device: gpu.device, hardware: true }));
    const casesOf = (scenes, checks) => scenes.map((scene) => ({ name: 'mixed', scene, checks }));
    const suite = [
      ...casesOf([mixed, respawning, dragged], [oneStep, shortFlights(500)]),
      // A barrier among 128 threads is slow on a software adapter, so the linked bodies take fewer steps.
      ...casesOf([linked, iterated], [oneStepAfter([0, 300]), shortFlights(100)]),
    ];
    expect(failures(await validate(backend, suite))).toEqual([]);
  });
});
