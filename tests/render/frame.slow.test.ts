import { expect, test } from 'vitest';
import { Renderer } from '../../src/render/gpu/renderer.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withCount } from '../../src/scene/edit.ts';
import { gpu, gpuBackend, sceneOf } from '../support/backends.ts';
import { offscreen } from '../support/picture.ts';
import { intercept } from '../support/spies.ts';

const renderer = await Renderer.create(gpu);
const { texture } = offscreen(gpu.device, 128, 64);
const CREATE_METHODS = Object.keys(GPUDevice.prototype).filter((name) =>
  /^create(?!CommandEncoder)/.test(name),
);

test.each([
  ['free particles', withCount(builtInScene('orbits'), 1000)],
  ['ropes', sceneOf({ forces: { mobius: {} }, bodies: [{ type: 'ropes', count: 1024 }] })],
  ['cloth', builtInScene('flag')],
])(
  'running frames of %s, with their fate counts, allocate nothing and wait for nothing',
  async (_, scene) => {
    const simulation = await gpuBackend.create(scene);
    const frame = () => {
      simulation.enqueueSteps(2);
      renderer.draw(texture, simulation, scene.view);
    };
    frame();
    await simulation.countFates();

    expect(CREATE_METHODS).toEqual(
      expect.arrayContaining(['createBuffer', 'createTexture', 'createBindGroup']),
    );
    const calls = [];
    const spy = (owner, name) => intercept(owner, name, (call, ...rest) => calls.push(name) && call(...rest));
    for (const name of CREATE_METHODS) spy(gpu.device, name);
    spy(GPUTexture.prototype, 'createView');
    spy(GPUBuffer.prototype, 'mapAsync');
    for (let reading = 0; reading < 2; reading++) {
      const [counts, steps] = [simulation.countFates(), simulation.steps];
      // The counts cannot arrive before this function yields, so these frames cannot have waited for them.
      frame();
      frame();
      expect(simulation.steps).toBe(steps + 4);
      expect((await counts).particleSteps).toBe(steps * simulation.count);
    }
    expect(calls).toEqual(['mapAsync', 'mapAsync']);
    simulation.dispose();
  },
);
