import { describe, expect, test } from 'vitest';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { GpuBackend } from '../../src/gpu/backend.ts';
import { tuningFor } from '../../src/gpu/device/tuning.ts';
import { sceneBytes } from '../../src/gpu/particles/memory.ts';
import { linkShader } from '../../src/gpu/shaders/loader.ts';
import { specialisationOf } from '../../src/gpu/shaders/specialisation.ts';
import { openCheckpoint, resumeSimulation } from '../../src/io/checkpoint.ts';
import { withSettings } from '../../src/scene/edit.ts';
import { withSimulation } from '../../src/simulation/backend.ts';
import { gpu, gpuBackend, point, sceneOf } from '../support/backends.ts';
import { checkpointOf } from '../support/checkpoints.ts';

const extendedScene = (document) => sceneOf({ precision: 'extended', ...document });
const drag = (linear) => ({ drag: { linear } });
const bytesOf = async (simulation) =>
  new Uint8Array(await (await checkpointOf(simulation, gpuBackend)).arrayBuffer());

function after(backend, document, steps) {
  return withSimulation(backend, extendedScene(document), async (simulation) => {
    await simulation.step(steps);
    return simulation.read();
  });
}

/** In single precision this particle stands still: its step of 1.5e-5 m is under half an ULP of 300. */
const SLOW = { dt: 1e-4, forces: drag(0), bodies: point([300, 0, 0], [0.15, 0, 0]) };

describe('a free particle', () => {
  test('moves slowly far from the origin, and is not flagged', async () => {
    const { position, roundingLoss } = await after(gpuBackend, SLOW, 20_000);
    expect(position[0]).toBe(Math.fround(300.3));
    expect(roundingLoss[0]).toBe(0);
  });

  test('feels a drag of under half an ULP a step', async () => {
    const [rate, time] = [1e-5, 400];
    const document = { forces: drag(rate), bodies: point([0, 0, 0], [1.1, 0, 0]) };
    const { position, velocity } = await after(gpuBackend, document, time / 0.004);
    expect(velocity[0]).toBeCloseTo(1.1 * Math.exp(-rate * time), 6);
    expect(position[0]).toBeCloseTo((1.1 * -Math.expm1(-rate * time)) / rate, 3);
  });

  test('feels a per-step damping that rounds to a factor of 1', async () => {
    const bodies = [{ ...point([0, 0, 0], [1, 0, 0])[0], stepDamping: 2e-8 }];
    expect((await after(gpuBackend, { bodies }, 50_000)).velocity[0]).toBeCloseTo(Math.exp(-1e-3), 6);
  });

  test('keeps its speed through a change of dt, and starts afresh from a grab', async () => {
    await withSimulation(gpuBackend, extendedScene(SLOW), async (simulation) => {
      await simulation.step(10_001);
      simulation.update(extendedScene({ ...SLOW, dt: 5e-5 }));
      await simulation.step(19_998);
      expect((await simulation.read()).position[0]).toBe(Math.fround(300.3));
      simulation.hold(0, [0, 0, 0]);
      simulation.release(0);
      await simulation.step(10);
      expect([...(await simulation.read()).position]).toEqual([0, 0, 0]);
    });
  });

  test('takes its low parts through a checkpoint to the CPU and back', async () => {
    let simulation = await gpuBackend.create(extendedScene(SLOW));
    let backend = gpuBackend;
    for (const next of [cpuBackend, gpuBackend, cpuBackend]) {
      await simulation.step(1);
      const checkpoint = await openCheckpoint(await checkpointOf(simulation, backend));
      simulation.dispose();
      [simulation, backend] = [await resumeSimulation(next, checkpoint), next];
    }
    expect((await simulation.read()).position[0]).toBeCloseTo(300 + 3 * 1.5e-5, 10);
  });

  test('slides slowly along a floor, in an ensemble', async () => {
    const document = {
      dt: 1e-4,
      duration: 1,
      forces: { gravity: {} },
      colliders: [{ type: 'plane', staticFriction: 0, kineticFriction: 0 }],
      bodies: point([300, 0, 0], [0.15, 0, 0]),
      fates: {},
    };
    const grid = { columns: 1, rows: 1, sceneAt: () => extendedScene(document) };
    const { maxDistance } = await (await gpuBackend.ensembleRunner()).outcomes(grid, Uint32Array.of(0), {});
    expect(maxDistance[0]).toBeCloseTo(300.15, 3);
  });
});

