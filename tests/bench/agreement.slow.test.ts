import { afterAll, expect, test, vi } from 'vitest';
import { gpuBackend, gpu } from '../support/backends.ts';
import { HEIGHT, requireSameSpot, requireSameSpread, WIDTH } from '../../bench/workloads/drawing.ts';
import { checkSoftSprings } from '../../bench/workloads/links.ts';
import { metric, timeInterleaved } from '../../bench/measure.ts';
import { hangingCloth, tidalRopes } from '../../bench/scenes.ts';
import { checkJumps } from '../../bench/workloads/stepping.ts';
import {
  halftwistSolver,
  longestTimeStep,
  threeSolver,
  trajectoryError,
} from '../../bench/workloads/stretch.ts';
import { requireSameFates } from '../../bench/workloads/sweeping.ts';
import { threeRenderer } from '../../bench/peers/three-renderer.ts';
import { threeStepper } from '../../bench/peers/three-steps.ts';

// The peer's renderer replaces these globals. They are restored, since the worker goes on to other files.
for (const name of ['self', 'navigator']) vi.stubGlobal(name, globalThis[name]);
afterAll(() => void vi.unstubAllGlobals());

const context = { backend: gpuBackend, three: await threeRenderer(gpu.device), count: 0 };
const WRONG = /no speeds are given/;

const withGm = (scene, factor) => ({
  ...scene,
  forces: { mobius: { ...scene.forces.mobius, gm: factor * scene.forces.mobius.gm } },
});
const stepperWithChangedScene = (change) => (three, scene, start, stepsPerDispatch) =>
  threeStepper(three, change(scene), start, stepsPerDispatch);

test('the three.js stepper agrees, but not with 1% more gravity or another escape radius', async () => {
  await expect(checkJumps(context, 64)).resolves.toContain('fates equal');
  await expect(
    checkJumps(
      context,
      64,
      stepperWithChangedScene((scene) => withGm(scene, 1.01)),
    ),
  ).rejects.toThrow(/positions within 1 mm\.$/);
  const wider = stepperWithChangedScene((scene) => ({ ...scene, fates: { escapeRadius: 200 } }));
  await expect(checkJumps(context, 64, wider)).rejects.toThrow(/fates equal/);
});

test('the three.js springs agree, but not with springs that are 5% stiffer', async () => {
  const cloth = (springConstant) => ({
    ...hangingCloth(4, 8, 8, { stretch: { springConstant } }),
    dt: 0.0003,
  });
  const [ours, peer] = [halftwistSolver(context), threeSolver(context)];
  await expect(checkSoftSprings(ours, peer, cloth(2000))).resolves.toContain('apart');
  await expect(checkSoftSprings(ours, (_, use) => peer(cloth(2100), use), cloth(2000))).rejects.toThrow(
    WRONG,
  );
});

test('the looped three.js ropes agree, in one thread or in several', async () => {
  const scene = { ...tidalRopes(256, { springConstant: 50, radius: 40, lay: 'random' }), dt: 0.004 };
  for (const particlesPerThread of [1, 32])
    await expect(
      checkSoftSprings(halftwistSolver(context), threeSolver(context, { particlesPerThread }), scene),
    ).resolves.toContain('apart');
});

test("a step too long for the ropes' trajectories is refused, though they do not stretch", async () => {
  const [scene, ours] = [tidalRopes(256), halftwistSolver(context)];
  const motion = { scene, duration: 100 };
  const { dt, stretch } = await longestTimeStep(
    context,
    ours,
    { scene, steps: (step) => 100 / step, motion },
    1,
  );
  expect(stretch).toBeLessThan(0.005);
  expect(await trajectoryError(context, ours, motion, dt)).toBeLessThanOrEqual(0.5);
  expect(await trajectoryError(context, ours, motion, 1.3 * dt)).toBeGreaterThan(0.5);
});

test('images must light the same pixels', () => {
  const picture = (lit) => {
    const pixels = new Uint8Array(4 * WIDTH * HEIGHT);
    for (let at = 0; at < WIDTH * HEIGHT; at++) if (lit(at)) pixels[4 * at] = 200;
    return pixels;
  };
  const dots = (shift) => picture((at) => at % 7 === shift);
  const spot = (shift) => picture((at) => at === (WIDTH * (HEIGHT + 1)) / 2 + shift);
  const blank = picture(() => false);
  for (const [requireSame, drawn] of [
    [requireSameSpread, dots],
    [requireSameSpot, spot],
  ]) {
    expect(() => requireSame(drawn(0), drawn(0))).not.toThrow();
    expect(() => requireSame(drawn(0), drawn(3))).toThrow(WRONG);
    expect(() => requireSame(blank, blank)).toThrow(WRONG);
  }
});

test('a failed check comes before any timing', async () => {
  let runs = 0;
  const check = async () => requireSameFates([0, 600, 400, 0], [0, 590, 410, 0]);
  await expect(timeInterleaved(gpu, [{ work: 1, run: () => runs++ }], check)).rejects.toThrow(WRONG);
  expect(runs).toBe(1);
});

test('a target is compared with the median', () => {
  const reached = (target) => metric('', '×', [9, 1, 2], target).target.reached;
  expect([{ atLeast: 2 }, { atLeast: 3 }, { atMost: 2 }, { atMost: 1 }].map(reached)).toEqual([
    true,
    false,
    true,
    false,
  ]);
});
