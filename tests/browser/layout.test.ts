import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { GROUPS } from '../../src/app/gallery/groups.ts';
import { projectPath } from '../../src/render/paths.ts';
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

test('at 1024 × 768 no panel covers any of the seven tethers', async () => {
  const { page, at } = await open('tethers', { ...PAUSED, viewport: { width: 1024, height: 768 } });
  await page.locator('#plot-legend button').first().waitFor();
  const scene = builtInScene('tethers');
  const ends = scene.bodies.flatMap(({ positions: [[x]] }) => [
    [x, 0, 0],
    [x, 0, -1.5],
  ]);
  for (const { x, y } of projectPath(scene, ends, { width: 1024, height: 768 }))
    expect(await page.evaluate((place) => document.elementFromPoint(...place).tagName, await at(x, y))).toBe(
      'CANVAS',
    );
});

test('on a phone, the open panel leaves a message and the playback buttons in sight', async () => {
  const { page, click, type } = await open('drop', { ...PAUSED, viewport: { width: 360, height: 640 } });
  await click('Parameters');
  await type('Step', '-1');
  const isUncovered = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  for (const selector of ['#notices .problem', '#pause', '#open-gallery', '#validate'])
    await expect
      .poll(() => page.locator(selector).evaluate(isUncovered), { timeout: 15_000, message: selector })
      .toBe(true);
  expect(await page.locator('#notices .problem').textContent()).toBe(
    'Step: found -1; allowed: a number > 0 (s)',
  );
});

test('the gallery has every built-in scene once, with a picture', () => {
  const pictures = readdirSync('src/app/gallery/pictures').map((file) => file.replace('.webp', ''));
  for (const names of [Object.values(GROUPS).flat(), pictures])
    expect(names.toSorted()).toEqual(SCENE_NAMES.toSorted());
});