describe('linked particles', () => {
  // At 4096 m an ULP is 0.5 mm, which is more than these bodies move in a step or their links stretch.
  const [x, dt] = [4096, 1e-3];
  const springs = { springConstant: 200 };
  const BODIES = {
    rope: (at) => ({
      type: 'rope',
      particles: 11,
      from: [at, 0, 0],
      to: [at + 1, 0, 0],
      pinned: [0],
      ...springs,
    }),
    graph: (at) => ({
      type: 'points',
      positions: [
        [at, 0, 0],
        [at + 0.3, 0, 0],
        [at + 0.7, 0, 0],
      ],
      pinned: [0],
      links: [
        {
          pairs: [
            [0, 1],
            [1, 2],
          ],
        },
      ],
    }),
    cloth: (at) => ({
      type: 'cloth',
      columns: 4,
      rows: 5,
      corner: [at, 0, 0],
      across: [1, 0, 0],
      down: [0, 1, 0],
      pinned: [0],
    }),
  };
  const documentOf = (body) => ({
    dt,
    forces: { gravity: { acceleration: [0.2, 0.5, -0.5] } },
    bodies: [body],
  });
  const inPasses = new GpuBackend(gpu, { maxFusedIslandSize: 0 });

  test.each([
    ['rope', gpuBackend],
    ['cloth', inPasses],
    ['graph', gpuBackend],
  ])('of a %s move far out as they do in f64, and resume exactly', async (name, backend) => {
    const document = documentOf(BODIES[name](x));
    const wanted = await after(cpuBackend, document, 400);
    await withSimulation(backend, extendedScene(document), async (simulation) => {
      await simulation.step(131);
      const resumed = await resumeSimulation(
        backend,
        await openCheckpoint(await checkpointOf(simulation, backend)),
      );
      await simulation.step(269);
      for (const steps of [1, 68, 200]) await resumed.step(steps);
      expect(await bytesOf(resumed)).toEqual(await bytesOf(simulation));
      resumed.dispose();

      const { velocity } = await simulation.read();
      const largest = (values) => Math.max(...values.map(Math.abs));
      expect(largest(wanted.velocity.map((value, at) => value - velocity[at]))).toBeLessThan(
        1e-3 * largest(wanted.velocity),
      );
    });
  });

  test('arrive exactly where they are held', async () => {
    await withSimulation(gpuBackend, extendedScene(documentOf(BODIES.rope(x))), async (simulation) => {
      await simulation.step(50);
      simulation.hold(10, [x + 1 + 2 ** -7, 0, 0], 0.1);
      await simulation.step(50);
      expect((await simulation.read()).position[30]).toBe(x + 1 + 2 ** -8);
      await simulation.step(60);
      expect((await simulation.read()).position[30]).toBe(x + 1 + 2 ** -7);
    });
  });
});

test('each rounded result of a compensated sum passes through a barrier that depends on a uniform', () => {
  // Without the barriers, lavapipe removes the compensation and fails the tests above. SwiftShader would pass them.
  const scene = extendedScene(SLOW);
  const code = linkShader({
    root: 'kernels/step',
    ...specialisationOf(scene, scene.bodies[0], tuningFor(gpu)),
  });
  const bodyOf = (name) => new RegExp(`fn ${name}\\(.*?\\{(.*?)\\}`, 's').exec(code)[1];
  expect(bodyOf('barrier')).toContain('bitcast<vec3u>(value) ^ vec3u(zero)');
  expect(bodyOf('compensatedSum')).toMatch(/sum = barrier\(.*barrier\(sum - high, zero\)/s);
  expect(code.match(/= compensatedSum\(.*/g)).toEqual(
    Array(2).fill(expect.stringMatching(/world\.opaqueZero\);$/)),
  );
});

test('a scene without the field is stored without it, and takes no more memory', () => {
  const single = sceneOf({ bodies: [{ type: 'gun', count: 1 }] });
  const extended = withSettings(single, ['precision=extended']);
  expect(single).not.toHaveProperty('precision');
  expect(sceneBytes(extended) - sceneBytes(single)).toBe(32);
  expect(() => withSettings(single, ['precision=double'])).toThrow(/one of "single", "extended"/);
});
