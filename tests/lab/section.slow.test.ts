import { describe, expect, test } from 'vitest';
import { particleNear, renderSection } from '../../src/figures/section-figure.ts';
import { recordSection, sectionFormulaOf } from '../../src/lab/section/recorder.ts';
import { orbitScene, projectorOf } from '../../src/lab/section/section.ts';
import { withSimulation } from '../../src/simulation/backend.ts';
import { CROSSING_WIDTH } from '../../src/simulation/section.ts';
import { readRows } from '../../src/validate/sample.ts';
import { BACKENDS, distance, gpuBackend, sceneOf, simulate } from '../support/backends.ts';

/** x = sin(t + phase) and y = cos(√2 t), so x rises through 0 at t = 2πn − phase. The energy is 1.5. */
const well = (count: number, more = {}) => ({
  dt: 0.01,
  forces: { custom: { potential: 'x^2/2 + y^2' } },
  bodies: [
    {
      type: 'formula',
      count,
      position: ['sin(phase)', 1, 0],
      velocity: ['cos(phase)', 0, 0],
      parameters: { phase: 3 },
      uniformSpread: { phase: 2 },
    },
  ],
  ...more,
});

function section(backend, document, formula: string, seconds: number) {
  const scene = sceneOf(document);
  return withSimulation(backend, scene, async (simulation) => {
    const rows = [];
    const recorder = await recordSection(
      backend,
      simulation,
      sectionFormulaOf(formula, scene, 'Section'),
      (values) => {
        for (let at = 0; at < values.length; at += CROSSING_WIDTH) {
          const [id, time, x, y, z, vx, vy, vz, energy] = values.subarray(at);
          rows.push({ id, time, x, y, z, vx, vy, vz, energy });
        }
      },
    );
    await recorder.step(Math.round(seconds / scene.dt));
    recorder.dispose();
    return { rows, state: await readRows(simulation) };
  });
}

describe.each(BACKENDS)('on the $kind', (backend) => {
  test('each rise through zero is listed once, far within a step of its closed form, and no fall is', async () => {
    const starts = await simulate(backend, well(20), 0);
    const { rows, state } = await section(backend, well(20), 'x', 20);
    for (const [id, { position, velocity }] of starts.entries()) {
      const phase = (Math.atan2(position.x, velocity.x) + 2 * Math.PI) % (2 * Math.PI);
      const times = [1, 2, 3, 4].map((turn) => 2 * Math.PI * turn - phase).filter((time) => time < 20);
      expect(rows.filter((row) => row.id === id)).toEqual(
        times.map((time) => ({
          id,
          time: expect.closeTo(time, 3),
          x: expect.closeTo(0, 5),
          y: expect.closeTo(Math.cos(Math.SQRT2 * time), 3),
          z: 0,
          vx: expect.closeTo(1, 3),
          vy: expect.closeTo(-Math.SQRT2 * Math.sin(Math.SQRT2 * time), 2.8),
          vz: 0,
          energy: expect.closeTo(1.5, 3),
        })),
      );
    }
    const plain = await simulate(backend, well(20), 20);
    for (const [
      id,
      {
        position: { x, y, z },
      },
    ] of plain.entries())
      expect(distance(state[id].position, [x, y, z])).toBeLessThan(1e-5);
  });

  test('a formula of time gives a stroboscopic section, which ends with the flight', async () => {
    const fates = { events: [{ name: 'over', when: 't > 3.003' }] };
    const { rows } = await section(backend, well(1, { fates }), 'sin(2*pi*(t - 0.005))', 5);
    expect(rows.map(({ time }) => time)).toEqual(
      [0.005, 1.005, 2.005].map((time) => expect.closeTo(time, 4)),
    );
  });

  test("a pendulum's bob, which is linked, crosses once a period", async () => {
    const [angle, period] = [0.05, 2 * Math.PI * Math.sqrt(1 / 10) * (1 + 0.05 ** 2 / 16)];
    const pendulum = {
      dt: 0.005,
      linkSolver: 'direct',
      forces: { gravity: { acceleration: [0, 0, -10] } },
      bodies: [
        {
          type: 'points',
          positions: [
            [0, 0, 0],
            [-Math.sin(angle), 0, -Math.cos(angle)],
          ],
          pinned: [0],
          links: [{ pairs: [[0, 1]] }],
        },
      ],
    };
    const { rows } = await section(backend, pendulum, 'x', 3);
    expect(rows.map(({ id, time }) => [id, time])).toEqual(
      [0.25, 1.25].map((turns) => [1, expect.closeTo(turns * period, 2.7)]),
    );
  });
});

test('crossings that overflow the list of one dispatch are neither lost nor doubled', async () => {
  const count = 40_000;
  const { rows } = await section(gpuBackend, well(count), 'sin(2*pi*(t - 0.005)/0.04)', 0.4);
  const perParticle = new Uint8Array(count);
  for (const { id } of rows) perParticle[id]++;
  expect(new Set(perParticle)).toEqual(new Set([10]));
  expect(new Set(rows.map(({ id, time }) => 10 * id + Math.round((time - 0.005) / 0.04))).size).toBe(
    10 * count,
  );
});

test('a click on the picture finds the orbit under it, whose own scene starts where it did', async () => {
  const [scene, formulas] = [sceneOf(well(20)), ['x', 'y', '2*vy']];
  const points = projectorOf(
    scene,
    formulas,
  )(Float64Array.of(7, 1, 0, 0.5, 0, 1, -0.25, 0, 1, 9, 1, 0, -0.5, 0, 1, 0.25, 0, 1));
  const axis = { from: -1, to: 1, label: '' };
  const image = renderSection([points], formulas, [axis, axis], 120);
  expect([particleNear(image, { x: 0.7, y: 0.3 }), particleNear(image, { x: 0.3, y: 0.7 })]).toEqual([7, 9]);
  const [
    {
      position: { x, y, z },
    },
  ] = await simulate(BACKENDS[0], orbitScene(scene, 7, 2), 2);
  expect(distance((await simulate(gpuBackend, well(20), 2))[7].position, [x, y, z])).toBeLessThan(1e-4);
});
