import { openAsBlob, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { uniforms } from '../../src/cpu/common/random.ts';
import { openCheckpoint, resumeSimulation } from '../../src/io/checkpoint.ts';
import { readScene } from '../../src/io/scene-file.ts';
import { decodeShareCode } from '../../src/io/share-link.ts';
import { withSettings } from '../../src/scene/edit.ts';
import { columnsFor } from '../../src/simulation/columns.ts';
import { savedColumnsOf } from '../../src/simulation/saved-state.ts';
import { BACKENDS } from '../support/backends.ts';
import { columnsOf } from '../support/checkpoints.ts';

const at = (name: string) => `tests/fixtures/v1/${name}`;
const [defaults, states] = ['defaults', 'states'].map((name) =>
  JSON.parse(readFileSync(at(`${name}.json`), 'utf8')),
);
const scene = readScene(readFileSync(at('scene.json')));

/** Describes each value in which two states differ by more than the tolerance. */
function apart(found, wanted, tolerance: number) {
  return Object.keys(wanted).flatMap((name) =>
    wanted[name].flatMap((value, index) => {
      const other = found[name][index];
      const agrees =
        value === null || other === null ? value === other : Math.abs(value - other) <= tolerance;
      return agrees ? [] : `${name}[${index}] is ${other} for ${value}`;
    }),
  );
}
/** The fixtures have nine digits. At 50 m, an f32 position is good to 4e-6 m, and a linked velocity to that over dt. */
const TOLERANCE = { cpu: 1e-6, gpu: 1e-2 };

test('a scene and its link mean what they meant', async () => {
  expect(scene).toMatchObject(defaults);
  expect(await decodeShareCode(readFileSync(at('link.txt'), 'utf8').trim().slice(1))).toEqual(scene);
});

test('the random generator is unchanged', () => {
  const drawn = uniforms({ seed: 4_000_000_000, bodyIndex: 3, index: 123_456_789, life: 7 }, 2);
  expect(drawn.map((value) => value * 2 ** 24)).toEqual([13497440, 15020003, 1089676, 14993087]);
});

describe.each(BACKENDS)('on the $kind', (backend) => {
  test('particles start where they did', async () => {
    const found = await columnsOf(await backend.create(scene));
    expect(apart(found, states.start, TOLERANCE[backend.kind])).toEqual([]);
  });

  test('particles that had stopped keep their fates', async () => {
    const simulation = await resumeSimulation(
      backend,
      await openCheckpoint(await openAsBlob(at('stopped.checkpoint'))),
    );
    await simulation.step(5);
    const lost = [null, null, null];
    const wanted = {
      fate: [1, 3],
      fateTime: [0.25, 0.4],
      position: [3, 0, 0, ...lost],
      velocity: [0, 0, -4, ...lost],
    };
    expect(apart(await columnsOf(simulation), wanted, 1e-5)).toEqual([]);
    expect(await simulation.countFates()).toMatchObject({ moving: 0, particleSteps: 3 + 4 });
  });

  test.each(['cpu', 'gpu'])("the %s's checkpoint opens whole, and goes on as it did", async (kind) => {
    const checkpoint = await openCheckpoint(await openAsBlob(at(`${kind}.checkpoint`)));
    expect(checkpoint).toMatchObject({ backend: kind, steps: 110, scene: withSettings(scene, ['dt=0.003']) });
    const simulation = await resumeSimulation(backend, checkpoint);
    const tolerance = Math.max(TOLERANCE[kind], TOLERANCE[backend.kind]);
    expect(simulation.time).toBeCloseTo(0.43, 12);
    expect(apart(await columnsOf(simulation), states.saved, tolerance)).toEqual([]);
    await simulation.step(20);
    expect(apart(await columnsOf(simulation), states.later, tolerance)).toEqual([]);
  });
});

describe('the optional columns', () => {
  const folder = 'tests/fixtures/v1-columns';
  const recorded = JSON.parse(readFileSync(`${folder}/states.json`, 'utf8'));
  const open = async (file: string) => openCheckpoint(await openAsBlob(`${folder}/${file}`));

  test.each(Object.keys(recorded))('%s opens whole, and goes on as it did', async (file) => {
    const { saved, later } = recorded[file];
    const simulation = await resumeSimulation(cpuBackend, await open(file));
    const names = Object.keys(saved);
    expect(apart(await columnsOf(simulation, names), saved, TOLERANCE.cpu)).toEqual([]);
    await simulation.step(5);
    expect(apart(await columnsOf(simulation, names), later, TOLERANCE.cpu)).toEqual([]);
  });

  test('are each in some fixture', async () => {
    const checkpoints = await Promise.all(Object.keys(recorded).map(open));
    const stored = [scene, ...checkpoints.map((checkpoint) => checkpoint.scene)].flatMap((each) =>
      each.bodies.flatMap((body) => savedColumnsOf(each, body).map(({ name }) => name)),
    );
    expect(new Set(stored)).toEqual(new Set(columnsFor('checkpoint').map(({ name }) => name)));
  });
});
