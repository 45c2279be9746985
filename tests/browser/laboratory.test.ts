import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { readScene } from '../../src/io/scene-file.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withCount, withSettings } from '../../src/scene/edit.ts';
import { filesOf } from '../support/downloads.ts';
import { startApp, POLLING } from '../support/page.ts';
import { colourFractions } from '../support/picture.ts';

const pages = { GPU: await startApp({ webgpu: true }), CPU: await startApp({ webgpu: false }) };
const PAUSED = { reducedMotion: 'reduce', viewport: { width: 1100, height: 800 } };
const short = withSettings(withCount(builtInScene('edge-jumps'), 500), [
  'duration=10',
  'fates.escapeRadius=35',
  'dt=0.01',
]);

describe.each(Object.entries(pages))('on the %s', (kind, open) => {
  test('a sweep fills in, solves, is checked, and loads a clicked value', async () => {
    const { page, click, text, sharedScene } = await open(short, PAUSED);
    await click('Laboratory');
    await expect.poll(() => text('sweep-status'), POLLING).toMatch(/^11 values/);
    await page.locator('[data-value="80"]').click();
    await expect.poll(async () => (await sharedScene()).forces.mobius.gm, POLLING).toBe(80);

    await page.locator('#solve-percent').fill('100');
    await click('Solve');
    await expect.poll(() => text('solve-result'), POLLING).toMatch(/at most 100%.*50 to 150/);
    await click('Can I trust it?');
    await expect
      .poll(() => text('sweep-convergence'), POLLING)
      .toMatch(/statistics moved.*▼ at \d+, .*flying/);
    const [download] = await Promise.all([page.waitForEvent('download'), click('CSV')]);
    expect(readFileSync(await download.path(), 'utf8')).toMatch(/^value,count,.*\n50,\d+00,/);

    await page.locator('#sweep-path-to').fill('50');
    await click('Run');
    await expect.poll(() => text('sweep-status'), POLLING).toMatch(/two different ends/);
  });

  test('a map zooms by a drag, and replays a clicked pixel beside the run', async () => {
    const app = await open(short, PAUSED);
    const [{ page, click, text, time, sharedScene }, files] = [app, filesOf(app)];
    await click('Step');
    await click('Laboratory');
    await click('Fate map');
    await expect.poll(() => text('map-summary'), POLLING).toMatch(/Basin entropy 0\.\d+/);
    const { x, y, width, height } = await page.locator('#map-area').boundingBox();
    await page.mouse.move(x + 0.4 * width, y + 0.5 * height);
    await page.mouse.down();
    await page.mouse.move(x + 0.5 * width, y);
    await page.mouse.up();
    const ranges = ['x-from', 'x-to', 'y-from', 'y-to'].map(async (id) =>
      Number(await page.locator(`#map-${id}`).inputValue()),
    );
    expect(await Promise.all(ranges)).toEqual([288, 360, 0, 90].map((value) => expect.closeTo(value, -0.5)));
    await expect.poll(() => text('map-frame'), POLLING).toContain('340');
    await expect.poll(() => text('map-status'), POLLING).toMatch(/^Click a pixel/);

    await page.locator('#map-area').click({ position: { x: 0.8 * width, y: 0.5 * height } });
    await expect
      .poll(() => text('map-replay'), POLLING)
      .toMatch(kind === 'GPU' ? /landed after (\d\.\d)\d s on the GPU.*landed after \1/ : /landed after/);
    const inked = (canvas: HTMLCanvasElement) =>
      canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
    await expect.poll(() => page.locator('.trajectories').evaluate(inked), POLLING).toBe(true);
    await click('Play the replay');
    await expect.poll(() => text('replay-time'), POLLING).toMatch(/^t = (?!0\.0)/);
    await page.keyboard.press('Space');
    expect([await text('replay-pause'), await text('pause')]).toEqual(['Play', 'Play']);
    expect(await sharedScene()).toEqual(short);
    expect(readScene(await files.save('Scene'))).toEqual(short);
    await files.close();
    await click('Back to the scene');
    expect([await page.locator('#replay').isVisible(), await page.locator('.trajectories').count()]).toEqual([
      false,
      0,
    ]);

    await page.locator('#map-area').press('Enter');
    await page.keyboard.press('Escape');
    expect(await page.locator('#replay').isVisible()).toBe(false);

    // The drawer closes while the line still says "flying…".
    await page.locator('#map-area').evaluate((area) => {
      area.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
      document.querySelector('#laboratory-close').click();
    });
    await click('Step');
    await expect.poll(time, POLLING).toBe(2 * short.dt);
    expect([await text('flying'), await page.locator('#replay').isVisible()]).toEqual(['500', false]);
  });

  test('the preset compares four fields under one camera', async () => {
    const { page, picture, click } = await open('compare', PAUSED);
    expect(await page.locator('.tiles strong').allTextContents()).toEqual([
      'gm = 80',
      'gm = 100',
      'gm = 113',
      'law = hooke',
    ]);
    const quarters = async () => {
      const whole = await picture();
      return [0, 1, 2, 3].map((which) => {
        const quarter = new PNG({ width: 550, height: 400 });
        PNG.bitblt(whole, quarter, 550 * (which % 2), 400 * (which >> 1), 550, 400, 0, 0);
        return colourFractions(quarter);
      });
    };
    const before = await quarters();
    expect(before.map(({ orange, blue }) => orange > blue)).toEqual([true, true, false, false]);
    await page.mouse.move(400, 300);
    await page.mouse.wheel(0, -700);
    const grown = async () =>
      (await quarters()).map(({ dark }, which) => 1 - dark > 2 * (1 - before[which].dark));
    await expect.poll(grown, POLLING).toEqual([true, true, true, true]);

    await click('Laboratory');
    await click('Compare');
    expect(await page.getByLabel('Setting 4').inputValue()).toBe('Law = hooke');
    await page.getByLabel('Setting 2').fill('gn = 1');
    await click('Show side by side');
    await expect
      .poll(() => page.locator('#compare-status').textContent(), POLLING)
      .toContain('Did you mean "gm"');
    await click('Show one');
    await expect.poll(() => page.locator('.tiles figure').count(), POLLING).toBe(1);
  });
});

test('a cancelled sweep keeps its values and goes on, and a scene without fates is told what would work', async () => {
  const { page, click, text, pick } = await pages.GPU(
    withSettings(short, ['duration=100', 'fates.escapeRadius=200', 'flights.stepping=fixed']),
    PAUSED,
  );
  await click('Laboratory');
  const points = page.locator('[data-value]');
  await points.first().waitFor();
  await click('Cancel');
  await expect.poll(() => text('sweep-status'), POLLING).toMatch(/^Cancelled/);
  const kept = await points.count();
  expect(kept).toBeLessThan(11);
  await click('Run');
  expect(await points.count()).toBeGreaterThanOrEqual(kept);
  await expect.poll(() => points.count(), POLLING).toBe(11);

  await pick('tethers');
  await expect.poll(() => text('sweep-status'), POLLING).toContain('Switch Fates on');
  expect(await points.count()).toBe(0);
  await click('Open Edge jumps');
  await expect.poll(() => page.locator('#map-x-to').inputValue(), POLLING).toBe('720');
  expect(await page.locator('#sweep-path').inputValue()).toBe('forces.mobius.gm');
});
