import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withSettings } from '../../src/scene/edit.ts';
import { startApp, POLLING } from '../support/page.ts';

const open = await startApp({ webgpu: true });
const PAUSED = { reducedMotion: 'reduce' };

test('what the first frame needs is under 250 kB gzipped', () => {
  const html = readFileSync('dist/app/index.html', 'utf8');
  // The panel is imported on demand, but before the first frame.
  const panel = readdirSync('dist/app/assets').find((file) => /^panel-.*js$/.test(file));
  const files = ['index.html', ...html.match(/assets\/[^"]+/g), `assets/${panel}`];
  expect(
    files.reduce((sum, file) => sum + gzipSync(readFileSync(`dist/app/${file}`)).length, 0),
  ).toBeLessThan(250_000);
});

test("reduced motion starts paused, and Tab reaches every control, the scene's own first in the panel", async () => {
  const { page, text, time } = await open('throw', { ...PAUSED, fresh: true });
  expect([await text('pause'), await time()]).toEqual(['Play', 0]);
  await page.locator('#plot-legend button').waitFor();
  const reached = [];
  while (reached.at(-1) !== 'Scene, fates and time' && reached.length < 50) {
    await page.keyboard.press('Tab');
    reached.push(
      await page.evaluate(
        () => document.activeElement.ariaLabel ?? document.activeElement.textContent.trim(),
      ),
    );
  }
  expect([...new Set(reached)].join('|')).toBe(
    'The simulation|Plots|Enlarge|mass|Scenes|Play|Step|Reset|Copy link|Laboratory|Files|Validate|Parameters|Add|Undo|Redo|Text|Playback speed (×)|Colour by|' +
      'Uniform gravity|Acceleration (m/s²)|Air drag (off)|Air drag on|Objects|Select mass|Hide mass|Select Plane|Hide Plane|View|Forces|Collisions (off)|Scene, fates and time',
  );
});

test('the keyboard alone grabs a particle, moves it and aims a gun', async () => {
  const scene = withSettings(builtInScene('constant-velocity'), [
    'colliders=[]',
    'bodies.0.velocities=null',
    'view.camera.target=0,0,0',
    'view.repeatAfter=0',
  ]);
  const { page, picture, at } = await open(scene, PAUSED);
  const stage = page.locator('#stage');
  const [left, top] = await at(500, 320);
  const lit = async (x) => (await picture()).data[4 * (top * 1000 + left + x) + 2] > 120;
  await expect.poll(() => lit(0), POLLING).toBe(true);
  for (const key of ['Enter', 'Enter']) await stage.press(key);
  await page.locator('.holding').waitFor();
  for (const key of ['Shift+ArrowRight', 'Shift+ArrowRight', 'Escape']) await stage.press(key);
  await expect.poll(() => lit(120), POLLING).toBe(true);

  const gun = await open(withSettings(builtInScene('artillery'), ['bodies.0.count=10', 'dt=0.1']), PAUSED);
  for (const key of ['Enter', 'Shift+ArrowDown', 'Enter']) await gun.page.locator('#stage').press(key);
  await expect.poll(() => gun.text('notices'), POLLING).toContain('2 trajectories reach the target');
});
