import { describe, expect, test } from 'vitest';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { GpuBackend } from '../../src/gpu/backend.ts';
import { checkpointChunks, openCheckpoint, resumeSimulation } from '../../src/io/checkpoint.ts';
import { EXPORT_FORMATS } from '../../src/io/export.ts';
import { presentStateTable } from '../../src/io/write/present.ts';
import { historyOf } from '../../src/lab/history.ts';
import { planMap } from '../../src/lab/map/plan.ts';
import { requireEnsembleScene } from '../../src/lab/run-ensemble.ts';
import { bodySize } from '../../src/scene/bodies/index.ts';
import { withCount } from '../../src/scene/edit.ts';
import { withSimulation } from '../../src/simulation/backend.ts';
import { readBlocks } from '../../src/simulation/blocks.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { readRows } from '../../src/validate/sample.ts';
import { suiteFor } from '../../src/validate/suite.ts';
import { validate } from '../../src/validate/validate.ts';
import { BACKENDS, gpu, gpuBackend, sceneOf, simulate } from '../support/backends.ts';

const G = 10;
/** Every scene has gravity, which may be too weak to matter, so that the GPU's kernels are shared. */
const flow = (emitter, rest = {}, g = 1e-30) => ({
  dt: 0.01,
  forces: { gravity: { acceleration: [0, 0, -g] } },
  bodies: [{ type: 'emitter', shape: 'point', ...emitter }],
  ...rest,
});
const present = (rows) => rows.filter(({ absent }) => !absent);
const presentIn = async (simulation) => present(await readRows(simulation));
const sorted = (values) => values.toSorted((a, b) => a - b);
const gapsOf = (values) => sorted(values).flatMap((value, at, all) => (at > 0 ? value - all[at - 1] : []));
const worst = (values, expected) => Math.max(...values.map((value) => Math.abs(value - expected)));

/** Particles fall for 1 s from 5 m up, and live for 1.5 s. */
const falling = (after) =>
  flow(
    { rate: 100, lifetime: 1.5, position: [1, 0, 5] },
    { fates: { after, events: [{ name: 'down', when: 'z < 0', fate: 'landed' }] } },
    G,
  );

