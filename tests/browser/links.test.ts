import { describe, expect, test } from 'vitest';
import { parseScene } from '../../src/scene/parse.ts';
import { startApp, POLLING } from '../support/page.ts';
import { COLOURS, pixelAt } from '../support/picture.ts';

const pages = { GPU: await startApp({ webgpu: true }), CPU: await startApp({ webgpu: false }) };

/** From the front at 100 pixels a metre, with the origin at (500, 320). */
const camera = { distance: 3.2 / Math.tan(Math.PI / 9), azimuthDeg: -90, elevationDeg: 0 };
const pendulum = parseScene({
  version: 1,
  forces: { gravity: {}, drag: { linear: 6 } },
  bodies: [
    {
      type: 'points',
      positions: [
        [0, 0, 0],
        [0, 0, -1],
      ],
      pinned: [0],
      links: [{ pairs: [[0, 1]] }],
    },
  ],
  view: { camera },
});

describe.each(Object.entries(pages))('on the %s', (_, open) => {
  test('a pin stays where it is dragged, a mass falls back, and empty space orbits', async () => {
    const { page, picture, at, sharedScene } = await open(pendulum);
    const lit = (x: number, y: number) => async () =>
      !COLOURS.dark(...pixelAt(await picture(), ...(await at(x, y))));
    const drag = async (from: number[], to: number[]) => {
      await page.mouse.move(...(await at(...from)));
      await page.mouse.down();
      await page.mouse.move(...(await at(...to)), { steps: 4 });
    };
    await drag([500, 320], [600, 200]);
    await page.mouse.up();
    await expect.poll(lit(600, 300), POLLING).toBe(true);
    await expect.poll(lit(600, 250), POLLING).toBe(true);

    await drag([600, 300], [500, 200]);
    await expect.poll(lit(500, 200), POLLING).toBe(true);
    await page.mouse.up();
    await expect.poll(lit(600, 300), POLLING).toBe(true);
    expect((await sharedScene()).view.camera).toEqual(pendulum.view.camera);

    const [first, last] = [await at(420, 480), await at(460, 480)];
    await drag([420, 480], [460, 480]);
    await page.mouse.up();
    await expect
      .poll(async () => (await sharedScene()).view.camera.azimuthDeg, POLLING)
      .toBeCloseTo(-90 - (200 / 640) * (last[0] - first[0]));
  });

  test('a small scene is plotted under its closed form, and repeats', async () => {
    const { page, time, text, pick } = await open('constant-velocity');
    const painted = (id: string) => () =>
      page.locator(`#${id} canvas`).evaluate((canvas: HTMLCanvasElement) => {
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        const has = (matches) =>
          data.some((_, at) => at % 4 === 0 && data[at + 3] > 250 && matches(data[at], data[at + 2]));
        // At 1 m/s the particle is pale yellow, and the closed form's dashes are dark.
        return [has((red, blue) => red > 240 && blue < 200), has((red) => red < 100)];
      });
    await expect.poll(painted('position-plot'), POLLING).toEqual([true, true]);
    await expect.poll(painted('energy-plot'), POLLING).toEqual([true, true]);
    expect([await text('plot-legend'), await text('closed-form-note')]).toEqual([
      'mass',
      'Dashed: the closed form.',
    ]);

    await pick('throw');
    await expect.poll(() => page.locator('#position-title').innerText(), POLLING).toBe('Position z (m)');
    await expect.poll(time, POLLING).toBeGreaterThan(2.5);
    await expect.poll(time, POLLING).toBeLessThan(2);
    await pick('swarm');
    await page.locator('#plots').waitFor({ state: 'hidden' });
  });
});

test('the panel turns a rigid link into a spring, and warns when the step is too long for it', async () => {
  const { page, type, text, sharedScene } = await pages.GPU(pendulum, { reducedMotion: 'reduce' });
  for (const name of ['Select Points', 'Links']) await page.getByRole('button', { name }).click();
  await page.getByRole('checkbox', { name: 'Springy' }).press('Space');
  await type('Spring constant', '90000');
  await expect.poll(() => text('notices'), POLLING).toMatch(/too long for the springs of Points/);
  expect((await sharedScene()).bodies[0].links[0].springConstant).toBe(90_000);
});
