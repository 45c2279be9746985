import { describe, expect, test } from 'vitest';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withCount, withSettings } from '../../src/scene/edit.ts';
import { parseScene } from '../../src/scene/parse.ts';
import { startApp, POLLING } from '../support/page.ts';
import { COLOURS, pixelAt } from '../support/picture.ts';

const pages = { GPU: await startApp({ webgpu: true }), CPU: await startApp({ webgpu: false }) };
const PAUSED = { reducedMotion: 'reduce' };

/** From the front at 100 pixels a metre, with the origin at (500, 320). */
const camera = { distance: 3.2 / Math.tan(Math.PI / 9), azimuthDeg: -90, elevationDeg: 0 };
const mass = parseScene({
  version: 1,
  forces: { gravity: {} },
  bodies: [{ type: 'points', name: 'mass', positions: [[0, 0, 0]] }],
  view: { camera },
});

describe.each(Object.entries(pages))('on the %s', (_, open) => {
  test('a body is selected by a click, moved by its handles, copied, renamed, hidden and removed, and all of it undone', async () => {
    const { page, at, click, type, picture, sharedScene } = await open(mass, PAUSED);
    const bodies = async () =>
      (await sharedScene()).bodies.map(({ name, positions, hidden }) => [name, positions[0], hidden]);
    const lit = async (x, y) => !COLOURS.dark(...pixelAt(await picture(), ...(await at(x, y))));
    const drag = async (handle, right, down) => {
      const { x, y, width } = await page.locator(`.handle.${handle} .reach`).boundingBox();
      const [from, to] = [await at(0, 0), await at(right, down)];
      await page.mouse.move(x + width / 2, y + width / 2);
      await page.mouse.down();
      await page.mouse.move(x + width / 2 + to[0] - from[0], y + width / 2 + to[1] - from[1], { steps: 5 });
      await page.mouse.up();
    };
    const near = (...position) => position.map((value) => expect.closeTo(value, 1));

    await page.mouse.click(...(await at(500, 320)));
    await drag('z', 80, -100);
    await expect.poll(bodies, POLLING).toEqual([['mass', [0, 0, expect.closeTo(1, 1)], undefined]]);
    await drag('move', -150, 200);
    await click('Duplicate');
    await page.locator('.objects .selected', { hasText: 'mass 2' }).waitFor();
    await type('Name of the selected object', 'twin');
    await click('Hide mass');
    await expect.poll(bodies, POLLING).toEqual([
      ['mass', near(-1.5, 0, -1), true],
      ['twin', near(-0.86, 0, -1), undefined],
    ]);
    await page.keyboard.press('Escape');
    await expect.poll(async () => [await lit(350, 420), await lit(414, 420)], POLLING).toEqual([false, true]);

    await click('Select twin');
    await page.keyboard.press('Delete');
    await expect.poll(async () => (await bodies()).length, POLLING).toBe(1);
    for (let edit = 0; edit < 6; edit++) await page.keyboard.press('Control+z');
    await expect.poll(sharedScene, POLLING).toEqual(mass);
    await click('Redo');
    await expect.poll(bodies, POLLING).toEqual([['mass', near(0, 0, 1), undefined]]);
  });

  test('a collider and an attractor are added in view, and are selected there', async () => {
    const { page, at, click, sharedScene } = await open(mass, PAUSED);
    for (const kind of ['Sphere', 'Attractor']) {
      await click('Add');
      await click(`Add ${kind}`);
      await page.locator('.objects .selected', { hasText: kind }).waitFor();
    }
    const { colliders, forces } = await sharedScene();
    for (const [name, [x, , z]] of [
      ['sphere', colliders[0].center],
      ['attractor', forces.attractors[0].position],
    ]) {
      await page.mouse.click(...(await at(500, 560)));
      await page.locator('.handle').first().waitFor({ state: 'detached' });
      await page.mouse.click(...(await at(500 + 100 * x, 320 - 100 * z)));
      await expect.poll(() => page.locator('.objects .selected').textContent(), POLLING).toBe(name);
    }
  });

  test('the legend counts the particles as they are now, and the plot follows', async () => {
    const scene = withSettings(builtInScene('orbits'), [
      'bodies.0.count=400',
      'bodies.1.count=300',
      'bodies.2.count=300',
    ]);
    const { page, text, type } = await open(scene, PAUSED);
    await expect.poll(() => text('legend'), POLLING).toBe('bound700unbound300');
    await type('gm', '1');
    await expect.poll(() => text('legend'), POLLING).toBe('bound0unbound1,000');
    await page.locator('#count-plot').hover();
    await expect
      .poll(() => page.locator('#count-plot .tooltip').textContent(), POLLING)
      .toBe('t = 0 sbound: 0unbound: 1,000');
    expect(await page.locator('#flying').isVisible()).toBe(false);
  });

  test("a link replays its sender's edit at the same step, and so ends in the same picture", async () => {
    const scene = withSettings(withCount(builtInScene('orbits'), 1000), ['dt=0.5']);
    const { page, click, type, text, time, picture } = await open(scene, PAUSED);
    const stepTo = async (seconds) => {
      for (let now = await time(); now < seconds; now += 0.5) {
        await click('Step');
        await expect.poll(time, POLLING).toBe(now + 0.5);
      }
    };
    await stepTo(1);
    await type('gm', '30');
    await stepTo(2);
    await page.evaluate(() => navigator.clipboard.writeText(''));
    await click('Copy link');
    await expect
      .poll(() => text('notices'), POLLING)
      .toContain('It replays your edits from the start, the last at t = 1 s.');
    const [sent, legend] = [await picture(), await text('legend')];
    expect(legend).toBe('bound0unbound1,000');

    await page.evaluate(async () => void (location.href = await navigator.clipboard.readText()));
    await expect.poll(() => text('notices'), POLLING).toContain("The link replays its sender's edits");
    await expect
      .poll(async () => [await time(), await text('legend')], POLLING)
      .toEqual([0, 'bound700unbound300']);
    await stepTo(2);
    expect([await text('legend'), (await picture()).data.equals(sent.data)]).toEqual([legend, true]);
  });
});

