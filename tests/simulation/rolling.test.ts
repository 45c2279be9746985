import { describe, expect, test } from 'vitest';
import { readRows } from '../../src/validate/sample.ts';
import { Renderer } from '../../src/render/gpu/renderer.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { BACKENDS, distance, fly, gpu, gpuBackend, point, sceneOf } from '../support/backends.ts';
import { LOOKS, offscreen, pixelAt, shares } from '../support/picture.ts';
import { watchBuffers } from '../support/spies.ts';

const floor = { forces: { gravity: {} }, colliders: [{ type: 'plane' }] };
const ball = (velocity: number[], more = {}) => ({
  ...point([0, 0, 0.5], velocity)[0],
  radius: 0.5,
  rolls: true,
  ...more,
});
const near = (parts: number[], digits = 4) => parts.map((part) => expect.closeTo(part, digits));

describe.each(BACKENDS)('$kind', (backend) => {
  test('a ball is upside down after πr, also on a link, and other bodies have no orientation', async () => {
    const linked = ball([0, 0, 0], {
      positions: [
        [0, 0, 0.5],
        [0, 2, 0.5],
      ],
      velocities: [
        [Math.PI / 2, 0, 0],
        [Math.PI / 2, 0, 0],
      ],
      links: [{ pairs: [[0, 1]] }],
    });
    const rows = await fly(
      backend,
      { ...floor, bodies: [ball([0, Math.PI / 2, 0]), linked, ...point([0, 0, 1])] },
      1,
    );
    expect(rows.map(({ orientation }) => orientation)).toEqual([
      near([-1, 0, 0, 0]),
      near([0, 1, 0, 0]),
      near([0, 1, 0, 0]),
      [NaN, NaN, NaN, NaN],
    ]);
  });

  test('a closed square with sides of πr/2 leaves it turned by a third about a diagonal', async () => {
    const simulation = await backend.create(sceneOf({ ...floor, bodies: [ball([0, 0, 0])] }));
    for (const [x, y] of [
      [1, 0],
      [0, 1],
      [-1, 0],
      [0, -1],
    ]) {
      const { position } = await simulation.read();
      simulation.hold(0, [...position]);
      simulation.release(0, [(x * Math.PI) / 4, (y * Math.PI) / 4, 0]);
      await simulation.step(250);
    }
    // (1 + i)(1 − j)(1 − i)(1 + j)/4
    const [{ orientation, position }] = await readRows(simulation);
    expect(orientation).toEqual(near([0.5, 0.5, -0.5, 0.5]));
    expect(distance(position, [0, 0, 0.5])).toBeLessThan(1e-4);
  });

  test('it keeps its spin in flight, and its unit length for a million steps', async () => {
    const ledge = {
      ...floor,
      colliders: [{ type: 'capsule', from: [-9, 0, -0.01], to: [0.3, 0, -0.01], radius: 0.01 }],
    };
    const [{ orientation, position }] = await fly(backend, { ...ledge, bodies: [ball([3, 0, 0])] }, 1);
    expect(position.z).toBeLessThan(-2);
    expect(orientation).toEqual(near([0, Math.sin(3), 0, Math.cos(3)]));

    const [circling] = await fly(backend, { ...floor, bodies: [ball([1, 0, 0], { elasticity: 1 })] }, 4000);
    expect(Math.hypot(...circling.orientation)).toBeCloseTo(1, 6);
  });

  test('on the strip it is underneath its start after one lap, and home after two', async () => {
    const simulation = await backend.create(builtInScene('lap'));
    const heights = [];
    for (let laps = 1; laps <= 2 && simulation.time < 120;) {
      await simulation.step(20);
      const [{ turns, position, orientation }] = await readRows(simulation);
      if (turns < laps) continue;
      heights.push(position.z);
      expect(Math.abs(position.x + 20)).toBeLessThan(2);
      expect(Math.abs(orientation[3])).toBeLessThan(0.999);
      laps++;
    }
    expect(heights).toEqual(near([-1.5, 1.5], 1));
  });
});

test('only a body that rolls pays for it, and one without a radius is refused', async () => {
  const { bytes } = watchBuffers(gpu.device);
  const costOf = async (rolls: boolean) => {
    const before = bytes();
    await gpuBackend.create(
      sceneOf({ bodies: [{ type: 'cloud', count: 100_000, particleRadius: 1, rolls }] }),
    );
    return Math.round((bytes() - before) / 100_000);
  };
  expect([await costOf(false), await costOf(true)]).toEqual([48, 80]);
  expect(() => sceneOf({ bodies: [{ type: 'cloud', rolls: true }] })).toThrow(
    /bodies.0.particleRadius: found 0/,
  );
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
  const way = Math.PI / 8;
  const camera = { target: [x * way, y * way, 0.5], distance: 0.9 / Math.tan(Math.PI / 9) };
  const picture = await pictureOf({ ...floor, bodies: [ball([x * way, y * way, 0])] }, 1, camera);
  const along = (pixels: number) => pixelAt(picture, 320 + pixels * x, 180 - pixels * y);
  expect(LOOKS.dark(...along(82))).toBe(true);
  expect(Math.min(...along(20))).toBeGreaterThan(150);
  expect(LOOKS.blue(...along(-50))).toBe(true);
});

test('balls hide one another as spheres do, and 100,000 are drawn', async () => {
  const cut = await pictureOf(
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
  expect(LOOKS.dark(...pixelAt(close, 320, 180))).toBe(true);
  expect(shares(cut).dark).toBeGreaterThan(0.99);
  const many = await pictureOf(
    { bodies: [{ type: 'cloud', count: 100_000, particleRadius: 0.2, rolls: true }] },
    0,
    { distance: 120 },
  );
  expect(shares(many).dark).toBeLessThan(0.85);
});
