// Each scene has too few particles for validation to excuse one, so the backends must treat every contact alike.
import { expect, test } from 'vitest';
import { oneStep } from '../../src/validate/checks/one-step.ts';
import { shortFlights } from '../../src/validate/checks/short-flights.ts';
import { describeFinding } from '../../src/validate/report.ts';
import { validate } from '../../src/validate/validate.ts';
import { gpuBackend, sceneOf } from '../support/backends.ts';

const sphere = (center, radius, restitution) => ({ type: 'sphere', center, radius, restitution });
const capsule = (from, to, radius, restitution) => ({ type: 'capsule', from, to, radius, restitution });

test.each([
  {
    name: 'slides along the floor into a sphere',
    settings: { dt: 0.04, seed: 6 },
    gun: { position: [0, 0, 1], particleRadius: 0.3 },
    colliders: [
      { type: 'plane', restitution: 0.273 },
      sphere([-1.996, 1.972, 0], 1.9924, 0),
      sphere([-0.016, -1.984, 0.014], 0.1133, 0.073),
    ],
  },
  {
    name: 'slides down one capsule into another',
    settings: { dt: 0.002, seed: 2 },
    gun: { position: [0, 0, 5], particleRadius: 0.3 },
    colliders: [
      { type: 'plane' },
      capsule([1.02, -0.064, 0.016], [-1.996, -0.488, 4.084], 0.8651, 0.816),
      capsule([-0.084, -1.992, 0.1], [0.66, 0.4, 3.97], 0.9943, 0),
    ],
  },
  {
    name: 'starts in a sphere, on its way out',
    settings: { dt: 0.002, seed: 968 },
    gun: { position: [0, 0, 1], particleRadius: 0.05 },
    colliders: [
      { type: 'plane' },
      capsule([-1.112, -1.984, 1.126], [-1.908, -1.496, 4.092], 0.05855, 1),
      sphere([0.368, 1.016, 1.436], 1.4509, 0.003),
    ],
  },
])('a correct GPU passes where a particle $name', async ({ name, settings, gun, colliders }) => {
  const scene = sceneOf({
    ...settings,
    colliders,
    forces: { gravity: {} },
    bodies: [{ type: 'gun', count: 8, speed: 1, elevationDeg: -80, spreadDeg: 30, ...gun }],
    fates: { after: 'continue' },
  });
  const { findings } = await validate(gpuBackend, [{ name, scene, checks: [oneStep, shortFlights(500)] }]);
  expect(findings.map(describeFinding)).toEqual([expect.stringMatching(/^ok/), expect.stringMatching(/^ok/)]);
});
