import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withCount, withSettings } from '../../src/scene/edit.ts';
import { parseScene } from '../../src/scene/parse.ts';
import { startApp, POLLING } from '../support/page.ts';
import { colourFractions } from '../support/picture.ts';

const pages = { GPU: await startApp({ webgpu: true }), CPU: await startApp({ webgpu: false }) };
const PAUSED = { reducedMotion: 'reduce', viewport: { width: 1100, height: 800 } };
const jumps = withSettings(withCount(builtInScene('edge-jumps'), 500), [
  'duration=10',
  'fates.escapeRadius=35',
  'dt=0.01',
]);
/** Each orbit is a circle in x and vx, and crosses x = 0 upward once in 2π s. */
const well = parseScene({
  version: 1,
  dt: 0.05,
  duration: 20,
  forces: { custom: { potential: '(x^2 + 2*y^2)/2' } },
  bodies: [
    {
      type: 'formula',
      count: 2000,
      position: ['u', 'w', 0],
      velocity: [1, 0, 0],
      parameters: { u: 0, w: 0 },
      uniformSpread: { u: 1, w: 1 },
    },
  ],
  fates: {},
  view: { camera: { distance: 4, azimuthDeg: -90, elevationDeg: 90 }, section: ['x', 'y', 'vy'] },
});

async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent('download'), action()]);
  return readFileSync(await download.path());
}

describe.each(Object.entries(pages))('on the %s', (_kind, open) => {
  test('a section fills in, is saved, and a click flies its orbit', async () => {
    const { page, click, text } = await open(well, PAUSED);
    await click('Laboratory');
    await click('Section');
    await expect.poll(() => text('section-status'), POLLING).toMatch(/^Followed for 20 s/);
    const orbits = Number(await page.locator('#section-orbits').inputValue());
    const csv = await downloaded(page, () => page.locator('#section-csv').click());
    const rows = csv.toString().trim().split('\n').length - 1;
    expect(rows).toBeGreaterThanOrEqual(3 * orbits);
    expect(rows).toBeLessThanOrEqual(4 * orbits);

    await page.locator('#section-area').click();
    await expect.poll(() => text('map-replay'), POLLING).toMatch(/^Orbit \d+: still flying/);
    expect([await page.locator('#replay canvas').count(), await text('flying')]).toEqual([2, '2,000']);
    await click('Back to the scene');

    await page.locator('#section-surface').fill('x +');
    await click('Draw');
    await expect.poll(() => text('section-status'), POLLING).toMatch(/^Section: /);
    expect(await page.locator('#section-surface').getAttribute('aria-invalid')).toBe('true');
  });

  test('the history is plotted and saved, and a sweep of two numbers gives a heat map', async () => {
    const { page, click, text, sharedScene } = await open(jumps, PAUSED);
    await click('Laboratory');
    await expect.poll(() => text('sweep-status'), POLLING).toMatch(/^11 values/);
    await page.locator('#solve-percent').fill('100');
    await page.locator('#solve-where').fill('walk_flight_time_median < 1.2');
    await click('Solve');
    await expect
      .poll(() => text('solve-result'), POLLING)
      .toMatch(/walk_flight_time_median.* \d+(\.\d+)? to 150/);

    await page.getByLabel('Heat map').check();
    await page.locator('#sweep-values').fill('3');
    await page.locator('#sweep-second').selectOption('bodies.0.jumpSpeed');
    await page.locator('#sweep-second-from').fill('4');
    await page.locator('#sweep-second-to').fill('8');
    await page.locator('#sweep-form').getByRole('button', { name: 'Run' }).click();
    await expect.poll(() => text('sweep-status'), POLLING).toMatch(/^9 /);
    await page.locator('[data-value="150, 8"]').first().click();
    await expect.poll(async () => (await sharedScene()).bodies[0].jumpSpeed, POLLING).toBe(8);

    await click('History');
    await expect.poll(() => text('history-plot'), POLLING).toMatch(/Still flying.*Energy error/);
    const csv = await downloaded(page, () => page.locator('#history-csv').click());
    expect(csv.toString()).toMatch(/^time,ended,flying_share,walk_ended,.*\n10,\d+,0\.\d+,/s);
  });

  test('a typed formula colours the cloud, and an event is added from the panel', async () => {
    const { click, type, picture, sharedScene } = await open(well, PAUSED);
    const sides = async () => {
      const whole = await picture();
      return [0, 550].map((left) => {
        const half = new PNG({ width: 550, height: 800 });
        PNG.bitblt(whole, half, left, 0, 550, 800, 0, 0);
        return colourFractions(half).orange > 0.001;
      });
    };
    await click('View');
    await type('Colour formula', 'x > 0.2 ? 1 : 0');
    await expect.poll(sides, POLLING).toEqual([false, true]);
    await type('Colour formula', 'x < -0.2 ? 1 : 0');
    await expect.poll(sides, POLLING).toEqual([true, false]);

    await click('View');
    await click('Scene, fates and time');
    await click('Fates');
    await click('Add an event');
    await type('When', 'x > 1.2');
    await expect
      .poll(async () => (await sharedScene()).fates.events, POLLING)
      .toMatchObject([{ name: 'event 1', when: 'x > 1.2' }]);
  });

  test('typical flights are drawn and labelled, and the tuned field is saved as code', async () => {
    const { page, click } = await open(withSettings(jumps, ['view.typicalFlights=true']), PAUSED);
    await expect
      .poll(() => page.locator('div.trajectories').textContent(), POLLING)
      .toMatch(/walk: 100% landed, 1\.\d s.*running-jump: .*escaped/);
    await click('Files');
    await page.getByLabel('Code').check();
    expect(String(await downloaded(page, () => click('Save')))).toContain('TOR_GRAVITY_COEF = 100.0f');
  });
});