test('an empty scene is built up, and a new body leaves the count of the others to each adapter', async () => {
  const { page, click, pick, type, sharedScene } = await pages.CPU(mass, PAUSED);
  await click('Scenes');
  await expect
    .poll(
      () =>
        page
          .locator('#gallery img')
          .evaluateAll((all) => all.slice(0, 10).every((image) => image.naturalWidth > 0)),
      POLLING,
    )
    .toBe(true);
  await click('New empty scene');
  await expect.poll(() => page.title(), POLLING).toBe('My scene · Halftwist');
  for (const name of ['Add', 'Add Rope']) await click(name);
  await type('Pinned', '0, 23');
  await expect
    .poll(sharedScene, POLLING)
    .toMatchObject({ linkSolver: 'direct', bodies: [{ type: 'rope', pinned: [0, 23] }] });

  await pick('orbits');
  for (const name of ['Select loops', 'Remove', 'Add', 'Add Sun']) await click(name);
  await expect
    .poll(sharedScene, POLLING)
    .toMatchObject({ forces: { sun: {} }, bodies: [{ count: 800_000 }, { count: 600_000 }] });
  expect(page.url()).toContain('&fit');
});

test('an emitter is added, aimed and resized by its handles, and counted as its particles are born', async () => {
  const { page, click, text, sharedScene } = await pages.CPU(mass, PAUSED);
  const emitter = async () => (await sharedScene()).bodies[1];
  const drag = async (handle, right) => {
    const { x, y, width } = await page.locator(`.handle.${handle} .reach`).boundingBox();
    await page.mouse.move(x + width / 2, y + width / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + right, y + width / 2, { steps: 3 });
    await page.mouse.up();
  };
  for (const name of ['Add', 'Add Emitter']) await click(name);
  await page.locator('.handle.aim').waitFor();
  const before = await emitter();
  await drag('aim', -200);
  await drag('radius', -50);
  await expect.poll(async () => (await emitter()).radius, POLLING).toBeGreaterThan(before.radius + 0.1);
  const { position, velocity } = await emitter();
  expect([position, velocity[0] < 0]).toEqual([before.position, true]);
  expect(Math.hypot(...velocity)).toBeCloseTo(Math.hypot(...before.velocity), 1);

  await expect.poll(() => text('count-0'), POLLING).toBe('1');
  await click('Step');
  await expect.poll(() => text('count-0'), POLLING).toBe(String(1 + Math.ceil(before.rate * mass.dt)));
});

test('the text view completes a key, marks a mistake in place, and applies the rest', async () => {
  const { page, click, text, sharedScene } = await pages.CPU(mass, PAUSED);
  const marked = () => page.locator('.cm-lintRange-error').allTextContents();
  await click('Text');
  await page.locator('.cm-line', { hasText: '"name": "mass"' }).click();
  await page.keyboard.press('End');
  await page.keyboard.type('\n"stepd');
  await page.locator('.cm-completionLabel', { hasText: 'stepDamping' }).click();
  await page.keyboard.insertText('\n"mass": -2,');
  await expect.poll(marked, POLLING).toEqual(['-2']);
  await click('Apply');
  expect(await text('source-status')).toContain('bodies.0.mass: found -2; allowed: a number > 0');
  await page.keyboard.press('Delete');
  await page.keyboard.press('Control+Enter');
  await expect.poll(async () => (await sharedScene()).bodies[0].mass, POLLING).toBe(2);
  await page.locator('#stage').press('Control+z');
  await expect.poll(() => text('source-text'), POLLING).not.toContain('"mass": 2');
});

