import { expect, test } from 'vitest';
import { CpuSimulation } from '../../src/cpu/simulation.ts';
import { withFraming } from '../../src/render/camera.ts';
import { countChannels, drawListOf } from '../../src/render/canvas/draw-list.ts';
import { readChannels } from '../../src/render/gpu/channels.ts';
import { preparePainting } from '../../src/render/gpu/painting.ts';
import { Renderer } from '../../src/render/gpu/renderer.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withCount, withSettings } from '../../src/scene/edit.ts';
import { withSimulation } from '../../src/simulation/backend.ts';
import { gpu, gpuBackend, point, sceneOf } from '../support/backends.ts';
import { COLOURS, offscreen, pixelAt } from '../support/picture.ts';

/** Draws a scene's start on the GPU, and returns the picture with both readings of its channels. */
function drawn(scene, view = scene.view) {
  return withSimulation(gpuBackend, scene, async (simulation) => {
    const [renderer, target] = [await Renderer.create(gpu), offscreen(gpu.device, 128, 64)];
    await preparePainting(gpu, simulation, scene);
    renderer.draw(target.texture, simulation, view);
    const [count, list] = await Promise.all(
      ['count', 'list'].map((what) => readChannels(gpu, renderer, simulation, what)),
    );
    renderer.dispose();
    return { counts: count.values, channels: list.values, picture: await target.read() };
  });
}

const orbits = withCount(builtInScene('orbits'), 20_000);

test.each([
  ['at the start', [], [14_000, 6000]],
  ['with the streams hidden', ['bodies.streams.hidden=true'], [14_000, 0]],
  // The streams have 1.32 times the strip's escape speed, and far less than the Sun's.
  ['under a Sun', ['forces.sun={}'], [14_000, 6000]],
])(
  '%s, the first scene counts its rings and loops as bound, and its streams as not',
  async (_, settings, expected) => {
    const scene = withSettings(orbits, settings);
    const all = [...expected, 0, 0, 0, 0];
    expect([(await drawn(scene)).counts, countChannels(new CpuSimulation(scene))]).toEqual([all, all]);
  },
);

test("a ramp counts each particle at its nearest stop, and lists the bodies' particles in order", async () => {
  const bodies = [0, 1.4, 1.6, 9].flatMap((speed) => point([0, 0, 0], [speed, 0, 0]));
  const scene = sceneOf({ bodies, view: { colorBy: 'speed', topSpeed: 3 } });
  const { counts, channels } = await drawn(scene);
  expect([counts, countChannels(new CpuSimulation(scene))]).toEqual([
    [1, 1, 1, 1, 0, 0],
    [1, 1, 1, 1, 0, 0],
  ]);
  expect(channels).toEqual([0, 1.4, 1.6, 3].map((channel) => expect.closeTo(channel, 1)));
});

const camera = { distance: 8, azimuthDeg: -90, elevationDeg: 0 };

test('each body has a colour of its own, and the framing moves the picture', async () => {
  const scene = sceneOf({
    bodies: [...point([0, 0, 0]), ...point([2.912, 0, 0])],
    view: { camera, colorBy: 'body' },
  });
  const { picture } = await drawn(scene, withFraming(scene, { x: -0.5, y: 0.5, scale: 0.5 }).view);
  // 2.912 m is the picture's half height, 32 pixels, and the scale halves that.
  const near = (x, colour) =>
    [-2, -1, 0, 1, 2].some((offset) => COLOURS[colour](...pixelAt(picture, x + offset, 16)));
  expect([near(32, 'blue'), near(48, 'orange'), near(48, 'blue')]).toEqual([true, true, false]);
});

// They are in two scenes, since each body would take seconds to compile its contact.
test.each([
  [
    'bodies',
    (hidden) => ({
      bodies: [
        { type: 'gun', count: 10, hidden },
        { type: 'rope', pinned: [0], hidden },
        { type: 'cloth', columns: 3, rows: 3, hidden },
      ],
    }),
  ],
  [
    'colliders and attractors',
    (hidden) => ({
      forces: { attractors: [{ hidden }] },
      colliders: [{ type: 'sphere', hidden }],
      bodies: [],
    }),
  ],
])('hidden %s leave the picture empty', async (_, contents) => {
  const all = (hidden) => sceneOf({ ...contents(hidden), view: { camera } });
  const isDark = ({ picture: { data } }) => data.every((value, at) => at % 4 === 3 || value < 50);
  expect([isDark(await drawn(all(false))), isDark(await drawn(all(true)))]).toEqual([false, true]);
  expect(drawListOf(new CpuSimulation(all(true)))).toEqual({ dots: [], lines: [] });
});

test.each([
  ['rope', { type: 'rope', from: [-4, 0, 2], to: [-1, 0, 2] }],
  [
    'pendulum',
    {
      type: 'points',
      positions: [
        [-4, 0, 2],
        [-1, 0, 2],
      ],
      links: [{ pairs: [[0, 1]] }],
    },
  ],
  ['particle', point([-2.5, 0, 2])[0]],
])('a %s stays bright beside a dense cloud', async (_, small) => {
  const cloud = {
    type: 'cloud',
    count: 50_000,
    shape: 'shell',
    radius: 0.8,
    thickness: 0.5,
    center: [2, 0, 0],
  };
  const { picture } = await drawn(sceneOf({ bodies: [small, cloud], view: { camera } }));
  // The point (−2.5, 0, 2) is 27.5 pixels left of the middle, and 22 above it.
  expect(Math.max(...[9, 10].map((y) => pixelAt(picture, 36, y)[2]))).toBeGreaterThan(170);
});
