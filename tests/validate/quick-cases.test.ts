// A short run of the features whose own tests are all in slow files, so that the quick run has them too.
import { expect, test } from 'vitest';
import { downsized } from '../../src/scene/downsize.ts';
import { isApplicable } from '../../src/validate/check.ts';
import { accumulatedRounding } from '../../src/validate/checks/accumulated-rounding.ts';
import { adaptiveFlights } from '../../src/validate/checks/adaptive-flights.ts';
import { diagnostics } from '../../src/validate/checks/diagnostics.ts';
import { oneStepAfter } from '../../src/validate/checks/one-step.ts';
import { shortFlights } from '../../src/validate/checks/short-flights.ts';
import { standardSuite } from '../../src/validate/standard-suite.ts';
import { gpuBackend } from '../support/backends.ts';

/** A small version of a standard case. Each further body would compile kernels of its own. */
function firstBodyOf(name: string) {
  const { scene } = standardSuite().find((each) => each.name === name);
  return downsized({ ...scene, bodies: scene.bodies.slice(0, 1) }, 100);
}

async function outcomeOf(check, scene) {
  const result = await check.run(gpuBackend, scene);
  return { ...result, isApplicable: isApplicable(result) };
}
const AGREES = { passed: true, isApplicable: true };

test.each([
  ['Sun, attractors and thrust', shortFlights(200)],
  ['a solid strip, a mesh and colliders that move', shortFlights(100)],
  ['extended precision', accumulatedRounding(2 ** 12)],
  ['edge launches, adaptive', adaptiveFlights(32, 5000)],
  ['emitters', shortFlights(200)],
  ['moving pins', shortFlights(200)],
  ['a mesh, and links that break, iterative', oneStepAfter([60])],
])('the GPU agrees with the reference on the first body of "%s"', async (name, check) => {
  expect(await outcomeOf(check, firstBodyOf(name))).toMatchObject(AGREES);
});

test('the GPU agrees with the reference on events, a section and the energy error', async () => {
  const scene = { ...firstBodyOf('starts, events and records by formula'), records: ['energy'] };
  expect(await outcomeOf(diagnostics, scene)).toMatchObject(AGREES);
});
