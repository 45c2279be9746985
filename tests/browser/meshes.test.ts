import { describe, expect, test } from 'vitest';
import { filesOf } from '../support/downloads.ts';
import { SEAMED_OBJ, squareGltf, squareMesh } from '../support/meshes.ts';
import { startApp, POLLING } from '../support/page.ts';
import { colourFractions } from '../support/picture.ts';

const pages = { GPU: await startApp({ webgpu: true }), CPU: await startApp({ webgpu: false }) };
const PAUSED = { reducedMotion: 'reduce' };
const notices = (page) => page.locator('body').textContent();

describe.each(Object.entries(pages))('on the %s', (_, open) => {
  test('a dropped mesh hangs as lit cloth, and its link holds it whole', async () => {
    const app = await open('drop', PAUSED);
    await filesOf(app).drop('cape.obj', SEAMED_OBJ, { 'cape.mtl': '' });
    await expect.poll(() => notices(app.page), POLLING).toContain('cape.obj: states no unit');
    await expect.poll(async () => colourFractions(await app.picture()).orange, POLLING).toBeGreaterThan(0.01);
    expect((await app.sharedScene()).bodies[0]).toMatchObject({ faces: { length: 2 }, pinnedAt: ['top'] });
  });
});

test('a scene opens together with its glTF, and says so if it is too large for a link', async () => {
  const app = await pages.CPU('drop', PAUSED);
  const { drop } = filesOf(app);
  const { json, resources } = await squareGltf().json();
  const scene = JSON.stringify({
    version: 1,
    name: 'A sail',
    bodies: [{ type: 'mesh', file: 'art/sail.gltf' }],
  });
  await drop('scene.json', scene);
  await expect
    .poll(() => notices(app.page), POLLING)
    .toContain('found no file "sail.gltf". Open the files together.');
  await drop('scene.json', scene, { 'sail.gltf': JSON.stringify(json), ...resources });
  await expect.poll(() => app.page.title(), POLLING).toContain('A sail');

  await drop('large.json', JSON.stringify({ version: 1, bodies: [{ type: 'mesh', ...squareMesh(45) }] }));
  await expect.poll(() => notices(app.page), POLLING).toContain('too large for a link');
});
