import { describe, expect, test } from 'vitest';
import { cpuBackend } from '../../../src/cpu/backend.ts';
import { openCheckpoint, resumeSimulation } from '../../../src/io/checkpoint.ts';
import { withSimulation } from '../../../src/simulation/backend.ts';
import { stateHash } from '../../../src/simulation/hash.ts';
import { TEARING_BODIES } from '../../../src/validate/tearing-bodies.ts';
import { BACKENDS, gpuBackend, sceneOf, simulate } from '../../support/backends.ts';
import { checkpointOf } from '../../support/checkpoints.ts';
import { squareMesh } from '../../support/meshes.ts';

const G = 9.81;
const SOLVERS = ['iterative', 'direct'];
const CASES = BACKENDS.flatMap((backend) => SOLVERS.map((linkSolver) => [backend.kind, linkSolver, backend]));
/** Every scene has these forces, so that all share their kernels with the standard suite's. */
const forcesOf = (gravity = G) => ({ gravity: { acceleration: [0, 0, -gravity] }, drag: {} });
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const countBroken = (rows) => rows.filter(({ brokenLinks }) => brokenLinks > 0).length;

describe.each(CASES)('on the %s with the %s solver', (_, linkSolver, backend) => {
  // Two unit masses part at v on a spring of 100 N/m that breaks at 0.1 m, where it holds 0.5 J of their v²/4.
  const spring = { springConstant: 100, breakingStrain: 0.1 };
  const BODIES = {
    rope: (speed) => ({
      type: 'rope',
      particles: 20,
      to: [19, 0, 0],
      pinned: [],
      endVelocity: [speed, 0, 0],
      ...spring,
    }),
    points: (speed) => ({
      type: 'points',
      positions: [
        [0, 0, 0],
        [1, 0, 0],
      ],
      velocities: [
        [0, 0, 0],
        [speed, 0, 0],
      ],
      links: [{ pairs: [[0, 1]], ...spring }],
    }),
  };

  test('a listed spring breaks if the motion has the energy, and takes just that away', async () => {
    const bodies = [1.38, 1.45, 2].map(BODIES.points);
    const rows = await simulate(backend, { dt: 0.0002, linkSolver, forces: forcesOf(0), bodies }, 0.15);
    expect([0, 2, 4].map((first) => countBroken(rows.slice(first, first + 2)))).toEqual([0, 1, 1]);
    const [one, other] = rows.slice(4).map(({ velocity }) => velocity.x);
    expect(other - one).toBeCloseTo(Math.sqrt(2 ** 2 - 4 * 0.5), 1.7);
    expect(other + one).toBeCloseTo(2, 4);
  });

  test('the end that snaps off a rope flies on at a constant speed', async () => {
    const scene = sceneOf({ dt: 0.001, linkSolver, forces: forcesOf(0), bodies: [BODIES.rope(10)] });
    await withSimulation(backend, scene, async (simulation) => {
      await simulation.step(50);
      const early = await simulation.read();
      await simulation.step(200);
      const late = await simulation.read();
      expect([...late.brokenLinks]).toEqual([...Array(18).fill(0), 1, 0]);
      expect(late.velocity[57]).toBe(early.velocity[57]);
      // The link pulls with a force that grows evenly to 10 N in 0.01 s, and is broken within a step after that.
      expect(10 - late.velocity[57]).toBeGreaterThan(0.04);
      expect(10 - late.velocity[57]).toBeLessThan(0.07);
      simulation.reset();
      expect((await simulation.read()).brokenLinks.some(Boolean)).toBe(false);
    });
  });

  test('cloth that is torn from its pins falls freely, with no shear link, bend link or face left across the tear', async () => {
    const cloth = {
      mass: 0.01,
      breakingStrain: 0.3,
      stretch: { springConstant: 20 },
      shear: { springConstant: 5 },
      bend: { springConstant: 5 },
      pinnedAt: ['top'],
    };
    const bodies = [
      { type: 'cloth', columns: 5, rows: 5, ...cloth },
      { type: 'mesh', ...squareMesh(4, 1, 'mixed'), up: 'y', ...cloth },
    ];
    const scene = sceneOf({ dt: 0.002, linkSolver, forces: forcesOf(), bodies });
    await withSimulation(backend, scene, async (simulation) => {
      const start = await simulation.read();
      const pins = [0, 1, 2, 3, 4, 45, 46, 47, 48, 49];
      for (const pin of pins)
        simulation.moveAnchor(pin, [start.position[3 * pin], 0, start.position[3 * pin + 2] + 0.2]);
      await simulation.step(5);
      // The wind lies in the plane of the cloth, so it could push only on a face that reaches up to the pins.
      for (const pin of pins) simulation.moveAnchor(pin, [start.position[3 * pin], 5, 5]);
      const withAir = bodies.map((body) => ({ ...body, airDrag: 1 }));
      simulation.update(sceneOf({ ...scene, bodies: withAir }));
      await simulation.step(5);
      const before = await simulation.read();
      await simulation.step(100);
      const after = await simulation.read();
      for (const first of [5, 25]) {
        const gain = (axis) =>
          mean(
            Array.from(
              { length: 20 },
              (_, at) => after.velocity[3 * (first + at) + axis] - before.velocity[3 * (first + at) + axis],
            ),
          );
        expect(gain(2)).toBeCloseTo(-G * 0.2, 4);
        expect(gain(1)).toBeCloseTo(0, 6);
      }
    });
  });

  test('a run is the same in any batches and through a checkpoint, which the other backend reads too', async () => {
    const scene = sceneOf({ dt: 0.002, linkSolver, forces: forcesOf(), bodies: TEARING_BODIES });
    const [whole, broken] = await withSimulation(backend, scene, async (simulation) => {
      await simulation.step(80);
      return [await stateHash(simulation), (await simulation.read()).brokenLinks];
    });
    const [checkpoint, midway] = await withSimulation(backend, scene, async (simulation) => {
      for (const steps of [1, 7, 1, 1, 1, 1, 1, 7])
        await simulation.step(steps).then(() => simulation.read());
      return [
        await openCheckpoint(await checkpointOf(simulation, backend)),
        (await simulation.read()).brokenLinks,
      ];
    });
    for (const [first, end] of [
      [0, 73],
      [73, 136],
      [136, 156],
    ])
      expect(midway.subarray(first, end).some(Boolean)).toBe(true);
    expect(broken).not.toEqual(midway);
    const resumed = await resumeSimulation(backend, checkpoint);
    await resumed.step(60);
    expect(await stateHash(resumed)).toBe(whole);
    const other = await resumeSimulation(backend === cpuBackend ? gpuBackend : cpuBackend, checkpoint);
    expect((await other.read()).brokenLinks).toEqual(midway);
    for (const simulation of [resumed, other]) simulation.dispose();
  });

  test('a mesh falls flat through the air at the speed V tanh(g t/V), where V² = m g/(k A)', async () => {
    // A quad and a triangle that each have 1 m² to a particle, so that neither bends.
    const vertices = [
      [0, 0, 0],
      [2, 0, 0],
      [2, 2, 0],
      [0, 2, 0],
      [3, 0, 0],
      [6, 0, 0],
      [4, 2, 0],
    ];
    const body = {
      type: 'mesh',
      vertices,
      faces: [
        [0, 1, 2, 3],
        [4, 6, 5],
      ],
      mass: 0.6,
      airDrag: 1.5,
      breakingStrain: 9,
    };
    const terminal = Math.sqrt((0.6 * G) / 1.5);
    const rows = await simulate(backend, { dt: 0.0005, linkSolver, forces: forcesOf(), bodies: [body] }, 0.3);
    for (const { velocity } of rows)
      expect(-velocity.z / (terminal * Math.tanh((G * 0.3) / terminal))).toBeCloseTo(1, 2);
  });
});

