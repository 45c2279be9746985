import { expect, test } from 'vitest';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withCount, withSettings } from '../../src/scene/edit.ts';
import { startApp, POLLING } from '../support/page.ts';
import { colourFractions } from '../support/picture.ts';

const open = await startApp({ webgpu: true });
const PAUSED = { reducedMotion: 'reduce' };
const small = withCount(builtInScene('orbits'), 3000);

test('the first screen shows the strip in a cloud of two colours, running, and says that the adapter is software', async () => {
  const { text, time, picture } = await open('', { fresh: true });
  const { blue, orange, violet, white } = colourFractions(await picture());
  expect(blue).toBeGreaterThan(0.03);
  expect(orange).toBeGreaterThan(0.005);
  expect(violet).toBeGreaterThan(0.003);
  expect(white).toBeGreaterThan(0.0005);
  await expect.poll(time, POLLING).toBeGreaterThan(3);
  expect(await text('notices')).toContain('software adapter');
  expect(await text('readout')).toMatch(
    /bound[\d,]+unbound[\d,]+[^]*escaped\s*[1-9][^]*\d+ fps[^]*steps\/s\s*SwiftShader/,
  );
});

test('a hardware adapter starts with as many particles as its measured speed allows', async () => {
  // The page takes the adapter for hardware, and its probe takes the time that a million steps a millisecond would.
  const beforeLoad = () => {
    Object.defineProperty(GPUDevice.prototype, 'adapterInfo', { value: { vendor: 'acme', device: 'G1' } });
    const [begin, now] = [
      Reflect.get(GPUCommandEncoder.prototype, 'beginComputePass'),
      performance.now.bind(performance),
    ];
    let simulatedMs = 0;
    performance.now = () => simulatedMs || now();
    GPUCommandEncoder.prototype.beginComputePass = function (descriptor) {
      const pass = begin.call(this, descriptor);
      if (descriptor?.label !== 'probe') simulatedMs = 0;
      else
        pass.dispatchWorkgroups = (workgroups) =>
          (simulatedMs = performance.now() + (workgroups * 128 * 256) / 1.01e6);
      return pass;
    };
  };
  const { text, picture } = await open('', { ...PAUSED, beforeLoad });
  expect([await text('flying'), await text('adapter'), await text('notices')]).toEqual([
    '150,000',
    'acme G1',
    '',
  ]);
  expect(colourFractions(await picture()).blue).toBeGreaterThan(0.02);
});

test('step, play, pause and reset', async () => {
  const { page, click, time, picture } = await open(small, PAUSED);
  const start = await picture();
  await click('Step');
  await click('Step');
  await expect.poll(time, POLLING).toBe(0.04);
  await click('Play');
  await expect.poll(time, POLLING).toBeGreaterThan(2);
  await page.locator('#stage').press(' ');
  expect(start.data.equals((await picture()).data)).toBe(false);
  await click('Reset');
  await expect.poll(time, POLLING).toBe(0);
  expect(start.data.equals((await picture()).data)).toBe(true);
});

test('gm applies live, without a restart or a recompile', async () => {
  const { page, click, type, time, picture } = await open(small, PAUSED);
  await click('Step');
  await expect.poll(time, POLLING).toBe(0.02);
  const compilers = await page.evaluateHandle(() => {
    const { createShaderModule, createComputePipelineAsync } = Object.getOwnPropertyDescriptors(
      GPUDevice.prototype,
    );
    GPUDevice.prototype.createShaderModule = GPUDevice.prototype.createComputePipelineAsync = undefined;
    return { createShaderModule, createComputePipelineAsync };
  });
  await type('gm', '1');
  await expect.poll(async () => colourFractions(await picture()).blue, POLLING).toBe(0);
  await click('Step');
  await expect.poll(time, POLLING).toBe(0.04);
  await compilers.evaluate((descriptors) => void Object.defineProperties(GPUDevice.prototype, descriptors));
});

