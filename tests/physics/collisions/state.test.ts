import { describe, expect, test } from 'vitest';
import { cpuBackend } from '../../../src/cpu/backend.ts';
import { sceneBytes } from '../../../src/gpu/particles/memory.ts';
import { openCheckpoint, resumeSimulation } from '../../../src/io/checkpoint.ts';
import { planMap } from '../../../src/lab/map/plan.ts';
import { runEnsemble } from '../../../src/lab/run-ensemble.ts';
import { sceneWarnings } from '../../../src/scene/warnings/index.ts';
import { withSimulation } from '../../../src/simulation/backend.ts';
import { stateHash } from '../../../src/simulation/hash.ts';
import { overall } from '../../../src/lab/statistics.ts';
import { COLLIDING } from '../../../src/validate/fixtures.ts';
import { readRows } from '../../../src/validate/sample.ts';
import { BACKENDS, gpuBackend, sceneOf } from '../../support/backends.ts';
import { checkpointOf } from '../../support/checkpoints.ts';
import { balls } from './support.ts';

describe.each(BACKENDS)('collisions on the $kind', (backend) => {
  test('a checkpoint keeps the loads of the contacts, also for the other backend', async () => {
    await withSimulation(backend, sceneOf(COLLIDING), async (simulation) => {
      await simulation.step(60);
      const checkpoint = await openCheckpoint(await checkpointOf(simulation, backend));
      const same = await resumeSimulation(backend, checkpoint, { maxPartitionSize: 150 });
      const other = await resumeSimulation(backend === cpuBackend ? gpuBackend : cpuBackend, checkpoint);
      for (const each of [simulation, same, other]) await each.step(1);
      const [ours, theirs] = [await readRows(simulation), await readRows(other)];
      expect(
        Math.max(...ours.map(({ velocity }, id) => velocity.distanceTo(theirs[id].velocity))),
      ).toBeLessThan(2e-3);
      for (const each of [simulation, same]) await each.step(20);
      expect(await stateHash(same)).toBe(await stateHash(simulation));
      for (const each of [same, other]) each.dispose();
    });
  });
});

const HEAD_ON = {
  positions: [
    [0, 0, 0],
    [1, 0, 0],
  ],
  velocities: [
    [2, 0, 0],
    [0, 0, 0],
  ],
};

test('a sweep runs colliding particles together, and a map refuses them', async () => {
  const fates = { events: [{ name: 'struck', when: 'x > 1.5' }] };
  const scene = sceneOf(balls({ restitution: 1 }, HEAD_ON, { fates, duration: 1 }));
  const counts = overall(await runEnsemble(cpuBackend, scene));
  // Alone, the first would get there at 0.75 s. The second is struck at 0.45 s.
  expect(counts.fates).toEqual([1, 0, 1, 0]);
  expect(counts.measures.flightTime.most).toBeCloseTo(0.7, 3);
  const axis = (path) => ({ path, from: 0.001, to: 0.002 });
  expect(() => planMap(scene, axis('dt'), axis('duration'), 4)).toThrow(/a map flies each one alone/);
});

test('a body opts out, and only colliding particles take more memory', async () => {
  const scene = sceneOf(balls({}, { ...HEAD_ON, collides: false }));
  await withSimulation(cpuBackend, scene, async (simulation) => {
    await simulation.step(500);
    expect((await readRows(simulation))[0].position.x).toBeCloseTo(2, 9);
  });
  const cloud = (body) => sceneOf({ collisions: {}, bodies: [{ type: 'cloud', count: 1e6, ...body }] });
  expect(sceneBytes(cloud({}))).toBe(48e6);
  expect(sceneBytes(cloud({ particleRadius: 0.1 }))).toBeLessThanOrEqual(200e6);
});

test('scenes past the limits of collisions are refused', () => {
  const cloud = (count, particleRadius) => ({ type: 'cloud', count, particleRadius });
  expect(() => sceneOf({ collisions: {}, bodies: [cloud(5e6, 1)] })).toThrow(
    /5000000 colliding particles.*at most 4000000/,
  );
  expect(() => sceneOf({ collisions: {}, bodies: [cloud(9, 1), cloud(9, 0.01)] })).toThrow(
    /100 times the least radius.*sphere collider/,
  );
});

test('a scene is warned if nothing can collide, or if a start can skip a hit', () => {
  const warningsOf = (body) => sceneWarnings(sceneOf(balls({}, { ...HEAD_ON, ...body })));
  expect(warningsOf({})).toEqual([]);
  expect(warningsOf({ radius: 0 })).toEqual([expect.stringContaining('nothing collides')]);
  expect(warningsOf({ radius: 0.001 })).toEqual([
    expect.stringMatching(/pass through .* dt = 0.0005 would do/),
  ]);
});
