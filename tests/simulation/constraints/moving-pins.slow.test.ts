import { describe, expect, test } from 'vitest';
import { cpuBackend } from '../../../src/cpu/backend.ts';
import { checkpointChunks, openCheckpoint, resumeSimulation } from '../../../src/io/checkpoint.ts';
import { sceneWarnings } from '../../../src/scene/warnings/index.ts';
import { withSimulation } from '../../../src/simulation/backend.ts';
import { stateHash } from '../../../src/simulation/hash.ts';
import { readRows } from '../../../src/validate/sample.ts';
import { oneStepAfter } from '../../../src/validate/checks/one-step.ts';
import { BACKENDS, distance, gpuBackend, sceneOf, simulate } from '../../support/backends.ts';

const CASES = BACKENDS.flatMap((backend) =>
  ['iterative', 'direct'].map((linkSolver) => ({ backend, kind: backend.kind, linkSolver })),
);
const ROPE = { type: 'rope', particles: 6, from: [0, 0, 0], to: [1, 0, -1], pinned: [0] };

describe.each(CASES)('moving pins on the $kind with the $linkSolver solver', ({ backend, linkSolver }) => {
  const scene = (body, dt = 0.005, g = 10) => ({
    dt,
    linkSolver,
    forces: { gravity: { acceleration: [0, 0, -g] } },
    bodies: [body],
  });

  test('a rope that travels with its pin swings as it does at rest', async () => {
    const rope = { ...ROPE, springConstant: 2000, damping: 3, innerFriction: 2 };
    const carried = { ...rope, velocity: [2, 1, 0], motion: { offset: ['2*t', 't', 0] } };
    const still = await simulate(cpuBackend, scene(rope), 1);
    for (const { id, position, velocity } of await simulate(backend, scene(carried), 1)) {
      const [{ x, y, z }, own] = [still[id].position, still[id].velocity];
      const tolerance = backend === cpuBackend ? 1e-9 : 1e-4;
      expect(distance(position, [x + 2, y + 1, z])).toBeLessThan(tolerance);
      expect(distance(velocity, [own.x + 2, own.y + 1, own.z])).toBeLessThan(20 * tolerance);
    }
  });

  test('a mass on a shaken spring follows the closed form', async () => {
    // The spring has ω = 5/s, and its pin swings by 0.1 m at 3/s.
    const spring = {
      type: 'points',
      positions: [
        [0, 0, 0],
        [1, 0, 0],
      ],
      pinned: [0],
      links: [{ pairs: [[0, 1]], springConstant: 25 }],
      motion: { offset: ['a*sin(3*t)', 0, 0], parameters: { a: 0.1 } },
    };
    const [pin, mass] = await simulate(backend, scene(spring, 0.001, 1e-30), 1);
    expect(distance(pin.position, [0.1 * Math.sin(3), 0, 0])).toBeLessThan(1e-7);
    expect(distance(pin.velocity, [0.3 * Math.cos(3), 0, 0])).toBeLessThan(1e-4);
    const expected = 1 + ((0.1 * 25) / 16) * (Math.sin(3) - 0.6 * Math.sin(5));
    // The iterative solver loses ω² dt t/2 of the free vibration's 0.094 m.
    expect(distance(mass.position, [expected, 0, 0])).toBeLessThan(linkSolver === 'direct' ? 1e-5 : 0.0015);
  });

  test("keyframes turn a cloth's edge about its middle, and the cloth follows", async () => {
    const cloth = {
      type: 'cloth',
      columns: 5,
      rows: 4,
      corner: [2, 0, 0],
      across: [1, 0, 0],
      down: [0, 0, -0.6],
      pinnedAt: ['top'],
      motion: {
        keyframes: [
          { time: 0, offset: [0, 0, 0], rotationDeg: [0, 0, 0] },
          { time: 2, offset: [0, 0, 1], rotationDeg: [0, 0, 90] },
        ],
      },
    };
    const rows = await simulate(backend, scene(cloth), 2.2);
    for (const { id, position } of rows)
      expect(distance(position, [2.5, (id % 5) / 4 - 0.5, 1 - 0.2 * Math.floor(id / 5)])).toBeLessThan(
        id < 5 ? 1e-6 : 0.2,
      );
  });

  const shaken = sceneOf(scene({ ...ROPE, motion: { offset: [0, 'sin(2*t)', 0] } }));
  const offPath = async (run) => distance((await readRows(run))[0].position, [0, Math.sin(2 * run.time), 0]);

  test('a held pin leaves its path, and glides back on release', () =>
    withSimulation(backend, shaken, async (run) => {
      run.hold(5, [1, 0, -0.5], 0.2);
      await run.step(50);
      expect(await offPath(run)).toBeLessThan(1e-6);
      expect(distance((await readRows(run))[5].position, [1, 0, -0.5])).toBeLessThan(1e-6);
      run.release(5);
      run.hold(0, [0, 0, 1], 0.2);
      await run.step(60);
      expect(distance((await readRows(run))[0].position, [0, 0, 1])).toBeLessThan(1e-6);
      const gap = await offPath(run);
      run.release(0);
      await run.step(25);
      expect(await offPath(run)).toBeCloseTo(0.75 * gap, 5);
      run.update({ ...run.scene, dt: 0.003 });
      await run.step(90);
      expect(await offPath(run)).toBeLessThan(1e-6);
    }));

  test('batches and a checkpoint change nothing', async () => {
    const releasedPin = async (run) => {
      run.hold(0, [0, 0, 0.2], 0.1);
      await run.step(20);
      run.release(0);
    };
    const whole = await withSimulation(backend, shaken, async (run) => {
      await releasedPin(run);
      await run.step(300);
      return stateHash(run);
    });
    const chunks = [];
    await withSimulation(backend, shaken, async (run) => {
      await releasedPin(run);
      for (const steps of [1, 0, 29]) await run.step(steps);
      for await (const chunk of checkpointChunks(run, backend)) chunks.push(chunk);
    });
    const resumed = await resumeSimulation(backend, await openCheckpoint(new Blob(chunks)));
    for (const steps of [63, 65, 142]) await resumed.step(steps);
    expect(await stateHash(resumed)).toBe(whole);
    resumed.dispose();
  });
});

