import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as library from '../../src/library/node.ts';
import { NoAdapterError } from '../../src/gpu/device/context.ts';
import { host } from '../../src/library/backends.ts';
import { openDawn } from '../../src/node/dawn.ts';
import { gpu, point } from '../support/backends.ts';
import { intercept, trackBuffers } from '../support/spies.ts';

const { createSimulation, sweep } = library;
const { device } = gpu;
const falling = {
  version: 1,
  dt: 0.01,
  duration: 1,
  forces: { gravity: { acceleration: [0, 0, -10] } },
  colliders: [{ type: 'plane' }],
  bodies: [...point([1, 2, 20]), { ...point([0, 0, 4])[0], name: 'low' }],
  fates: {},
};
/** For the tests that open a device, where contact would take seconds to compile. */
const unhindered = { ...falling, colliders: [] };
const circular = { version: 1, bodies: [] };
circular.bodies.push(circular);
const DOWN = 'forces.gravity.acceleration.2';

test('exports no more than is documented', async () => {
  expect(Object.keys(library).toSorted().join(' ')).toBe(
    'aim builtInScene builtInSceneNames createSimulation createView map parseScene readMesh readTable resume solve sweep validate writeCheckpoint writeTable',
  );
  const simulation = await createSimulation(falling, { backend: 'cpu' });
  expect(Object.keys(simulation).toSorted().join(' ')).toBe(
    'accuracy adapter backend count device dispose fates hold moveAnchor positionBuffers read release reset scene set step steps time write',
  );
  expect(Object.keys(await simulation.read()).join(' ')).toBe(
    'firstId count position velocity life fate fateTime maxDistance turns',
  );
});

test('each call gives a new copy of a built-in scene', async () => {
  library.builtInSceneNames().length = 0;
  expect(library.builtInSceneNames()).toContain('throw');
  const original = structuredClone(library.builtInScene('throw'));
  library.builtInScene('throw').bodies[0].positions[0][0] = 99;
  expect(library.builtInScene('throw')).toEqual(original);
  expect(
    (await createSimulation(library.builtInScene('orbits', { count: 70 }), { backend: 'cpu' })).count,
  ).toBe(70);
});

describe.each([{ device }, { backend: 'cpu' }])('with options %#', (options) => {
  test('steps, takes new numbers, reads and resets', async () => {
    const simulation = await createSimulation(falling, options);
    await simulation.step(99);
    await simulation.step();
    expect(await simulation.fates()).toEqual({ flying: 1, landed: 1, escaped: 0, invalid: 0 });
    simulation.set({ 'forces.gravity.acceleration': Float32Array.of(2, 0, 0), dt: 0.02 });
    await simulation.step(50);
    expect([simulation.steps, simulation.time]).toEqual([150, 2]);
    // The last move is kept, so the new force acts from half a step earlier.
    expect([...(await simulation.read({ count: 1 })).position]).toEqual(
      [2.02, 2, 5.1].map((x) => expect.closeTo(x, 3)),
    );
    expect((await simulation.read({ firstId: 1 })).fateTime[0]).toBeCloseTo(Math.sqrt(0.8), 3);
    simulation.set({ dt: null });
    simulation.reset();
    expect([simulation.time, simulation.scene.dt, (await simulation.read()).position[2]]).toEqual([
      0, 0.004, 20,
    ]);
  });

  test('refuses bad arguments, and changes nothing', async () => {
    const simulation = await createSimulation(falling, options);
    const calls = [
      [() => simulation.step(1.5), 'steps: found 1.5; allowed: a whole number'],
      [() => simulation.step('3'), 'steps: found "3"'],
      [() => simulation.set('dt', 1), 'changes: found "dt"; allowed: values by path'],
      [() => simulation.set(new Map()), 'changes: found a Map'],
      [() => simulation.set({ forces: new Map([['gravity', {}]]) }), 'forces: found a Map'],
      [() => simulation.set({ dt: 1, 'forces.gravty': {} }), 'Did you mean "gravity"?'],
      [() => simulation.set({ dt: 1, 'bodies.low.mass': -1 }), 'bodies.1.mass: found -1'],
      [() => simulation.set({ dt: undefined }), 'dt: found nothing'],
      [() => simulation.set({ dt: 1, seed: 2 }), 'Create a new one'],
      [() => simulation.read({ first: 1 }), 'Did you mean "firstId"?'],
      [
        () => simulation.read({ firstId: 1, count: 2 }),
        'range.count: found 2; allowed: a whole number from 0 to 1',
      ],
      [() => simulation.hold(2, [0, 0, 0]), 'id: found 2'],
      [() => simulation.hold(0, { x: 0 }), 'position: found an object; allowed: a list of 3 numbers'],
      [() => simulation.hold(0, [0, 0, 0], '1'), 'seconds: found "1"'],
      [() => simulation.release(0, [0, NaN, 0]), 'velocity.1: found NaN'],
      [() => simulation.hold(0, [1e300, 0, 0]), 'The position is'],
      [() => simulation.moveAnchor(0, [0, 0, 0]), 'has no anchor'],
    ];
    for (const [call, message] of calls)
      await expect(async () => call()).rejects.toMatchObject({
        name: 'InputError',
        message: expect.stringContaining(message),
      });
    expect(() => (simulation.scene.forces.gravity.acceleration[2] = 0)).toThrow('read only');
    expect([simulation.steps, simulation.scene]).toEqual([0, library.parseScene(falling)]);
    simulation.dispose();
    simulation.dispose();
    for (const method of ['step', 'read', 'fates', 'reset', 'positionBuffers'])
      await expect(async () => simulation[method]()).rejects.toThrow('has been disposed');
  });

  test('sweeps, and stops when told to', async () => {
    const onProgress = vi.fn<(fraction: number) => void>();
    const rows = await sweep(falling, DOWN, Float64Array.of(-1, -10, -50), { ...options, onProgress });
    expect(rows.map(({ value, shares }) => [value, shares.landed.value])).toEqual([
      [-1, 0],
      [-10, 0.5],
      [-50, 1],
    ]);
    expect(onProgress).toHaveBeenLastCalledWith(1);
    const controller = new AbortController();
    const stopping = {
      ...options,
      signal: controller.signal,
      onProgress: () => controller.abort(new Error('enough')),
    };
    await expect(sweep(falling, DOWN, [-1, -2], stopping)).rejects.toThrow('enough');
  });
});

