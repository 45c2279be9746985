import { expect, test } from 'vitest';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { viewProjectionOf } from '../../src/render/camera.ts';
import { pickOnCpu } from '../../src/render/canvas/picker.ts';
import { pickOnGpu } from '../../src/render/gpu/picker.ts';
import { Renderer } from '../../src/render/gpu/renderer.ts';
import { gpu, gpuBackend, point, sceneOf } from '../support/backends.ts';
import { colourFractions, COLOURS, offscreen, pixelAt } from '../support/picture.ts';
import { intercept } from '../support/spies.ts';

const renderer = await Renderer.create(gpu);
const target = offscreen(gpu.device, 640, 360);

/** Looks down on the origin, with +X to the right and +Y up, at 100 pixels a metre. */
const camera = { distance: 1.8 / Math.tan(Math.PI / 9), azimuthDeg: -90, elevationDeg: 90 };
const rgbAt = (picture, x: number, y: number) => pixelAt(picture, 320 + 100 * x, 180 - 100 * y);
/** Without strain a link is cyan, and at the top of the scale orange. */
const STRAINS = {
  cyan: (r, g, b) => g > 130 && g > 1.3 * r && b >= g,
  orange: COLOURS.orange,
  dark: COLOURS.dark,
};
const coloursAt = (picture, x: number, y: number) =>
  Object.keys(STRAINS).filter((name) => STRAINS[name](...rgbAt(picture, x, y)));
const sheet = { type: 'cloth', columns: 9, rows: 9, corner: [-1, 1, 0], across: [2, 0, 0], down: [0, -2, 0] };

async function shown(bodies, more = {}) {
  const simulation = await gpuBackend.create(
    sceneOf({ bodies, view: { camera, colorBy: 'strain' }, ...more }),
  );
  const picture = () => {
    renderer.draw(target.texture, simulation, simulation.scene.view);
    return target.read();
  };
  return { simulation, picture };
}

test.each([
  [
    'a rope',
    (y, restLength) => ({ type: 'rope', particles: 2, from: [-900, y, 0], to: [100, y, 0], restLength }),
  ],
  [
    'a listed link',
    (y, restLength) => ({
      type: 'points',
      positions: [
        [-900, y, 0],
        [100, y, 0],
      ],
      links: [{ pairs: [[0, 1]], restLength }],
    }),
  ],
])('%s is a line in the colour of its strain, though both ends are out of view', async (_, line) => {
  const picture = await (await shown([line(1, undefined), line(-1, 900)])).picture();
  for (const x of [-3, 0.123, 3])
    expect([coloursAt(picture, x, 1), coloursAt(picture, x, 0), coloursAt(picture, x, -1)]).toEqual([
      ['cyan'],
      ['dark'],
      ['orange'],
    ]);
});

test('no line joins one rope of a swarm to the next', async () => {
  const ring = { shape: 'ring', radius: 1.5, thickness: 0, speedUnit: 'm/s', lay: 'outward', length: 0.4 };
  const picture = await (
    await shown([{ type: 'ropes', count: 1000, particlesPerRope: 4, ...ring }])
  ).picture();
  expect(colourFractions(picture).dark).toBeLessThan(0.9);
  for (let x = -1; x < 1; x += 0.05) expect(coloursAt(picture, x, 0)).toEqual(['dark']);
});

test('cloth is a lit surface on both sides, hides what is behind it, and is drawn again when it moves', async () => {
  const tilted = { ...sheet, across: [2, 0, -4], corner: [-1, 1, 2] };
  const brightness = async (cloth) => rgbAt(await (await shown([cloth])).picture(), 0.06, 0.06)[2];
  const [facing, flipped] = [
    await brightness(sheet),
    await brightness({ ...sheet, corner: [1, 1, 0], across: [-2, 0, 0] }),
  ];
  expect(Math.min(facing, flipped)).toBeGreaterThan(220);
  expect(await brightness(tilted)).toBeLessThan(facing - 50);

  const behind = {
    type: 'rope',
    particles: 2,
    from: [-9, 0, -1],
    to: [9, 0, -1],
    restLength: 17,
    springConstant: 0,
  };
  const { simulation, picture } = await shown([{ ...sheet, velocity: [2, 0, 0] }, behind]);
  const before = await picture();
  expect([coloursAt(before, 0, 0), coloursAt(before, 2, 0)]).toEqual([['cyan'], ['orange']]);
  await simulation.step(250);
  const after = await picture();
  expect([coloursAt(after, 0, 0), coloursAt(after, 2, 0)]).toEqual([['orange'], ['cyan']]);
});