test('validation allows for the rounding of a path far from the origin', async () => {
  const rope = { ...ROPE, from: [90.1, 0, 0], to: [91.3, 0, -1], pinned: [1, 4] };
  const bodies = [{ ...rope, motion: { offset: ['-50*t^2', 0, 0], rotationDeg: [0, 0, '90*t'] } }];
  const result = await oneStepAfter([0, 335]).run(gpuBackend, sceneOf({ forces: { gravity: {} }, bodies }));
  expect(result).toMatchObject({ passed: true });
});

test('a motion that pins cannot follow is refused, and one without pins draws a warning', () => {
  const withBody = (body) => () => sceneOf({ bodies: [body] });
  expect(withBody({ ...ROPE, motion: { offset: ['cos(t)', 0, 0] } })).toThrow(
    /bodies.0.motion: found an offset at t = 0/,
  );
  expect(withBody({ ...ROPE, motion: { rotationDeg: [0, 5, 0] } })).toThrow(/found a rotation at t = 0/);
  expect(withBody({ ...ROPE, motion: { offset: ['1/t', 0, 0] } })).toThrow(
    /bodies.0.motion.offset.0: found "1\/t"/,
  );
  const lone = { type: 'points', positions: [[0, 0, 0]], motion: {} };
  expect(withBody({ ...lone, pinned: [0] })).toThrow(/pinned particle 0, which has no link/);
  expect(withBody({ ...lone, pinned: [7] })).toThrow(/bodies.0.pinned.0: found 7/);
  expect(sceneWarnings(withBody(lone)())).toEqual([expect.stringMatching(/moves nothing/)]);
});