test('any count can be typed, and a bad one is refused while the scene goes on', async () => {
  const { type, text, field } = await open('', PAUSED);
  await type('Particles', '1');
  await type('Particles', '1,200,000');
  await expect.poll(() => text('flying'), POLLING).toBe('1,200,000');
  for (const [count, message] of [
    ['many', 'allowed: a whole number'],
    ['9e8', 'at most 89478485'],
  ]) {
    await type('Particles', count);
    await expect.poll(() => text('notices'), POLLING).toContain(message);
    expect(await field('Particles').inputValue()).toBe('1,200,000');
  }
});

test('a link restores the scene and camera, and values beyond or between the sliders stay as they are', async () => {
  const scene = withSettings(small, [
    'dt=1/240',
    'forces.mobius.gm=113.37',
    'forces.mobius.radius=55.123456789',
    'view.camera.distance=201',
  ]);
  const first = await open(scene, PAUSED);
  expect(await first.sharedScene()).toEqual(scene);
  await first.click('Forces');
  await first.page.getByRole('button', { name: 'Möbius field' }).last().click();
  await first.type('Half width', '14.5');
  await first.page.getByLabel('Colour by').selectOption('speed');
  await first.page.locator('#stage').press('ArrowLeft');
  const edited = await first.sharedScene();
  expect(edited).toEqual(
    withSettings(scene, ['forces.mobius.halfWidth=14.5', 'view.colorBy=speed', 'view.camera.azimuthDeg=155']),
  );
  await first.click('Reset');
  const second = await open(edited, { ...PAUSED, fresh: true });
  await expect
    .poll(async () => (await first.picture()).data.equals((await second.picture()).data), POLLING)
    .toBe(true);
});

test('a link leaves the count to each adapter until one is typed', async () => {
  const { page, type, text, sharedScene } = await open('', PAUSED);
  const countOf = async () => (await sharedScene()).bodies.reduce((sum, { count }) => sum + count, 0);
  expect(await countOf()).toBe(2e6);
  await page.reload();
  await expect.poll(() => text('flying'), POLLING).toBe('20,000');
  await type('Particles', '30000');
  expect([await countOf(), page.url().endsWith('&fit')]).toEqual([30_000, false]);
});

test('a slider keeps its range after a value beyond it, and a section its values while it is off', async () => {
  const { page, type, click, field, sharedScene } = await open(small, PAUSED);
  await type('gm', '1e6');
  await type('gm', '100');
  await page
    .locator('.tp-lblv', { has: field('gm') })
    .locator('.tp-sldv_t')
    .click();
  await click('Scene, fates and time');
  await click('Fates');
  for (let times = 0; times < 2; times++)
    await page.locator('label', { has: page.getByLabel('Fates on') }).click();
  const { forces, fates } = await sharedScene();
  expect([Math.round(forces.mobius.gm / 20), fates]).toEqual([expect.closeTo(7.5, -0.1), small.fates]);
});

test('mouse, keys and touch orbit, pan and zoom', async () => {
  const { page, sharedScene } = await open(small, { ...PAUSED, hasTouch: true });
  const touch = await page.context().newCDPSession(page);
  const fingers = async (from, to) => {
    for (const [type, points] of [
      ['touchStart', from],
      ['touchMove', to],
      ['touchEnd', []],
    ]) {
      await touch.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: points.map(([x, y], id) => ({ x, y, id })),
      });
    }
  };
  const drag = async (button) => {
    await page.mouse.move(400, 300);
    await page.mouse.down({ button });
    await page.mouse.move(450, 300);
    await page.mouse.up({ button });
  };
  const stage = page.locator('#stage');
  const gestures = [
    [() => drag('left'), ['azimuthDeg']],
    [() => drag('right'), ['target']],
    [() => page.mouse.move(400, 300).then(() => page.mouse.wheel(0, 200)), ['distance']],
    [() => stage.press('ArrowDown'), ['elevationDeg']],
    [() => stage.press('Shift+ArrowUp'), ['target']],
    [() => stage.press('-'), ['distance']],
    [() => fingers([[400, 300]], [[400, 350]]), ['elevationDeg']],
    [
      () =>
        fingers(
          [
            [400, 300],
            [500, 300],
          ],
          [
            [400, 300],
            [600, 300],
          ],
        ),
      ['target', 'distance'],
    ],
  ];
  let before = small.view.camera;
  for (const [gesture, expected] of gestures) {
    await gesture();
    const { camera } = (await sharedScene()).view;
    expect(Object.keys(camera).filter((key) => String(camera[key]) !== String(before[key]))).toEqual(
      expected,
    );
    before = camera;
  }
});

