import { expect, onTestFinished, test } from 'vitest';
import { GpuBackend } from '../../src/gpu/backend.ts';
import { runEnsemble } from '../../src/lab/run-ensemble.ts';
import { planSweep, sceneAt, sweep } from '../../src/lab/sweep/sweep.ts';
import { gpu, gpuBackend, sceneOf } from '../support/backends.ts';
import { intercept, trackBuffers } from '../support/spies.ts';

const scene = sceneOf({
  dt: 0.02,
  duration: 20,
  forces: { mobius: {} },
  bodies: [{ type: 'edge-launch', count: 256 }],
  fates: { escapeRadius: 40 },
});
const planOf = (length) =>
  planSweep(
    scene,
    'forces.mobius.gm',
    Array.from({ length }, (_, at) => 50 + 10 * at),
  );

async function rowsOf(...parameters) {
  const rows = [];
  for await (const row of sweep(...parameters)) rows.push(row);
  return rows;
}

/** Firefox has answered the GPU's promises every 100 ms. This holds them back until the host is idle, and counts those round trips. */
function answerInRounds() {
  const [rounds, asked] = [{ count: 0 }, []];
  const answer = async () => {
    for (let seen = 0; seen < asked.length; await new Promise(setImmediate))
      await Promise.allSettled(asked.slice(0, (seen = asked.length)).map(async ({ work }) => work));
    rounds.count++;
    for (const { work, resolve } of asked.splice(0)) resolve(work);
  };
  const delay = (call, ...parameters) =>
    new Promise((resolve) => asked.push({ work: call(...parameters), resolve }) === 1 && void answer());
  intercept(GPUBuffer.prototype, 'mapAsync', delay);
  intercept(gpu.device.queue, 'onSubmittedWorkDone', delay);
  intercept(gpu.device, 'popErrorScope', delay);
  return async (work) => {
    rounds.count = 0;
    await work();
    return rounds.count;
  };
}

test('eight values of a sweep wait for under twice the round trips of one, and give the rows that each gives alone', async () => {
  const [plan, alone] = [planOf(8), []];
  for (const value of plan.values)
    alone.push({ value, statistics: await runEnsemble(gpuBackend, sceneAt(plan, { value })) });
  // The page's laboratory deepens the queue so, where round trips are slow.
  const backend = new GpuBackend(gpu, { submissionsInFlight: 8 });
  const roundTrips = answerInRounds();
  const forOne = await roundTrips(() => rowsOf(backend, planOf(1)));
  const forEight = await roundTrips(async () => expect(await rowsOf(backend, plan)).toEqual(alone));
  expect([forOne, forEight < 2 * forOne]).toEqual([4, true]);
});

test('a sweep of long flights keeps few submissions in flight', async () => {
  const plan = {
    ...planOf(8),
    scene: { ...scene, duration: 1000, fates: { ...scene.fates, escapeRadius: 1e9 } },
  };
  const { queue } = gpu.device;
  let [submitted, done, most] = [0, 0, 0];
  intercept(queue, 'submit', (submit, commands) => {
    most = Math.max(most, ++submitted - done);
    return submit(commands);
  });
  intercept(queue, 'onSubmittedWorkDone', (wait) => {
    const upTo = submitted;
    return wait().then(() => void (done = Math.max(done, upTo)));
  });
  await rowsOf(gpuBackend, plan);
  expect(submitted).toBeGreaterThan(600);
  expect(most).toBeLessThanOrEqual(64);
});

test('twenty batches of steps, or a reading of many buffers, wait for few round trips', async () => {
  const simulation = await gpuBackend.create(scene, { maxPartitionSize: 16 });
  onTestFinished(() => simulation.dispose());
  const roundTrips = answerInRounds();
  expect(await roundTrips(() => simulation.step(20 * 1024))).toBeLessThanOrEqual(5);
  expect(await roundTrips(() => simulation.read())).toBe(1);
});

test('values side by side queue no more work than one, and the first is done first', async () => {
  // A submission is one round of 128 steps.
  const backend = new GpuBackend(gpu, { submissionWork: 256 * 128, submissionsInFlight: 2 });
  const drifting = {
    ...planOf(8),
    scene: { ...scene, duration: 200, fates: { ...scene.fates, escapeRadius: 1e9 } },
  };
  drifting.scene.bodies = sceneOf({ bodies: [{ type: 'cloud', count: 256, radius: 900 }] }).bodies;
  let [queued, most, fraction] = [0, 0, 0];
  intercept(gpu.device.queue, 'onSubmittedWorkDone', (wait) => {
    most = Math.max(most, ++queued);
    return wait().finally(() => queued--);
  });
  const rows = sweep(backend, drifting, { onProgress: (done) => (fraction = done) });
  await rows.next();
  await rows.return();
  // Two rounds and their counts, and a first count for each value.
  expect(most).toBeLessThanOrEqual(2 * 2 + 8);
  expect(fraction).toBeLessThan(0.5);
});

test('a sweep reports rising progress, holds two batches at most, and frees them however it ends', async () => {
  const { live, bytes } = trackBuffers(gpu.device);
  const backend = new GpuBackend(gpu, { flightsPerBatch: 256 });
  const [fractions, held] = [[], new Set()];
  const onProgress = (fraction) => {
    fractions.push(fraction);
    held.add([...live].filter(({ label }) => label === 'positions').length);
  };
  await rowsOf(backend, planOf(5), { onProgress });
  expect([fractions, fractions.at(-1)]).toEqual([
    fractions.toSorted((one, other) => one - other),
    expect.closeTo(1, 9),
  ]);
  expect(Math.max(...held)).toBe(2);

  for await (const _ of sweep(gpuBackend, planOf(12))) break;
  expect(bytes()).toBe(0);
  const stop = new AbortController();
  const stopping = { signal: stop.signal, onProgress: () => stop.abort(new Error('enough')) };
  await expect(rowsOf(gpuBackend, planOf(12), stopping)).rejects.toThrow('enough');
  expect(bytes()).toBe(0);
});
