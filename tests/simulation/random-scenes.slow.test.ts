import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { Solids } from '../../src/cpu/contact/solids.ts';
import { CpuSimulation } from '../../src/cpu/simulation.ts';
import { readScene, sceneText } from '../../src/io/scene-file.ts';
import { decodeShareCode, encodeShareCode } from '../../src/io/share-link.ts';
import { hasCollisions } from '../../src/scene/collisions.ts';
import { sceneWarnings } from '../../src/scene/warnings/index.ts';
import { withSimulation } from '../../src/simulation/backend.ts';
import { INVALID } from '../../src/simulation/fates.ts';
import { isApplicable } from '../../src/validate/check.ts';
import { collisionSteps } from '../../src/validate/checks/collisions.ts';
import { oneStep } from '../../src/validate/checks/one-step.ts';
import { readRows } from '../../src/validate/sample.ts';
import { gpuBackend } from '../support/backends.ts';
import { anyScene } from '../support/any-scene.ts';

/** For a longer search: SEED=7 RUNS=20 npx vitest run random-scenes */
function forAll(scenes, runs: number, check) {
  const { SEED = 1, RUNS = 1 } = process.env;
  // Shrinking would compile shaders by the hundred.
  const options = { seed: Number(SEED), numRuns: runs * Number(RUNS), endOnFailure: true };
  return fc.assert(fc.asyncProperty(scenes, check), options);
}

const isFinite = ({ x, y, z }) => [x, y, z].every(Number.isFinite);

test.each([
  [cpuBackend.kind, cpuBackend, 300],
  [gpuBackend.kind, gpuBackend, 6],
])('on the %s, any scene stays finite or reports its particles invalid', (_, backend, runs) =>
  forAll(anyScene(true), runs, (scene) =>
    withSimulation(backend, scene, async (simulation) => {
      expect(sceneWarnings(scene).join()).not.toMatch(/dt = (NaN|undefined)/);
      for (const steps of [0, 1, 40]) {
        await simulation.step(steps);
        const present = (await readRows(simulation)).filter(({ absent }) => absent !== 1);
        const valid = present.filter(({ fate }) => fate !== INVALID);
        expect(valid.filter(({ position }) => !isFinite(position))).toEqual([]);
        expect((await simulation.countFates()).fates.invalid).toBe(present.length - valid.length);
        // A velocity holds half of the next step's force, so it shows an overflow one step early.
        await simulation.step(1);
        const next = await readRows(simulation);
        // A later life that overflows respawns, and keeps the fate of the first.
        const overflows = ({ id, life }) =>
          next[id].fate === INVALID || next[id].absent === 1 || (life > 0 && next[id].life > life);
        expect(valid.filter((row) => !isFinite(row.velocity) && !overflows(row))).toEqual([]);
      }
    }),
  ),
);

/** Rounding decides the way out of two solids at once, or from metres inside one, as docs/validation.md says. */
function startsDeepInSolids(scene) {
  const surfaces = new Solids(scene.colliders, scene.forces).surfaces;
  const point = { radius: 0, travel: 0, rounding: 0 };
  return new CpuSimulation(scene).particles.some(({ position, linked }) => {
    const gaps = surfaces.map((surface) => surface.measure(point, position)).filter((gap) => gap < 0);
    return gaps.length > 1 || (linked && gaps[0] < -5);
  });
}

test('any scene takes the same step on both backends', () =>
  forAll(anyScene(), 6, async (scene) => {
    fc.pre(!startsDeepInSolids(scene));
    const outcome = await (hasCollisions(scene) ? collisionSteps(12) : oneStep).run(gpuBackend, scene);
    // A scene with nothing to compare is discarded, and does not count as a run.
    fc.pre(isApplicable(outcome));
    expect(outcome).toMatchObject({ passed: true });
  }));

test('any scene survives a share link and a file', () =>
  forAll(anyScene(true), 100, async (scene) => {
    expect(await decodeShareCode(await encodeShareCode(scene))).toEqual(scene);
    expect(readScene(Buffer.from(sceneText(scene)))).toEqual(scene);
  }));
