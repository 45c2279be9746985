import { expect, test } from 'vitest';
import { Renderer } from '../../src/render/gpu/renderer.ts';
import { gpu, gpuBackend, point, sceneOf } from '../support/backends.ts';
import { COLOURS, offscreen, pixelAt, colourFractions } from '../support/picture.ts';

const floor = { forces: { gravity: {} }, colliders: [{ type: 'plane' }] };
const ball = (velocity: number[], more = {}) => ({
  ...point([0, 0, 0.5], velocity)[0],
  radius: 0.5,
  rolls: true,
  ...more,
});

const [renderer, target] = [await Renderer.create(gpu), offscreen(gpu.device, 640, 360)];

async function pictureOf(document, seconds: number, camera) {
  const simulation = await gpuBackend.create(
    sceneOf({ ...document, view: { camera: { azimuthDeg: -90, elevationDeg: 90, ...camera } } }),
  );
  await simulation.step(seconds / 0.004);
  renderer.draw(target.texture, simulation, simulation.scene.view);
  simulation.dispose();
  return target.read();
}

test.each([
  [1, 0],
  [0, -1],
  [-0.6, 0.8],
])('seen from above, the stripe comes up behind a ball that rolls along %f, %f', async (x, y) => {
  // An eighth of a turn, at 100 pixels to the radius.
  const travel = Math.PI / 8;
  const camera = { target: [x * travel, y * travel, 0.5], distance: 0.9 / Math.tan(Math.PI / 9) };
  const picture = await pictureOf({ ...floor, bodies: [ball([x * travel, y * travel, 0])] }, 1, camera);
  const along = (pixels: number) => pixelAt(picture, 320 + pixels * x, 180 - pixels * y);
  expect(COLOURS.dark(...along(82))).toBe(true);
  expect(Math.min(...along(20))).toBeGreaterThan(150);
  expect(COLOURS.blue(...along(-50))).toBe(true);
});

test('balls hide one another as spheres do, and a whole cloud of them is drawn', async () => {
  const distant = await pictureOf(
    {
      bodies: [
        ball([0, 0, 0], {
          positions: [
            [0, 0, 0],
            [0.8, 0, 0.2],
          ],
          velocities: undefined,
        }),
      ],
    },
    0,
    { distance: 50 },
  );
  const close = await pictureOf(
    {
      bodies: [
        ball([0, 0, 0], {
          positions: [
            [0, 0, 0],
            [0.45, 0, 0.05],
          ],
          velocities: undefined,
        }),
      ],
    },
    0,
    { distance: 2.5 },
  );
  // The nearer ball's square covers the other's pole, but its surface there is lower.
  expect(COLOURS.dark(...pixelAt(close, 320, 180))).toBe(true);
  expect(colourFractions(close).dark).toBeLessThan(0.95);
  expect(colourFractions(distant).dark).toBeGreaterThan(0.99);
  const many = await pictureOf(
    { bodies: [{ type: 'cloud', count: 4000, particleRadius: 1, rolls: true }] },
    0,
    { distance: 120 },
  );
  expect(colourFractions(many).dark).toBeLessThan(0.85);
});
