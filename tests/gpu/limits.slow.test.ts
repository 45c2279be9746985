import { expect, test } from 'vitest';
import { GpuBackend } from '../../src/gpu/backend.ts';
import { stepsPerDispatch, submissions } from '../../src/gpu/particles/schedule.ts';
import { tuningFor } from '../../src/gpu/device/tuning.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withCount, withSettings } from '../../src/scene/edit.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { gpu, gpuBackend, point, sceneOf } from '../support/backends.ts';
import { intercept } from '../support/spies.ts';

/** A dispatch holds 512 particles and a binding 1,024 generated ones. */
const TIGHT = { workgroupSize: 64, maxWorkgroups: 8, maxBindingBytes: 16_384 };
const HARDWARE = tuningFor({ device: gpu.device, hardware: true });

test.each([0, 1, 63, 65, 257, 513, 586, 1025, 5000])(
  'each of %d particles steps exactly once',
  async (count) => {
    const positions = Array.from({ length: count }, (_, id) => [id, 0, 0]);
    const still = { type: 'cloud', count, speed: 0, speedSpread: 0, thickness: 0 };
    const scene = sceneOf({
      dt: 1,
      forces: { gravity: { acceleration: [0, 0, 2] } },
      bodies: [{ type: 'points', positions }, still],
    });
    const simulation = await new GpuBackend(gpu, TIGHT).create(scene);
    await simulation.step(1);
    const { position } = await simulation.read();
    expect([...position.subarray(0, 3 * count)]).toEqual(positions.flatMap(([id]) => [id, 0, 1]));
    expect(position.filter((z, at) => at % 3 === 2 && z === 1)).toHaveLength(2 * count);
    expect((await simulation.countFates()).particleSteps).toBe(2 * count);
    expect(simulation.partitions).toHaveLength(Math.ceil(count / 512) + Math.ceil(count / 1024));
  },
);

test.each(['stop', 'continue', 'respawn'])(
  'under %s, one hash comes out however the work is divided',
  async (after) => {
    const bodies = [
      { type: 'edge-launch', count: 1500 },
      { type: 'cloud', count: 700, speed: 2 },
    ];
    const scene = sceneOf({ forces: { mobius: {} }, bodies, fates: { escapeRadius: 40, after } });
    const hashes = new Set();
    for (const tuning of [{}, TIGHT, HARDWARE, { submissionWork: 9000, fullDispatch: 700 }]) {
      const simulation = await new GpuBackend(gpu, tuning).create(scene);
      await simulation.step(1200);
      hashes.add(await stateHash(simulation));
    }
    expect(hashes.size).toBe(1);
  },
);

test.each([tuningFor(gpu), HARDWARE])('submissions stay within the limit on work', (tuning) => {
  for (const counts of [[1], [5, 70_000, 3, 3], [8_388_608, 8_388_608, 222_784]]) {
    const partitions = counts.map((count) => ({ count }));
    const total = counts.reduce((sum, count) => sum + count);
    const steps = stepsPerDispatch(total, tuning);
    const groups = [...submissions(partitions, steps, tuning)];
    const sizeOf = (dispatches) => dispatches.reduce((sum, { count }) => sum + count, 0);
    expect(steps).toBeGreaterThanOrEqual(64);
    expect(sizeOf(groups.flat())).toBe(total);
    for (const group of groups) {
      expect(sizeOf(group) * steps).toBeLessThanOrEqual(tuning.submissionWork);
      expect(new Set(group.map(({ partition }) => partition)).size).toBe(group.length);
    }
  }
});

test('the sum of steps carries past 32 bits', async () => {
  const scene = sceneOf({
    dt: 1,
    bodies: [1, 2, 3].flatMap(() => point([0, 0, 0], [1, 0, 0])),
    fates: { escapeRadius: 0.5 },
  });
  const simulation = await gpuBackend.create(scene);
  simulation.clock.steps = 3e9;
  await simulation.step(5);
  expect((await simulation.countFates()).particleSteps).toBe(3 * (3e9 + 1));
});

test('changing numbers compiles and allocates nothing', async () => {
  const scene = withCount(builtInScene('orbits'), 300);
  const simulation = await gpuBackend.create(scene);
  const made = [];
  for (const method of [
    'createShaderModule',
    'createComputePipeline',
    'createComputePipelineAsync',
    'createBuffer',
  ]) {
    intercept(gpu.device, method, (create, descriptor) => made.push(method) && create(descriptor));
  }
  simulation.update(
    withSettings(scene, [
      'dt=0.01',
      'forces.mobius.law=hooke',
      'forces.mobius.radius=15',
      'bodies.loops.shape=shell',
    ]),
  );
  await simulation.step(10);
  expect(made).toEqual([]);
});

test('no shader uses trigonometry', () => {
  const sources = Object.values(
    import.meta.glob('../../shaders/**/*.wgsl', { eager: true, query: '?raw', import: 'default' }),
  );
  expect(sources.length).toBeGreaterThan(20);
  expect(sources.join('\n').match(/\ba?(sin|cos|tan2?)h?\(/g)).toBeNull();
});
