import { describe, expect, test } from 'vitest';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { GpuBackend } from '../../src/gpu/backend.ts';
import { refinedScene } from '../../src/lab/convergence.ts';
import { replay } from '../../src/lab/map/replay.ts';
import { runEnsemble } from '../../src/lab/run-ensemble.ts';
import { overall } from '../../src/lab/statistics.ts';
import { warningsOf } from '../../src/lab/warnings.ts';
import { withSettings } from '../../src/scene/edit.ts';
import { mergeStatistics } from '../../src/simulation/statistics.ts';
import { BACKENDS, gpu, gpuBackend, point, sceneOf } from '../support/backends.ts';

const ADAPTIVE = { fates: {}, flights: { stepping: 'adaptive' } };
const launches = sceneOf({
  ...ADAPTIVE,
  forces: { mobius: {} },
  bodies: [{ type: 'edge-launch', count: 301, spreadDeg: 2, speedSpread: 0.1 }],
});
const passing = (speed, rest = ADAPTIVE) =>
  sceneOf({
    ...rest,
    duration: 8,
    forces: { attractors: [{ gm: 100 }] },
    bodies: point([10, 0, 0], [0, speed, 0]),
  });

describe.each(BACKENDS)('on the $kind', (backend) => {
  test('shards merge to exactly the whole', async () => {
    const shards = [];
    for (const index of [0, 1, 2]) shards.push(await runEnsemble(backend, launches, {}, { index, of: 3 }));
    const whole = await runEnsemble(backend, launches);
    expect(mergeStatistics(shards)).toEqual(whole);
    expect(overall(whole).fates.slice(0, 3).every(Boolean)).toBe(true);
  });

  test('a replay follows the ellipse through a close pass', async () => {
    const { found, interval } = await replay(backend, passing(0.3));
    const [axis, semiLatus] = [100 / (2 * 9.955), 3 ** 2 / 100];
    const eccentricity = Math.sqrt(1 - semiLatus / axis);
    // The sum of the distances from the two foci is the major axis.
    const errors = found.points.map(
      ([x, y]) => Math.hypot(x, y) + Math.hypot(x - 2 * axis * eccentricity, y) - 2 * axis,
    );
    expect(found).toMatchObject({ fate: 'flying', stepTooLong: 0 });
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(0.005);
    const halfPeriod = Math.PI * Math.sqrt(axis ** 3 / 100);
    expect(Math.hypot(...found.points[Math.round(halfPeriod / interval)])).toBeLessThan(0.4);
  });

  test('a fixed close pass points to adaptive steps, and a direct hit to a softening that works', async () => {
    const warningsFor = async (scene) =>
      warningsOf(() => scene, await runEnsemble(backend, scene, { unperturbed: true }));
    const [fixed] = await warningsFor(passing(0.3, { fates: {} }));
    expect(fixed.message).toContain('flights.stepping = adaptive');
    expect(await warningsFor(passing(0.3))).toEqual([]);
    const [{ kind, settings }] = await warningsFor(passing(0));
    expect([kind, Object.keys(settings)]).toEqual(['stepTooLong', ['forces.attractors.0.softening']]);
    const softened = withSettings(
      passing(0),
      Object.entries(settings).map((entry) => entry.join('=')),
    );
    expect(await warningsFor(softened)).toEqual([]);
  });
});

test('the result does not depend on how the GPU divides the work', async () => {
  const divided = new GpuBackend(gpu, {
    maxStepsPerDispatch: 47,
    flightsPerBatch: 128,
    submissionWork: 9000,
  });
  const scene = { ...launches, duration: 40 };
  expect(await runEnsemble(divided, scene)).toEqual(await runEnsemble(gpuBackend, scene));
});

test('an orbit that is too tight to finish ends flagged', async () => {
  const scene = sceneOf({
    ...ADAPTIVE,
    forces: { attractors: [{ gm: 100 }] },
    bodies: point([1e-4, 0, 0], [0, 1, 0]),
  });
  expect(overall(await runEnsemble(cpuBackend, scene, { unperturbed: true })).stepTooLong).toBe(1);
});

test('trust halves the adaptive steps too', () => {
  expect(refinedScene(launches)).toMatchObject({
    dt: 0.002,
    flights: { stepping: 'adaptive', accuracy: 0.01 },
  });
});
