import { expect, onTestFinished, test } from 'vitest';
import { renderPicture } from '../../src/render/gpu/picture.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withCount } from '../../src/scene/edit.ts';
import { gpu, gpuBackend, point, sceneOf } from '../support/backends.ts';
import { COLOURS, pixelAt, colourFractions } from '../support/picture.ts';
import { trackBuffers } from '../support/spies.ts';

async function started(scene) {
  const simulation = await gpuBackend.create(scene);
  onTestFinished(() => simulation.dispose());
  return simulation;
}

test.each([
  ['dots', withCount(builtInScene('orbits'), 2000)],
  ['single pixels', withCount(builtInScene('orbits'), 100_000)],
  ['solids', builtInScene('table')],
])('tiles of %s join without a seam, and leave no buffer', async (_, scene) => {
  const [simulation, size] = [await started(scene), { width: 501, height: 333 }];
  const buffers = trackBuffers(gpu.device);
  const whole = await renderPicture(gpu, simulation, size);
  const tiled = await renderPicture(gpu, simulation, size, { maxPixels: 50_000 });
  // The outermost pixels differ, since tiles also draw what lies just outside the picture.
  let differing = 0;
  for (let y = 8; y < size.height - 8; y++)
    for (let x = 8; x < size.width - 8; x++)
      if (pixelAt(whole, x, y).some((value, at) => Math.abs(value - pixelAt(tiled, x, y)[at]) > 12))
        differing++;
  expect(differing).toBeLessThan(size.height / 3);
  expect([colourFractions(whole).dark < 0.99, buffers.live.size]).toEqual([true, 0]);
});

test('a poster beyond the binding limit has the colours and brightness of a screenful', async () => {
  const simulation = await started(withCount(builtInScene('orbits'), 20_000));
  const screen = colourFractions(await renderPicture(gpu, simulation, { width: 1920, height: 1080 }));
  const poster = colourFractions(await renderPicture(gpu, simulation, { width: 3200, height: 1800 }));
  for (const colour of ['blue', 'orange', 'violet', 'dark'])
    expect(poster[colour] / screen[colour]).toBeCloseTo(1, 0.7);
});

test('a picture wider than a texture shows its middle in the middle', async () => {
  const simulation = await started(sceneOf({ bodies: point([0, 0, 0]) }));
  const picture = await renderPicture(gpu, simulation, { width: 9000, height: 40 });
  expect([4400, 4500].map((x) => COLOURS.blue(...pixelAt(picture, x, 20)))).toEqual([false, true]);
});

test.each([undefined, 30_000])(
  'the last steps leave their trails (tiles of %s pixels)',
  async (maxPixels) => {
    const camera = { distance: 50, azimuthDeg: -90, elevationDeg: 90 };
    const simulation = await started(
      sceneOf({ dt: 0.1, bodies: point([0, 0, 0], [5, 0, 0]), view: { trails: 5, camera } }),
    );
    const picture = await renderPicture(
      gpu,
      simulation,
      { width: 320, height: 180 },
      { steps: 20, maxPixels },
    );
    const lit = [140, 170, 205, 230].map((x) => COLOURS.orange(...pixelAt(picture, x, 90)));
    expect([simulation.steps, lit]).toEqual([20, [false, true, true, false]]);
  },
);

test('a size beyond the limit is refused, and so is a simulation that moves meanwhile', async () => {
  const simulation = await started(sceneOf({ bodies: point([0, 0, 0]) }));
  await expect(renderPicture(gpu, simulation, { width: 16_385, height: 1 })).rejects.toThrow('1 to 16384');
  const options = { maxPixels: 10_000, onProgress: () => simulation.enqueueSteps(1) };
  await expect(renderPicture(gpu, simulation, { width: 200, height: 100 }, options)).rejects.toThrow(
    'changed',
  );
});
