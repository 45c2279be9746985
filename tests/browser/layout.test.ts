import { expect, test } from 'vitest';
import { builtInScene, SCENE_NAMES } from '../../src/scene/catalogue.ts';
import { startApp, POLLING } from '../support/page.ts';

const PAUSED = { reducedMotion: 'reduce' };
const open = await startApp({ webgpu: false });

/** Runs in the page: which overlays leave the window, or lie on one another or on the middle of the scene. */
function collisions() {
  const stage = document.querySelector('#stage');
  const [{ x, y, width, height }, framing] = [
    stage.getBoundingClientRect(),
    JSON.parse(stage.dataset.framing),
  ];
  // This square lies within the circle that the camera frames.
  const side = Math.max(0.68 * framing.scale, 0.25) * Math.min(width, height);
  const boxes = [
    '#scene-name',
    '#scene-description',
    '#panel',
    '#plots',
    '#readout',
    'nav div',
    '#laboratory',
  ]
    .map((name) => ({ name, box: document.querySelector(name).getBoundingClientRect() }))
    .filter(({ box }) => box.width > 0)
    .concat({
      name: 'the middle',
      box: new DOMRect(
        x + ((1 + framing.x) * width - side) / 2,
        y + ((1 - framing.y) * height - side) / 2,
        side,
        side,
      ),
    });
  const meet = (one, other) =>
    one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
  return boxes.flatMap(({ name, box }, at) => [
    ...(box.left < 0 || box.top < 0 || box.right > innerWidth + 1 || box.bottom > innerHeight + 1
      ? [`${name} is cut off`]
      : []),
    ...boxes.slice(at + 1).flatMap((other) => (meet(box, other.box) ? [`${name} meets ${other.name}`] : [])),
  ]);
}

test('as the window changes, nothing covers the middle of the scene or anything else', async () => {
  const { page, click } = await open('throw', PAUSED);
  for (const laboratory of [false, true]) {
    if (laboratory) await click('Laboratory');
    for (const [width, height] of [
      [1440, 900],
      [1000, 640],
      [800, 520],
      [760, 360],
      [360, 640],
    ]) {
      await page.setViewportSize({ width, height });
      await expect
        .poll(() => page.evaluate(collisions), { timeout: 15_000, message: `${width} × ${height}` })
        .toEqual([]);
    }
  }
});

// The GPU validates and draws every scene in tests/validate, where the kernels are compiled already.
test('every built-in scene opens without a warning', async () => {
  const { page, text, time, click, pick } = await open('drop', {
    ...PAUSED,
    viewport: { width: 360, height: 400 },
  });
  for (const name of SCENE_NAMES) {
    const scene = builtInScene(name);
    await pick(name);
    await expect.poll(() => text('scene-name'), POLLING).toBe(scene.name);
    await click('Step');
    await expect.poll(time, POLLING).toBe(Number(scene.dt.toFixed(3)));
    expect(await page.locator('#notices p:not(.adapter, .count)').allTextContents()).toEqual([]);
  }
});

test("changing scenes frees the last one's controls and plots", async () => {
  const { page, text } = await open('drop', PAUSED);
  const inspector = await page.context().newCDPSession(page);
  async function nodesAfter(rounds) {
    for (let round = 0; round < rounds; round++) {
      for (const name of ['tethers', 'throw']) {
        await page.evaluate((hash) => void (location.hash = hash), name);
        await expect.poll(() => text('scene-name'), POLLING).toBe(builtInScene(name).name);
      }
    }
    await inspector.send('HeapProfiler.collectGarbage');
    return (await inspector.send('Memory.getDOMCounters')).nodes;
  }
  const before = await nodesAfter(1);
  await nodesAfter(8);
  await expect.poll(() => nodesAfter(0), { timeout: 15_000 }).toBeLessThan(1.2 * before);
});