test.each([
  [() => createSimulation(), 'scene: found nothing'],
  [() => createSimulation({ ...falling, dt: 1n }), 'dt: found 1n'],
  [() => createSimulation(Promise.resolve(falling)), 'scene: found a promise'],
  [() => createSimulation(circular), 'bodies.0.bodies.0'],
  [() => createSimulation(falling, device), 'options: found an object'],
  [() => createSimulation(falling, { devise: device }), 'Did you mean "device"?'],
  [() => createSimulation(falling, { device: Promise.resolve(device) }), 'has not been awaited'],
  [() => createSimulation(falling, { device: null }), 'options.device: found null'],
  [() => createSimulation(falling, { device, backend: 'cpu' }), 'allowed: one of them'],
  [() => createSimulation(falling, { backend: 'webgl' }), 'allowed: auto, gpu, cpu'],
  [async () => library.builtInScene('orbitz'), 'Did you mean "orbits"?'],
  [async () => library.builtInScene(0), 'name: found 0'],
  [async () => library.builtInScene('orbits', 9), 'options: found 9'],
  [async () => library.builtInScene('orbits', { count: '9' }), 'options.count: found "9"'],
  [() => library.createView('#canvas'), 'canvas: found "#canvas"'],
  [() => sweep(falling, ['dt'], [1]), 'path: found a list of 1'],
  [() => sweep(falling, DOWN, '1,2'), 'values: found "1,2"'],
  [() => sweep(falling, DOWN, []), 'found 0 values'],
  [() => sweep(falling, DOWN, [1], { signal: new AbortController() }), 'allowed: an AbortSignal'],
])('bad input is an InputError (%#)', async (call, message) => {
  await expect(call()).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(message),
  });
});

test("a caller's device outlives the simulation and the caller's own errors, and keeps no buffer", async () => {
  const { device: own } = await openDawn();
  onTestFinished(() => own.destroy());
  const { live } = trackBuffers(own);
  const destroy = vi.spyOn(own, 'destroy');
  const simulation = await createSimulation(unhindered, { device: own });
  const noticed = new Promise((resolve) => own.addEventListener('uncapturederror', resolve));
  own.addEventListener('uncapturederror', (event) => event.preventDefault());
  own.createSampler({ maxAnisotropy: 0 });
  await simulation.step();
  await noticed;
  await simulation.step();
  simulation.positionBuffers()[0].buffer.destroy();
  await expect(simulation.step()).rejects.toThrow(/The GPU reported an error.*destroyed/s);
  simulation.dispose();
  await sweep(unhindered, DOWN, [-1], { device: own });
  expect([destroy.mock.calls.length, live.size]).toEqual([0, 0]);
  own.destroy();
  await expect(createSimulation(falling, { device: own })).rejects.toThrow('device was lost');
});

test('a device of its own is destroyed at the end, even amid a step, and after a failure', async () => {
  const opened = [];
  intercept(host, 'openGpu', async (open) => opened[opened.push(await open()) - 1]);
  const simulation = await createSimulation(unhindered);
  const stepping = simulation.step(100_000);
  simulation.dispose();
  await expect(stepping).rejects.toThrow('has been disposed');
  const tooWide = { version: 1, bodies: [{ type: 'cloth', columns: 4000, rows: 4000 }] };
  await expect(createSimulation(tooWide)).rejects.toThrow('at most');
  const losses = await Promise.all(opened.map((context) => context.device.lost));
  expect(losses.map(({ reason }) => reason)).toEqual(['destroyed', 'destroyed']);
});

test('without an adapter, auto says that it takes the CPU, and gpu throws', async () => {
  intercept(host, 'openGpu', () => Promise.reject(new NoAdapterError('None.')));
  const warnings = [];
  intercept(console, 'warn', (_, text) => warnings.push(text));
  const simulation = await createSimulation(falling);
  expect([simulation.backend, ...warnings]).toEqual(['cpu', expect.stringContaining('Falling back')]);
  expect(() => simulation.positionBuffers()).toThrow('runs on the CPU');
  await expect(createSimulation(falling, { backend: 'gpu' })).rejects.toThrow(NoAdapterError);
});