test.each(SOLVERS)(
  'with the %s solver, a mesh hangs with each spring stretched by the weight below it',
  async (linkSolver) => {
    const none = { springConstant: 0 };
    const body = {
      type: 'mesh',
      ...squareMesh(4),
      up: 'y',
      pinnedAt: ['top'],
      mass: 0.1,
      stretch: { springConstant: 100 },
      shear: none,
      bend: none,
    };
    const forces = { ...forcesOf(), drag: { linear: 2 } };
    const rows = await simulate(cpuBackend, { dt: 0.001, linkSolver, forces, bodies: [body] }, 1.2);
    const sag = ((1 + 2 + 3 + 4) * 0.1 * G) / 100;
    for (const { position } of rows.slice(0, 5)) expect(-position.z / sag).toBeCloseTo(1, 1.5);
  },
);

test.each(SOLVERS)(
  'with the %s solver, a breaking strain that is not reached changes nothing',
  async (linkSolver) => {
    const [never, without] = await Promise.all(
      [1e6, undefined].map((breakingStrain) => {
        const bodies = TEARING_BODIES.map((body) => ({ ...body, breakingStrain }));
        return simulate(cpuBackend, { dt: 0.002, linkSolver, forces: forcesOf(), bodies }, 0.1);
      }),
    );
    expect(never.map(({ position }) => position)).toEqual(without.map(({ position }) => position));
  },
);

test('a hub may have any number of links that break, but a dense graph is refused', async () => {
  const positions = Array.from({ length: 80 }, (_, at) => [at, 0, 0]);
  const sceneWith = (pairs) =>
    sceneOf({ bodies: [{ type: 'points', positions, links: [{ pairs, breakingStrain: 1 }] }] });
  const pairsTo = (end) => Array.from({ length: end }, (_, other) => [end, other]);
  expect((await cpuBackend.create(sceneWith(pairsTo(79)))).count).toBe(80);
  const dense = sceneWith(positions.flatMap((_, end) => pairsTo(end)));
  await expect(async () => cpuBackend.create(dense)).rejects.toThrow('which each have over 32 links');
});