test('every box reads a decimal comma, or says that it may mean two things', async () => {
  const { page, click, type, text, sharedScene } = await pages.CPU('spring', PAUSED);
  await type('Step', '0,001');
  await click('Select mass');
  await page.getByRole('button', { name: 'More' }).first().click();
  await type('Mass', '1,5');
  await type('Position 1', '2,5');
  await expect.poll(sharedScene, POLLING).toMatchObject({
    dt: 0.001,
    bodies: [
      {
        mass: 1.5,
        positions: [
          [0, 0, 0],
          [2.5, 0, 0],
        ],
      },
    ],
  });
  await type('Mass', '1,500');
  await expect
    .poll(() => text('notices'), POLLING)
    .toContain('Mass: found "1,500", which may mean 1.5 or 1500');
});

test('a force that is switched off keeps its numbers in its own scene only', async () => {
  const { page, pick, text, sharedScene } = await pages.CPU(
    withSettings(builtInScene('throw'), ['forces.drag.linear=7']),
    PAUSED,
  );
  const toggle = () =>
    page
      .locator('label', { has: page.getByLabel('Air drag on') })
      .first()
      .click();
  await toggle();
  await pick('constant-velocity');
  await expect.poll(() => text('scene-name'), POLLING).toBe('Constant velocity');
  await toggle();
  await expect
    .poll(async () => (await sharedScene()).forces.drag, POLLING)
    .toEqual(withSettings(mass, ['forces.drag={}']).forces.drag);
});

test('the closed form follows an edit at the start, and says why a later one ends it', async () => {
  const { page, click, type, text, time } = await pages.CPU('throw', PAUSED);
  await type('Acceleration', '2');
  await click('Step');
  await expect.poll(time, POLLING).toBe(0.01);
  await page.locator('#position-plot').hover();
  await expect
    .poll(() => page.locator('#position-plot .tooltip').textContent(), POLLING)
    .toBe('t = 0.01 smass: 0.14951 (closed form 0.14951)');
  await type('Acceleration', '3');
  await expect.poll(() => text('closed-form-note'), POLLING).toContain('ends at your edit');
});

test('a plot is enlarged, and shows one line at a time', async () => {
  const { page, click } = await pages.CPU('tethers', PAUSED);
  const plot = page.locator('#position-plot');
  await click('heavy');
  const { width } = await plot.boundingBox();
  await click('Enlarge');
  expect((await plot.boundingBox()).width).toBeGreaterThan(1.5 * width);
  await plot.hover();
  await expect
    .poll(() => plot.locator('.tooltip li').allTextContents(), POLLING)
    .toEqual(['t = 0 s', 'heavy: 0 (closed form 0)']);
});

test('Space plays and pauses after any control, and a repeat waits while a particle is held', async () => {
  const still = withSettings(mass, ['forces={}', 'view.repeatAfter=0.5', 'view.playbackSpeed=2']);
  const { page, at, click, type, text, time } = await pages.CPU(still, PAUSED);
  for (const act of [
    () => click('Reset'),
    () => type('Playback speed', '2'),
    () => page.getByLabel('Colour by').focus(),
  ]) {
    await act();
    for (const label of ['Pause', 'Play']) {
      await page.keyboard.press('Space');
      expect(await text('pause')).toBe(label);
    }
  }
  await page.mouse.move(...(await at(500, 320)));
  await page.mouse.down();
  await expect.poll(time, POLLING).toBeGreaterThan(2);
  await page.mouse.up();
  await click('Play');
  await expect.poll(time, POLLING).toBeLessThan(1);
});

test("the panel takes the camera as a keyframe at the run's time, and removes one again", async () => {
  const { page, click, time, sharedScene } = await pages.CPU(mass, PAUSED);
  for (const name of ['View', 'Add a camera keyframe for videos', 'Step']) await click(name);
  await expect.poll(time, POLLING).toBe(0.004);
  await page.locator('#stage').press('ArrowLeft');
  await click('Add a camera keyframe for videos');
  const keyframes = async () =>
    (await sharedScene()).view.cameraKeyframes.map((each) => [each.time, each.azimuthDeg]);
  await expect.poll(keyframes, POLLING).toEqual([
    [0, -90],
    [0.004, -85],
  ]);
  for (const name of ['Keyframe 1', 'Remove this keyframe'])
    await page.getByRole('button', { name }).first().click();
  await expect.poll(keyframes, POLLING).toEqual([[0.004, -85]]);
});

test('sand is added with its collisions, which the panel tunes and switches off', async () => {
  const { page, click, type, sharedScene } = await pages.CPU(mass, PAUSED);
  for (const name of ['Add', 'Add Sand']) await click(name);
  await page.getByRole('button', { name: 'Collisions', exact: true }).click();
  await type('Restitution', '0.7');
  await expect
    .poll(sharedScene, POLLING)
    .toMatchObject({ collisions: { restitution: 0.7 }, bodies: [{}, { type: 'emitter' }] });
  await page.getByRole('checkbox', { name: 'Collisions on' }).dispatchEvent('click');
  await expect.poll(async () => (await sharedScene()).collisions, POLLING).toBeUndefined();
});
