import { expect, test } from 'vitest';
import { Renderer } from '../../src/render/gpu/renderer.ts';
import { withSimulation } from '../../src/simulation/backend.ts';
import { gpu, gpuBackend, sceneOf } from '../support/backends.ts';
import { squareMesh } from '../support/meshes.ts';
import { COLOURS, offscreen, pixelAt } from '../support/picture.ts';

const renderer = await Renderer.create(gpu);
const target = offscreen(gpu.device, 640, 360);
/** Looks down on the origin, with +X to the right and +Y up, at 100 pixels a metre. */
const camera = { distance: 1.8 / Math.tan(Math.PI / 9), azimuthDeg: -90, elevationDeg: 90 };
const weak = { springConstant: 0, breakingStrain: 0.2 };
const cloth = {
  breakingStrain: 0.2,
  stretch: { springConstant: 0 },
  shear: { springConstant: 0 },
  bend: { springConstant: 0 },
};
const line = [-1, 0, 1].map((x) => [x, 0.4, 0]);

test.each([
  [
    'a cloth',
    { type: 'cloth', columns: 3, rows: 3, corner: [-1, 1, 0], across: [2, 0, 0], down: [0, -2, 0], ...cloth },
  ],
  ['a mesh', { type: 'mesh', ...squareMesh(2, 2, 'mixed'), position: [-1, -1, 0], ...cloth }],
  ['a rope', { type: 'rope', particles: 3, from: line[0], to: line[2], ...weak }],
  [
    'listed links',
    {
      type: 'points',
      positions: line,
      links: [
        {
          pairs: [
            [0, 1],
            [1, 2],
          ],
          ...weak,
        },
      ],
    },
  ],
])('%s is drawn whole, and then without what has torn', async (_, body) => {
  // The forces are those of the tests of tearing, whose kernels this shares.
  const forces = { gravity: { acceleration: [0, 0, 0] }, drag: {} };
  const scene = sceneOf({ forces, bodies: [body], view: { camera, colorBy: 'plain' } });
  await withSimulation(gpuBackend, scene, async (simulation) => {
    const areLit = async () => {
      renderer.draw(target.texture, simulation, scene.view);
      const picture = await target.read();
      return [-0.5, 0.5].map((x) => !COLOURS.dark(...pixelAt(picture, 320 + 100 * x, 140)));
    };
    expect(await areLit()).toEqual([true, true]);
    const { position, count } = await simulation.read();
    for (let id = 2; id < count; id += 3) simulation.hold(id, [2, position[3 * id + 1], 0]);
    await simulation.step(1);
    expect(await areLit()).toEqual([true, false]);
  });
});
