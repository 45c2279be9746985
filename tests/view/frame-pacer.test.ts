import { expect, test } from 'vitest';
import { FramePacer } from '../../src/view/frame-pacer.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withCount } from '../../src/scene/edit.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { gpuBackend } from '../support/backends.ts';

const pace = { dt: 0.004, playbackSpeed: 1, stepCost: 1000 };

test.each([30, 60, 144])('a display at %d Hz plays in real time', (hertz) => {
  const pacer = new FramePacer(2 ** 24);
  const steps = Array.from({ length: 10 * hertz }, () => pacer.stepsAfter(1 / hertz, pace));
  expect(Math.abs(steps.reduce((sum, taken) => sum + taken) - 2500)).toBeLessThanOrEqual(1);
});

test('display rate and playback speed never change a trajectory', async () => {
  const simulation = await gpuBackend.create(withCount(builtInScene('edge-jumps'), 100));
  const hashes = new Set();
  for (const [hertz, playbackSpeed] of [
    [30, 10],
    [60, 1],
    [144, 0.1],
    [144, 10],
  ]) {
    const pacer = new FramePacer(2 ** 24);
    simulation.reset();
    while (simulation.steps < 700) {
      simulation.enqueueSteps(
        Math.min(700 - simulation.steps, pacer.stepsAfter(1 / hertz, { ...pace, playbackSpeed })),
      );
    }
    hashes.add(await stateHash(simulation));
  }
  expect(hashes.size).toBe(1);
});

test('a gap of 600 s is not made up', () => {
  const pacer = new FramePacer(2 ** 24);
  expect([600, 0.016].map((seconds) => pacer.stepsAfter(seconds, pace))).toEqual([62, 4]);
});

test('work per frame grows while frames are quick, and falls back when they are not', () => {
  const pacer = new FramePacer(10_000);
  const after = (frames, seconds) =>
    Array.from({ length: frames }, () => pacer.stepsAfter(seconds, { ...pace, playbackSpeed: 24 })).at(-1);
  expect([after(1, 1 / 60), after(100, 1 / 60), after(100, 0.2)]).toEqual([
    10,
    expect.closeTo(100, -0.4),
    10,
  ]);
});
