import { expect, onTestFinished, test } from 'vitest';
import { linkCount } from '../../src/scene/bodies/index.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { shortFlights } from '../../src/validate/checks/short-flights.ts';
import { readRows, separation } from '../../src/validate/sample.ts';
import { BACKENDS, gpu, gpuBackend, sceneOf } from '../support/backends.ts';
import { intercept, trackBuffers } from '../support/spies.ts';

test('17 million particles run, in 48 bytes each and none on the host', async () => {
  const count = 17_000_000;
  const scene = sceneOf({ forces: { mobius: {} }, bodies: [{ type: 'edge-launch', count }], fates: {} });
  const buffers = trackBuffers(gpu.device);
  const hostBytes = () => process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers;
  gc();
  const before = hostBytes();
  const simulation = await gpuBackend.create(scene);
  expect(buffers.bytes() / count).toBeCloseTo(48, 2);
  expect((hostBytes() - before) / count).toBeLessThan(2);

  const outcome = await shortFlights(4).run({ create: async () => simulation }, scene);
  expect(outcome).toMatchObject({
    passed: true,
    summary: expect.stringContaining('17000000 particles in 3 buffers'),
  });
  expect(buffers.live.size).toBe(0);
});

test('a cloth of 1024 × 1024 runs within 32 bytes a link, and its far corner moves as a small one does', async () => {
  let bytes = 0;
  intercept(gpu.device, 'createBuffer', (create, descriptor) => {
    bytes += descriptor.size;
    return create(descriptor);
  });
  const cornerOf = async (side: number) => {
    const span = (side - 1) / 64;
    const cloth = {
      type: 'cloth',
      columns: side,
      rows: side,
      pinnedAt: ['bottom-right'],
      velocity: [1, 2, 3],
    };
    const placed = { corner: [-span, -span, 0], across: [span, 0, 0], down: [0, span, 0] };
    const simulation = await gpuBackend.create(
      sceneOf({ iterations: 2, forces: { gravity: {} }, bodies: [{ ...cloth, ...placed }] }),
    );
    onTestFinished(() => simulation.dispose());
    await simulation.step(1);
    const rows = await readRows(simulation, [{ firstId: side * side - 4, count: 4 }]);
    return { links: linkCount(simulation.scene.bodies[0]), positions: rows.map(({ position }) => position) };
  };
  const large = await cornerOf(1024);
  // All but what the particles would take without links.
  expect((bytes - 48 * 1024 ** 2) / large.links).toBeLessThan(32);
  const small = await cornerOf(64);
  expect(large.positions).toEqual(small.positions);
  // The pin holds its neighbour back from the 12 mm that it would rise alone.
  expect(small.positions[2].z).toBeGreaterThan(0.001);
  expect(small.positions[2].z).toBeLessThan(0.011);
});

test('a large cloth follows the reference as each of its losses is turned on and off', async () => {
  const sceneWith = (losses: object) => {
    const sheet = {
      type: 'cloth',
      across: [1, 0, 0],
      down: [0, 1, 0],
      columns: 91,
      rows: 92,
      mass: 0.01,
      pinnedAt: ['top'],
      velocity: [0, 1, 1],
    };
    return sceneOf({ dt: 0.001, bodies: [{ ...sheet, stretch: { springConstant: 100 }, ...losses }] });
  };
  const simulations = await Promise.all(BACKENDS.map((backend) => backend.create(sceneWith({}))));
  const endsWith = async (losses: object) => {
    const ends = [];
    for (const simulation of simulations) {
      simulation.update(sceneWith(losses));
      simulation.reset();
      await simulation.step(10);
      ends.push((await simulation.read()).position);
    }
    return ends;
  };
  const gap = (one, other) => one.reduce((most, value, at) => Math.max(most, Math.abs(value - other[at])), 0);
  const [lossless] = await endsWith({});
  for (const losses of [
    { airDrag: 2000 },
    { bend: { springConstant: 10, damping: 3 } },
    {},
    { shear: { springConstant: 100, innerFriction: 1 } },
  ]) {
    const [reference, found] = await endsWith(losses);
    expect(gap(reference, found)).toBeLessThan(1e-5);
    expect(gap(reference, lossless) > 1e-3).toBe(Object.keys(losses).length > 0);
  }
  for (const simulation of simulations) simulation.dispose();
});

test('32,768 ropes of 32 keep their length in the Möbius field, however they are split', async () => {
  const scene = sceneOf({ forces: { mobius: {} }, bodies: [{ type: 'ropes', count: 2 ** 20, length: 3.1 }] });
  const hashes = [];
  for (const maxPartitionSize of [Infinity, 400_001]) {
    const simulation = await gpuBackend.create(scene, { maxPartitionSize });
    await simulation.step(3);
    const last = await readRows(simulation, [{ firstId: 2 ** 20 - 2, count: 2 }]);
    expect(separation(last[0].position, last[1].position)).toBeCloseTo(0.1, 4);
    expect(last[1].displacement.length()).toBeGreaterThan(0);
    hashes.push(await stateHash(simulation));
    simulation.dispose();
  }
  expect(hashes[1]).toBe(hashes[0]);
});

test('a million running jumps hold no duplicates, and seed 2 is no shifted copy of seed 1', async () => {
  const keys = new Uint32Array(4e6);
  for (const seed of [1, 2]) {
    const bodies = [{ type: 'edge-launch', count: 1e6, exits: ['running-jump'] }];
    const simulation = await gpuBackend.create(sceneOf({ seed, forces: { mobius: {} }, bodies }));
    const { position, velocity } = await simulation.read();
    simulation.dispose();
    // Equal starts give equal 64-bit keys, which are far cheaper to sort than strings are to hash.
    const [x, v] = [position, velocity].map((values) => new Uint32Array(Float32Array.from(values).buffer));
    for (let id = 0; id < 1e6; id++) {
      const at = 2 * (1e6 * (seed - 1) + id);
      keys[at] = x[3 * id] ^ Math.imul(v[3 * id], 0x9e3779b1);
      keys[at + 1] = x[3 * id + 1] ^ Math.imul(v[3 * id + 2], 0x9e3779b1);
    }
  }
  const sorted = new BigUint64Array(keys.buffer).sort();
  expect(sorted.filter((key, at) => key === sorted[at + 1])).toHaveLength(0);
});