test('the gallery opens each scene with its legend and counts', async () => {
  const { text, picture, pick } = await open('', PAUSED);
  for (const [name, legend] of [
    ['edge-jumps', /^walk5,000run5,000jump5,000running-jump5,000$/],
    ['hooke', /^0 m\/s[\d,]+1.1 m\/s[\d,]+2.2 m\/s[\d,]+3.3 m\/s[\d,]+$/],
  ]) {
    await pick(name);
    await expect.poll(() => text('legend'), POLLING).toMatch(legend);
    expect(colourFractions(await picture()).violet).toBeGreaterThan(0.002);
  }
});

test("a damaged link gets a message and the default scene, and a scene's name stays text", async () => {
  const damaged = await open('v1.cut-short', { ...PAUSED, fresh: true });
  expect([await damaged.text('notices'), await damaged.text('scene-name')]).toEqual([
    expect.stringContaining('damaged'),
    'Orbits and escapes',
  ]);
  const name = '<img src=x onerror=alert(1)>';
  const { page, text } = await open(
    { ...small, name, bodies: [{ ...small.bodies[0], name: '<img src>' }] },
    PAUSED,
  );
  expect([await text('scene-name'), await page.locator('img:not(#gallery img)').count()]).toEqual([name, 0]);
});

test('a picture of no size, a very wide one and a pixel ratio of 2.75 cause no error', async () => {
  const { page, time, text } = await open(small, {
    deviceScaleFactor: 2.75,
    viewport: { width: 400, height: 300 },
  });
  for (const size of ['width: 0; height: 0', 'width: 12000px; height: 20px', '']) {
    await page.locator('#stage').evaluate((stage, style) => stage.setAttribute('style', style), size);
    await page.waitForTimeout(500);
  }
  const then = await time();
  await expect.poll(time, POLLING).toBeGreaterThan(then + 1);
  expect(await text('notices')).not.toContain('stopped');
});

test('the Validate button runs the suite, checks the scene and measures the GPU, for one report', async () => {
  const { page, click, text } = await open(withSettings(small, ['duration=5']), PAUSED);
  await click('Validate');
  await expect.poll(() => text('validation-findings'), POLLING).toMatch(/^ok +Newton, stop: one step/);
  await click('This scene');
  await expect
    .poll(() => text('validation-status'), { timeout: 180_000 })
    .toBe('SwiftShader agrees with the CPU reference in all 8 checks.');
  await click('Benchmark');
  await expect.poll(() => text('validation-findings'), POLLING).toContain('speedup over the looped kernel');
  await click('Copy report');
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()), POLLING)
    .toMatch(
      /^Halftwist [^]*Chrome[^]*in all 8 checks[^]*against three.js[^]*64 steps a batch[^]*not finished/,
    );
});

test('a formula is edited in the panel, and a mistake leaves the last good one running', async () => {
  const custom = { potential: 'k*r^2/2', parameters: { k: 1 } };
  const { page, text, field, type, sharedScene } = await open(
    { ...small, forces: { custom }, view: {} },
    PAUSED,
  );
  await type('Potential', 'kk*r^4');
  await expect.poll(() => text('notices'), POLLING).toContain('Did you mean "k"?');
  expect(await field('Potential').first().getAttribute('aria-invalid')).toBe('true');
  expect(await field('Potential').first().inputValue()).toBe('kk*r^4');
  expect((await sharedScene()).forces.custom).toMatchObject(custom);

  await type('Parameters', 'k = 1, w = 1/4');
  await page.getByRole('textbox', { name: 'w', exact: true }).first().waitFor();
  await type('Acceleration x', 'w*atan2(vy, 1)');
  await page.getByRole('textbox', { name: 'k', exact: true }).first().fill('3');
  await page.keyboard.press('Enter');
  await expect
    .poll(async () => (await sharedScene()).forces.custom, POLLING)
    .toEqual({ ...custom, acceleration: ['w*atan2(vy, 1)', '0', '0'], parameters: { k: 3, w: 0.25 } });
});
