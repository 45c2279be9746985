import { expect, test } from 'vitest';
import { GpuBackend } from '../../src/gpu/backend.ts';
import { NoAdapterError, openGpu } from '../../src/gpu/device/context.ts';
import { Uniform } from '../../src/gpu/device/uniform.ts';
import { openDawn } from '../../src/node/dawn.ts';
import { gpu, gpuBackend, point, sceneOf } from '../support/backends.ts';

const scene = sceneOf({ forces: { mobius: {} }, bodies: point([30, 0, 0]) });

test('no adapter is an error', async () => {
  await expect(openGpu({ requestAdapter: async () => null })).rejects.toThrow(NoAdapterError);
});

test('a lost device yields no result', async () => {
  const doomed = await openDawn();
  const simulation = await new GpuBackend(doomed).create(scene);
  doomed.device.destroy();
  await doomed.failed;
  for (const ask of [() => simulation.step(1), () => simulation.read(), () => simulation.countFates()]) {
    await expect(ask()).rejects.toThrow('device was lost');
  }
});

test('a disposed simulation says so', async () => {
  const simulation = await gpuBackend.create(scene);
  simulation.dispose();
  await expect(simulation.step(1)).rejects.toThrow('disposed');
});

test('a misspelt uniform member is an error', async () => {
  const { partitions } = await gpuBackend.create(scene);
  const uniform = new Uniform(gpu.device, 'args', partitions[0].kernels.spawn.shader.layouts().uniforms.args);
  expect(() => uniform.write({ fristSlot: 0 })).toThrow('but was given');
});