describe.each(BACKENDS)('an emitter on the $kind', (backend) => {
  test.each([0.001, 0.0137, 0.25, 0.9])('has each particle on its parabola at dt = %s', async (dt) => {
    const [rate, lifetime, start] = [173, 0.9, 0.21];
    const steps = Math.round(2.7 / dt);
    const document = flow({ rate, lifetime, start, velocity: [3, 0, 4] }, { dt }, G);
    const rows = await simulate(backend, document, steps * dt);
    expect(rows).toHaveLength(156);
    const ages = Array.from({ length: 500 }, (_, birth) => steps * dt - start - birth / rate);
    expect(present(rows)).toHaveLength(ages.filter((age) => age > 0 && age < lifetime).length);
    for (const { id, life, position, velocity } of present(rows)) {
      const age = ages[life * rows.length + id];
      expect(Math.hypot(position.x - 3 * age, position.z - (4 - (G * age) / 2) * age)).toBeLessThan(2e-4);
      expect(Math.hypot(velocity.x - 3, velocity.z - (4 - G * age))).toBeLessThan(3e-4);
    }
  });

  test('stays even across a change of dt', () =>
    withSimulation(backend, sceneOf(flow({ rate: 70, lifetime: 2, velocity: [7, 0, 0] })), async (run) => {
      await run.step(317);
      run.update({ ...run.scene, dt: 0.083 });
      await run.step(11);
      const rows = await presentIn(run);
      expect(rows).toHaveLength(140);
      expect(worst(gapsOf(rows.map(({ position }) => position.x)), 0.1)).toBeLessThan(1e-4);
    }));

  test('stays even after four billion steps', async () => {
    const [steps, rate, size] = [4e9, 3001, 3001];
    const scene = sceneOf(flow({ rate, lifetime: 1, velocity: [1, 0, 0] }));
    await withSimulation(backend, scene, async (fresh) => {
      const saved = await openCheckpoint(new Blob(await chunksOf(checkpointChunks(fresh, backend))));
      async function* states() {
        for await (const state of saved.states())
          yield { ...state, counter: state.counter.fill(steps / 100) };
      }
      await fresh.restore({ steps, epochStep: 0, epochTime: 0 }, states());
      await fresh.step(150);
      const places = (await presentIn(fresh)).map(({ position }) => position.x);
      expect(places).toHaveLength(size);
      expect(worst(gapsOf(places), 1 / rate)).toBeLessThan(0.02 / rate);
    });
  });

  test('pours for its duration, and counts only the particles that are there', async () => {
    const scene = sceneOf(flow({ rate: 100, lifetime: 3, start: 1, duration: 2 }));
    expect(bodySize(scene.bodies[0])).toBe(200);
    await withSimulation(backend, scene, async (run) => {
      for (const flying of [0, 0, 100, 200, 200, 100, 0, 0]) {
        expect((await run.countFates()).fates).toEqual({ flying, landed: 0, escaped: 0, invalid: 0 });
        const absent = (await readRows(run)).filter((row) => row.absent);
        expect(absent).toHaveLength(200 - flying);
        expect(absent.every(({ position, fate }) => Number.isNaN(position.x) && fate === 0)).toBe(true);
        await run.step(100);
      }
    });
  });

  test('ends a flow of several lives with its last birth, and takes any lifetime', async () => {
    const count = async (emitter, seconds) => present(await simulate(backend, flow(emitter), seconds)).length;
    expect(await count({ rate: 100, lifetime: 1, duration: 2.3 }, 3)).toBe(30);
    expect(await count({ rate: 100, lifetime: 1e38, duration: 0.5 }, 3)).toBe(50);
    expect(await count({ rate: 1e-9, lifetime: 4e9 }, 3)).toBe(0);
    expect(await count({ rate: 100, start: 2 ** 32 / 100 }, 3)).toBe(0);
  });

  test.each([
    ['stop', { flying: 100, landed: 50 }],
    ['respawn', { flying: 100, landed: 0 }],
  ])('gives each life a fate of its own under %s', (after, counts) =>
    withSimulation(backend, sceneOf(falling(after)), async (run) => {
      await run.step(420);
      expect((await run.countFates()).fates).toMatchObject(counts);
      const rows = await presentIn(run);
      expect(Math.min(...rows.map(({ position }) => position.z))).toBeGreaterThan(-1e-3);
      for (const { id, life, fateTime } of rows.filter(({ fate }) => fate === 1))
        expect(fateTime).toBeCloseTo((150 * life + id) / 100 + 1, 3);
    }),
  );

  test('does not depend on batches, and resumes from a checkpoint on either backend', async () => {
    const scene = sceneOf(falling('stop'));
    const whole = await withSimulation(backend, scene, async (run) => {
      await run.step(400);
      return { hash: await stateHash(run), rows: await readRows(run) };
    });
    const saved = await withSimulation(backend, scene, async (run) => {
      for (const steps of [1, 0, 2, 97, 1, 19]) await run.step(steps);
      return openCheckpoint(new Blob(await chunksOf(checkpointChunks(run, backend))));
    });
    for (const other of BACKENDS) {
      const resumed = await resumeSimulation(other, saved, { maxPartitionSize: 64 });
      expect((await resumed.countFates()).fates).toMatchObject({ flying: 100, landed: 20, invalid: 0 });
      await resumed.step(280);
      expect((await stateHash(resumed)) === whole.hash).toBe(other === backend);
      for (const { id, life, fate, position } of await readRows(resumed)) {
        expect(whole.rows[id]).toMatchObject({ life, fate });
        expect(position.distanceTo(whole.rows[id].position)).toBeLessThan(1e-3);
      }
      resumed.dispose();
    }
  });

  test('cannot be grabbed while absent, and is removed on time while held', () =>
    withSimulation(backend, sceneOf(flow({ rate: 1, lifetime: 1.5 })), async (run) => {
      await run.step(50);
      for (const id of [0, 1]) run.hold(id, [1, 2, 3]);
      await run.step(10);
      expect(await presentIn(run)).toMatchObject([{ id: 0, position: { x: 1 } }]);
      await run.step(100);
      expect(await presentIn(run)).toMatchObject([{ id: 1, position: { x: 0 } }]);
    }));

  // Each measure is uniform from 0 to 1 in an evenly filled shape. The spacing is the cube root or the square root of a
  // particle's share of it.
  test.each([
    ['disc', {}, ({ x, y }) => (x * x + y * y) / 4, Math.sqrt((4 * Math.PI) / 400)],
    ['sphere', {}, (point) => (point.length() / 2) ** 3, Math.cbrt((32 * Math.PI) / 3 / 400)],
    ['sphere', {}, (point) => point.z / point.length() / 2 + 0.5, 0],
    ['box', { size: [2, 2, 2] }, ({ z }) => z / 2 + 0.5, Math.cbrt(8 / 400)],
    ['box', { size: [2, 0, 2] }, ({ z }) => z / 2 + 0.5, Math.sqrt(4 / 400)],
  ])('fills a %s %o evenly, with its births apart', async (shape, fields, measure, spacing) => {
    const rows = await simulate(backend, flow({ shape, radius: 2, rate: 400, lifetime: 1, ...fields }), 2.5);
    const points = rows.map(({ position }) => position);
    expect(
      worst(
        sorted(points.map(measure)).map((value, at) => value - at / 400),
        0,
      ),
    ).toBeLessThan(0.03);
    const nearest = points.flatMap((one, at) => points.slice(0, at).map((other) => one.distanceTo(other)));
    // Among random places the nearest two would be some 0.04 of the spacing apart in a plane, and 0.1 in space.
    expect(nearest.reduce((a, b) => Math.min(a, b))).toBeGreaterThan(0.35 * spacing);
  });

  test('faces a disc along the velocity, and fills the cone of its spread', async () => {
    const emitter = { shape: 'disc', rate: 4e5, lifetime: 0.01, velocity: [3, 0, 4], spreadDeg: 60 };
    const rows = await simulate(backend, flow(emitter), 0.01);
    const along = ({ x, z }) => (3 * x + 4 * z) / 5;
    const cosines = rows.map(({ velocity }) => along(velocity) / 5);
    expect(
      worst(
        rows.map(({ velocity }) => velocity.length()),
        5,
      ),
    ).toBeLessThan(1e-5);
    expect(
      worst(
        sorted(cosines).map((value, at) => value - at / 8000),
        0.5,
      ),
    ).toBeLessThan(0.015);
    expect(
      worst(
        rows.map(({ position }) => along(position)),
        0.025,
      ),
    ).toBeLessThan(0.0251);
  });
});

