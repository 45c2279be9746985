import { describe, expect, test } from 'vitest';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { uniforms } from '../../src/cpu/common/random.ts';
import { Vec3 } from '../../src/cpu/common/vector.ts';
import { CpuSimulation } from '../../src/cpu/simulation.ts';
import { ESCAPED, FLYING, INVALID } from '../../src/simulation/fates.ts';
import { BACKENDS, simulate, gpuBackend, sceneOf } from '../support/backends.ts';

/** Per cent escaped and still flying after 300 s at dt = 0.004, from 6,000 launches a cell. */
const TABLE = [
  ...[50, 80, 100, 113, 150].map((gm) => [['walk', 'run'], gm, 0, 0]),
  [['jump'], 50, 95.0, 0],
  [['jump'], 80, 0.2, 89.5],
  [['jump'], 100, 0, 0],
  [['running-jump'], 50, 92.9, 0],
  [['running-jump'], 80, 88.5, 0],
  [['running-jump'], 100, 74.4, 7.1],
  [['running-jump'], 113, 9.0, 3.8],
  [['running-jump'], 150, 12.7, 1.5],
] as [string[], number, number, number][];

async function percentages(backend, exits, gm, count, dt = 0.004) {
  const rows = await simulate(
    backend,
    { dt, forces: { mobius: { gm } }, bodies: [{ type: 'edge-launch', count, exits }], fates: {} },
    300,
  );
  expect(rows.filter(({ fate }) => fate === INVALID)).toEqual([]);
  return [ESCAPED, FLYING].map((fate) => (100 * rows.filter((row) => row.fate === fate).length) / count);
}

/** Four standard errors of the difference between the two samples, and one launch. */
function margin(percent: number, count: number, otherCount = 6000) {
  return 4 * Math.sqrt(percent * (100 - percent) * (1 / count + 1 / otherCount)) + 100 / count;
}

describe.each(BACKENDS)('$kind', (backend) => {
  const count = backend.kind === 'gpu' ? 3000 : 200;

  test.each(TABLE)(
    '%j at gm = %d: %d per cent escape and %d still fly',
    async (exits, gm, escaped, flying) => {
      const found = await percentages(backend, exits, gm, count);
      expect(Math.abs(found[0] - escaped)).toBeLessThanOrEqual(margin(escaped, count));
      expect(Math.abs(found[1] - flying)).toBeLessThanOrEqual(margin(flying, count));
    },
  );

  test('the jump at gm = 150 depends on dt: none escape at 1/60, 3 per cent at 0.02 and 7.5 at 0.008', async () => {
    const found = [];
    // Each count is large enough that no escapes at all would be outside the margin.
    for (const [dt, escaped, fewest] of [
      [1 / 60, 0, 0],
      [0.02, 3, 1000],
      [0.008, 7.5, 400],
    ]) {
      const launches = Math.max(count, fewest);
      const [percent] = await percentages(backend, ['jump'], 150, launches, dt);
      // The reference is given to the nearest per cent.
      expect(Math.abs(percent - escaped)).toBeLessThanOrEqual(0.5 + margin(escaped, launches));
      found.push(percent);
    }
    expect(found[0]).toBeLessThan(found[1]);
    expect(found[1]).toBeLessThan(found[2]);
  });
});

// By symmetry these jumps are all one chaotic flight, so the exact figure does not survive any rounding.
test('the jump at gm = 113 loses none in f64, and on the GPU as many as f64 starts that are 10 µm off', async () => {
  expect(await percentages(cpuBackend, ['jump'], 113, 100)).toEqual([0, 0]);

  const count = 1500;
  const perturbed = new CpuSimulation(
    sceneOf({
      forces: { mobius: { gm: 113 } },
      bodies: [{ type: 'edge-launch', count, exits: ['jump'] }],
      fates: {},
    }),
  );
  for (const particle of perturbed.particles)
    particle.position.add(new Vec3(...uniforms(particle, 1).map((u) => 2 * u - 1)), 1e-5);
  await perturbed.step(75_000);
  const expected = (100 * (await perturbed.countFates()).fates.escaped) / count;
  const [found] = await percentages(gpuBackend, ['jump'], 113, 3000);
  expect(expected).toBeGreaterThan(0);
  expect(Math.abs(found - expected)).toBeLessThanOrEqual(margin(expected, 3000, count));
});
