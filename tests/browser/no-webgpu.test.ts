import { expect, test } from 'vitest';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { startApp, POLLING } from '../support/page.ts';
import { colourFractions } from '../support/picture.ts';

const open = await startApp({ webgpu: false });

test.each([
  ['no adapter', undefined, 'found no graphics adapter'],
  ['no WebGPU at all', () => delete Navigator.prototype.gpu, 'This browser has no WebGPU'],
])('with %s, the page says why and runs a cloud in a worker', async (_, beforeLoad, reason) => {
  const { page, text, time, picture } = await open('', { beforeLoad });
  await expect.poll(time, POLLING).toBeGreaterThan(1);
  expect([await text('notices'), await text('adapter'), page.workers().length]).toEqual([
    expect.stringContaining(reason),
    'CPU, f64',
    1,
  ]);
  const { blue, orange, violet } = colourFractions(await picture());
  expect(Math.min(blue, orange, violet)).toBeGreaterThan(0.002);
});

test('a link with millions of particles is cut down, with a notice, and its parameters still apply', async () => {
  const { text, type, picture } = await open(builtInScene('orbits'), { reducedMotion: 'reduce' });
  expect([await text('flying'), await text('notices')]).toEqual([
    '3,000',
    expect.stringContaining('2,000,000 particles are cut'),
  ]);
  await type('gm', '1');
  await expect.poll(async () => colourFractions(await picture()).blue, POLLING).toBe(0);
});