async function chunksOf(chunks) {
  const all = [];
  for await (const chunk of chunks) all.push(chunk);
  return all;
}

test("a hardware GPU's kernel gives the software adapter's flow", async () => {
  const hardware = new GpuBackend(gpu, { runsBothBranches: false, maxFastPathSteps: 0 });
  const [found, expected] = [
    await simulate(hardware, falling('stop'), 4),
    await simulate(gpuBackend, falling('stop'), 4),
  ];
  expect(found).toEqual(expected);
});

test('an emitter passes validation with a tether, drag, records and a floor', async () => {
  const emitter = { shape: 'sphere', rate: 40, lifetime: 0.9, position: [2, 1, 2], velocity: [1, 0, -3] };
  const scene = sceneOf({
    duration: 1,
    precision: 'extended',
    records: ['energy'],
    forces: { gravity: {}, drag: { linear: 0.5 } },
    colliders: [{ type: 'plane', restitution: 0.5 }],
    bodies: [{ type: 'emitter', ...emitter, spreadDeg: 30, elasticity: 1, particleRadius: 0.1, rolls: true }],
  });
  const { findings } = await validate(gpuBackend, suiteFor('emitter', scene));
  expect(findings.filter(({ passed }) => !passed)).toEqual([]);
});

test.each([0, 30])(
  'a state after %i steps has rows and cells only for the particles that are there',
  (steps) => {
    const bodies = [
      { type: 'emitter', rate: 100, lifetime: 1 },
      ...(steps > 0 ? [{ type: 'rope', particles: 2 }] : []),
    ];
    return withSimulation(cpuBackend, sceneOf({ dt: 0.01, bodies }), async (run) => {
      await run.step(steps);
      const table = await presentStateTable({
        scene: run.scene,
        count: run.count,
        blocks: () => readBlocks(run),
      });
      const [group] = await chunksOf(table.rowGroups());
      const ids = steps > 0 ? [...Array(30).keys(), 100, 101] : [];
      expect([table.rows, ...group.attributes[0].values]).toEqual([ids.length, ...ids]);
      expect(group.attributes[1].values.some(Number.isNaN)).toBe(false);
      expect(table.cells.map((cells) => [cells.count, cells.rowAt(0, 0)])).toEqual(
        steps > 0
          ? [
              [30, 0],
              [1, 30],
            ]
          : [],
      );
      for (const format of Object.values(EXPORT_FORMATS))
        expect(await chunksOf(format.chunks(table, { scene: run.scene }))).not.toEqual([]);
    });
  },
);

test('a count sets the rate', () => {
  const [body] = withCount(sceneOf(flow({ rate: 100, lifetime: 0.7 })), 1234).bodies;
  expect([bodySize(body), body.lifetime]).toEqual([1234, 0.7]);
});

test('a lifetime under a step is refused, and so is an emitter in the laboratory', async () => {
  expect(() => sceneOf(flow({ lifetime: 0.001 }))).toThrow(
    /lifetime: found 0.001; allowed: at least one step/,
  );
  const [scene, refusal] = [sceneOf(falling('stop')), /bodies.0: found an emitter/];
  expect(() => requireEnsembleScene(scene)).toThrow(refusal);
  await expect(historyOf(cpuBackend, { ...scene, fates: undefined })).rejects.toThrow(refusal);
  const axes = ['dt', 'fates.escapeRadius'].map((path) => ({ path, from: 0.1, to: 0.2 }));
  expect(() => planMap(scene, axes[0], axes[1], 4)).toThrow(refusal);
});
