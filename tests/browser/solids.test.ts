import { describe, expect, test } from 'vitest';
import { parseScene } from '../../src/scene/parse.ts';
import { startApp, POLLING } from '../support/page.ts';
import { pixelAt } from '../support/picture.ts';

const pages = { GPU: await startApp({ webgpu: true }), CPU: await startApp({ webgpu: false }) };

/** From the front at 100 pixels a metre, with the origin at (500, 320). It has no particles, and so no kernels to compile. */
const camera = { distance: 3.2 / Math.tan(Math.PI / 9), azimuthDeg: -90, elevationDeg: 0 };
const empty = parseScene({ version: 1, bodies: [], view: { camera } });
const SQUARE = 'v -0.5 -0.5 0\nv 0.5 -0.5 0\nv 0.5 0.5 0\nv -0.5 0.5 0\nf 1 2 3 4\n';

describe.each(Object.entries(pages))('on the %s', (_, open) => {
  test('a mesh from a file is added as a collider, given a motion in the panel, and drawn and selected where that takes it', async () => {
    const { page, at, click, type, picture, sharedScene } = await open(empty, { reducedMotion: 'reduce' });
    const isLit = async (x, y) => pixelAt(await picture(), ...(await at(x, y)))[2] > 50;
    await click('Add');
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), click('Add Mesh from a file')]);
    await chooser.setFiles({ name: 'square.obj', mimeType: 'text/plain', buffer: Buffer.from(SQUARE) });
    await expect.poll(() => isLit(470, 350), POLLING).toBe(true);

    await click('Motion (off)');
    await page.getByRole('checkbox', { name: 'Motion on' }).dispatchEvent('click');
    await type('Offset z', '-1.2*min(t, 1)');
    await click('Add a keyframe');
    await expect
      .poll(async () => (await sharedScene()).colliders[0].motion, POLLING)
      .toMatchObject({ offset: ['0', '0', '-1.2*min(t, 1)'], keyframes: [{ time: 0 }] });

    await page.locator('#pause').dispatchEvent('click');
    await expect
      .poll(async () => [await isLit(470, 350), await isLit(470, 470)], POLLING)
      .toEqual([false, true]);
    const selected = page.locator('.objects .selected', { hasText: 'square' });
    for (const state of ['detached', 'visible']) {
      await page.mouse.click(...(await at(470, 470)));
      await selected.waitFor({ state });
    }
  });
});
