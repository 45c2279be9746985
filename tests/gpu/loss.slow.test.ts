import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { GpuBackend } from '../../src/gpu/backend.ts';
import { GpuContext } from '../../src/gpu/device/context.ts';
import { runMap } from '../../src/lab/map/map.ts';
import { planMap } from '../../src/lab/map/plan.ts';
import { parseAxis } from '../../src/lab/ranges.ts';
import { planSweep, sweep } from '../../src/lab/sweep/sweep.ts';
import { openDawn } from '../../src/node/dawn.ts';
import { renderPicture } from '../../src/render/gpu/picture.ts';
import { withSimulation } from '../../src/simulation/backend.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { gpu, gpuBackend, sceneOf } from '../support/backends.ts';
import { checkpointOf } from '../support/checkpoints.ts';
import { intercept, trackBuffers } from '../support/spies.ts';

const scene = sceneOf({ duration: 1, bodies: [{ type: 'cloud', count: 70, speedUnit: 'm/s' }], fates: {} });
const stepped = (use) => (backend) =>
  withSimulation(backend, scene, async (simulation) => {
    await simulation.step(10);
    return use(simulation, backend);
  });

const JOBS = {
  'counting fates': stepped((simulation) => simulation.countFates()),
  'a hash': stepped(stateHash),
  'a checkpoint': stepped(checkpointOf),
  'a picture': stepped((simulation, backend) =>
    renderPicture(backend.gpu, simulation, { width: 16, height: 16 }),
  ),
  'a map': (backend) =>
    runMap(backend, planMap(scene, parseAxis('azimuthDeg=0:9'), parseAxis('dt=0.01:0.02'), 2)),
  'a sweep': async (backend) => {
    for await (const _ of sweep(backend, planSweep(scene, 'dt', [0.002, 0.003, 0.004])));
  },
};

describe.each(Object.keys(JOBS))('%s', (name) => {
  // `device.lost` resolves late, so that only the failed read can reveal the loss.
  test.each([0.5, 1])('fails if the device is lost at %f of its submissions', async (fraction) => {
    let left = 0;
    intercept(gpu.device.queue, 'submit', (submit, commands) => ++left && submit(commands));
    await JOBS[name](gpuBackend);
    left = Math.ceil(fraction * left);

    const { device } = await openDawn();
    Object.defineProperty(device, 'lost', { value: device.lost.then((info) => setTimeout(20, info)) });
    const { live } = trackBuffers(device);
    intercept(device.queue, 'submit', (submit, commands) => {
      if (--left === 0) device.destroy();
      submit(commands);
    });
    await expect(JOBS[name](new GpuBackend(new GpuContext(device, { borrowed: true })))).rejects.toThrow(
      'The GPU device was lost',
    );
    expect([...live].map(({ label }) => label)).toEqual([]);
  });
});
