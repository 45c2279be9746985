import { describe, expect, test } from 'vitest';
import { qualityForRate, ResolutionGovernor } from '../../src/view/quality.ts';
import { GpuBackend } from '../../src/gpu/backend.ts';
import { GpuContext } from '../../src/gpu/device/context.ts';
import { measureStepRate } from '../../src/gpu/device/speed.ts';
import { tuningFor, tuningForRate, tuningForScene } from '../../src/gpu/device/tuning.ts';
import { MAX_PIXELS } from '../../src/render/sizes.ts';
import { gpu, sceneOf } from '../support/backends.ts';
import { intercept } from '../support/spies.ts';

/** Simulated devices: particle-steps a millisecond, and the interval at which the browser reports finished work, in ms. */
const DEVICES = [
  { name: 'an old phone', rate: 2e5, latency: 8 },
  { name: 'a phone', rate: 2e6, latency: 4 },
  { name: 'a laptop', rate: 8e6, latency: 2 },
  { name: 'a laptop in Firefox', rate: 8e6, latency: 100 },
  { name: 'a desktop', rate: 5e7, latency: 1 },
  { name: 'an H100', rate: 2e8, latency: 0.1 },
];

describe.each(DEVICES)('$name', ({ rate, latency }) => {
  async function measure() {
    const seen = { longest: 0, total: 0 };
    const measured = await measureStepRate(async (work, submissions) => {
      const elapsed = latency * (1 + Math.floor((work * submissions) / rate / latency));
      seen.longest = Math.max(seen.longest, work / rate);
      seen.total += elapsed;
      return elapsed;
    });
    return { measured, ...seen };
  }

  test('is measured quickly, in short submissions, and never overrated', async () => {
    const { measured, longest, total } = await measure();
    expect(measured / rate).toBeGreaterThanOrEqual(0.5);
    expect(measured / rate).toBeLessThanOrEqual(1);
    expect(longest).toBeLessThan(Math.max(10, 2 * latency));
    expect(total).toBeLessThan(100 + 16 * latency);
  });

  test('gets submissions of 25 to 100 ms, and a frame that fits 60 Hz', async () => {
    const { measured } = await measure();
    const submissionMs = tuningForRate(measured).submissionWork / rate;
    expect([submissionMs >= 25, submissionMs <= 100]).toEqual([true, true]);
    const { interactiveCount, maxPixels } = qualityForRate(measured);
    const frameMs = (40 * (Math.min(interactiveCount, 2e6) + maxPixels)) / rate;
    // Only the least resolution that is still readable may be too much.
    expect(frameMs < 1000 / 60 || maxPixels === 480_000).toBe(true);
  });
});

test('a phone gets a part of the default scene, and a desktop all of it at full resolution', () => {
  expect(qualityForRate(2e6)).toMatchObject({ interactiveCount: 300_000, maxPixels: 480_000 });
  expect(qualityForRate(5e7)).toMatchObject({ interactiveCount: 7_500_000, maxPixels: MAX_PIXELS });
});

test.each([
  ['falls until a GPU that was overrated keeps up', 1e-5, 1.2e6, 1.7e6 / 0.75],
  ['stays where the GPU keeps up', 2e-6, MAX_PIXELS, MAX_PIXELS],
  ['stays readable whatever the GPU', 1, 480_000, 480_000],
])('the resolution %s', (_, msPerPixel, least, most) => {
  const governor = new ResolutionGovernor(MAX_PIXELS);
  for (let [tick, queuedMs] = [0, 0]; tick < 1200; tick++) {
    const isBusy = queuedMs > msPerPixel * governor.maxPixels;
    governor.note(isBusy, governor.maxPixels);
    queuedMs = Math.max(0, queuedMs + (isBusy ? 0 : msPerPixel * governor.maxPixels) - 1000 / 60);
  }
  expect([governor.maxPixels >= least, governor.maxPixels <= most]).toEqual([true, true]);
});

test('every force, a collider and extended precision make a submission smaller', () => {
  const workFor = (scene) => tuningForScene(tuningFor(gpu), sceneOf({ bodies: [], ...scene })).submissionWork;
  const costly = [
    ...['drag', 'sun', 'thrust'].map((name) => ({ forces: { [name]: {} } })),
    { forces: { attractors: [{}] } },
    { colliders: [{ type: 'plane' }] },
    { precision: 'extended' },
  ];
  expect(costly.filter((scene) => workFor(scene) >= workFor({}))).toEqual([]);
});

test('a hardware adapter is measured with the real shader, and a slow one gets small submissions', async () => {
  const slowHardware = Object.assign(new GpuContext(gpu.device, { borrowed: true }), { hardware: true });
  const labels = new Set();
  intercept(GPUCommandEncoder.prototype, 'beginComputePass', (begin, descriptor) => {
    labels.add(descriptor.label);
    return begin(descriptor);
  });
  const simulation = await new GpuBackend(slowHardware).create(
    sceneOf({ bodies: [{ type: 'cloud', count: 1 }] }),
  );
  simulation.dispose();
  expect(labels).toContain('probe');
  expect(simulation.store.tuning.submissionWork).not.toBe(tuningFor(slowHardware).submissionWork);
});