test('a stretched cloth changes colour, and one that has blown up is not drawn', async () => {
  const { simulation, picture } = await shown([
    { ...sheet, columns: 2, rows: 2, pinnedAt: ['top', 'bottom'] },
  ]);
  simulation.moveAnchor(1, [2, 1, 0]);
  simulation.moveAnchor(3, [2, -1, 0]);
  await simulation.step(1);
  expect(coloursAt(await picture(), 1.5, 0)).toEqual(['orange']);

  const wild = await shown([
    { ...sheet, velocity: [1e30, 0, 0] },
    { type: 'rope', velocity: [0, 1e30, 0] },
  ]);
  await wild.simulation.step(1);
  expect(colourFractions(await wild.picture()).dark).toBe(1);
});

test.each([
  ['the nearest particle', [0.27, 0.04], false, { id: 41, isAnchor: false }],
  ['a pin before a slightly nearer particle', [-0.87, 1], false, { id: 0 }],
  ['the particle in front', [0.5, 0.5], false, { id: 81 }],
  ['an anchor', [2, 1], false, { id: 82, isAnchor: true, position: [2, 1, 0] }],
  ['nothing out of reach', [-1.3, 0], false, undefined],
  ['no cloud unless asked', [2.5, 0], false, undefined],
  ['a cloud when asked', [2.5, 0], true, { isAnchor: false }],
])('a pointer picks %s, with or without a GPU', async (_, [x, y], includesGenerated, expected) => {
  const bodies = [
    { ...sheet, pinned: [0] },
    ...point([0.42, 0.42, 1]),
    { ...point([2, -1, 0])[0], elasticity: 1 },
    { type: 'cloud', count: 5000, shape: 'ring', radius: 2.5, thickness: 0 },
  ];
  const [{ simulation }, reference] = [await shown(bodies), await cpuBackend.create(sceneOf({ bodies }))];
  for (const each of [simulation, reference]) each.moveAnchor(82, [2, 1, 0]);
  const viewProjection = viewProjectionOf(simulation.scene.view.camera, 640 / 360);
  const pointer = {
    viewProjection,
    position: [x / 3.2, y / 1.8],
    radius: [0.2 / 3.2, 0.2 / 1.8],
    includesGenerated,
  };
  const picked = [await pickOnGpu(gpu, simulation, pointer), pickOnCpu(reference, pointer)];
  expect(picked).toMatchObject([expected, expected]);
  expect(picked[0]?.id).toBe(picked[1]?.id);
});

test('a pointer picks a particle that has landed and stopped, with or without a GPU', async () => {
  const bodies = point([0, 0, 0.01], [0, 0, -1]);
  const more = { dt: 0.01, colliders: [{ type: 'plane' }], fates: { after: 'stop' } };
  const [{ simulation }, reference] = [
    await shown(bodies, more),
    await cpuBackend.create(sceneOf({ bodies, ...more })),
  ];
  for (const each of [simulation, reference]) await each.step(5);
  expect((await simulation.countFates()).fates.landed).toBe(1);
  const viewProjection = viewProjectionOf(simulation.scene.view.camera, 1);
  const pointer = { viewProjection, position: [0, 0], radius: [0.1, 0.1], includesGenerated: false };
  expect([await pickOnGpu(gpu, simulation, pointer), pickOnCpu(reference, pointer)]).toMatchObject([
    { id: 0 },
    { id: 0 },
  ]);
});

test('very many long links are drawn with fewer dots, and light the picture as evenly as all their dots do', async () => {
  const count = 3000;
  const positions = Array.from({ length: 2 * count }, (_, id) => [
    id % 2 ? 3 : -3,
    (2 * (id >> 1)) / count - 1,
    0,
  ]);
  const pairs = Array.from({ length: count }, (_, link) => [2 * link, 2 * link + 1]);
  const simulation = await gpuBackend.create(
    sceneOf({ bodies: [{ type: 'points', positions, links: [{ pairs }] }], view: { camera, exposure: -6 } }),
  );
  let submissions = 0;
  intercept(gpu.device.queue, 'submit', (submit, commands) => {
    submissions++;
    return submit(commands);
  });
  const drawn = async (options) => {
    submissions = 0;
    simulation.revision++;
    renderer.draw(target.texture, simulation, simulation.scene.view, options);
    const used = submissions;
    const picture = await target.read();
    const blues = Array.from({ length: 400 }, (_, at) => pixelAt(picture, 120 + at, 180)[2]);
    return {
      used,
      blues,
      mean: blues.reduce((sum, each) => sum + each) / 400,
      spread: Math.max(...blues) - Math.min(...blues),
    };
  };
  const thinned = await drawn({});
  const full = await drawn({ tile: { fullSize: { width: 640, height: 360 }, corner: [0, 0], margin: 0 } });
  simulation.dispose();
  expect([thinned.used, full.used > 4]).toEqual([1, true]);
  expect(thinned.mean / full.mean).toBeCloseTo(1, 1);
  expect(thinned.blues).not.toEqual(full.blues);
  expect(thinned.spread).toBeLessThan(0.1 * thinned.mean);
});
