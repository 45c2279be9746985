import { expect, test } from 'vitest';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withSettings } from '../../src/scene/edit.ts';
import { startApp, POLLING } from '../support/page.ts';
import { COLOURS, pixelAt } from '../support/picture.ts';

const open = await startApp({ webgpu: true });

test('a click on the ground turns the gun to it and draws both arcs', async () => {
  const scene = withSettings(builtInScene('artillery'), [
    'bodies.0.count=100',
    'dt=0.1',
    'view.camera.target=0,866.0254,0',
  ]);
  const { page, text, at, sharedScene } = await open(scene, { reducedMotion: 'reduce' });
  await page.mouse.click(...(await at(500, 320)));
  await expect
    .poll(() => text('notices'), POLLING)
    .toContain('2 trajectories reach the target: 10.0 s at 30.0°, 17.3 s at 60.0°');
  expect((await sharedScene()).bodies[0]).toMatchObject({
    azimuthDeg: expect.closeTo(90, 2),
    elevationDeg: expect.closeTo(30, 2),
  });
  expect(await page.locator('.trajectories').count()).toBe(1);
  await page.mouse.click(...(await at(500, 250)));
  await expect.poll(() => text('notices'), POLLING).toContain('Out of reach');
});

test('a change of scene cancels aiming', async () => {
  const slow = withSettings(builtInScene('ways'), [
    'bodies.0.count=100',
    'dt=0.0001',
    'flights.stepping=fixed',
    'view.camera.target=-20,0,0',
  ]);
  const { page, text, at, pick } = await open(slow, { reducedMotion: 'reduce' });
  await page.mouse.click(...(await at(500, 320)));
  await expect.poll(() => text('notices'), POLLING).toContain('Aiming');
  await pick('tethers');
  await expect.poll(() => text('scene-name'), POLLING).toBe('Seven tethers');
  expect(await text('notices')).toBe('');
});

test('a click on the table sends the ball there', async () => {
  const { page, picture, at } = await open(
    withSettings(builtInScene('table'), ['bodies.0.velocities=null', 'view.playbackSpeed=4']),
  );
  const [left, top] = await at(600, 300);
  await page.mouse.click(left, top);
  const arrived = async () => {
    const shown = await picture();
    return (
      [
        [-12, 0],
        [12, 0],
        [0, 12],
        [0, -12],
      ].filter(([x, y]) => !COLOURS.dark(...pixelAt(shown, left + x, top + y))).length >= 3
    );
  };
  await expect.poll(arrived, POLLING).toBe(true);
});
