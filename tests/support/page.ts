import { PNG } from 'pngjs';
import { afterAll, expect, onTestFinished } from 'vitest';
import { decodeShareCode, encodeShareCode } from '../../src/io/share-link.ts';
import { parseScene } from '../../src/scene/parse.ts';
import { launchBrowser } from './browser.ts';
import { serve } from './command.ts';
import {
  limitFrameRate,
  measureStage,
  setOverlaysHidden,
  tidyUp,
  watchLastingChanges,
} from './page-scripts.ts';

/** Options for `expect.poll`, with time enough for a busy software adapter. */
export const POLLING = { timeout: 60_000, interval: 100 };

const VIEWPORT = { width: 1000, height: 640 };

/** What a tab shows between two tests. The readout's count of 0 tells it from every scene that a test opens. */
const BETWEEN_TESTS = await encodeShareCode(parseScene({ version: 1, name: 'Between tests', bodies: [] }));
const NO_PARTICLES = '#time[title$=" of 0 particles"]';

async function openTab(browser, contextOptions) {
  const permissions = ['clipboard-read', 'clipboard-write'];
  const context = await browser.newContext({ viewport: VIEWPORT, permissions, ...contextOptions });
  const page = await context.newPage();
  const errors = [];
  page.setDefaultTimeout(POLLING.timeout);
  page.on(
    'console',
    (message) =>
      (message.type() === 'error' || /Invalid|While /.test(message.text())) && errors.push(message.text()),
  );
  page.on('pageerror', (error) => errors.push(error.message));
  for (const script of [limitFrameRate, watchLastingChanges]) await page.addInitScript(script);
  return { page, errors, inspector: await context.newCDPSession(page) };
}

async function load(page, url: string) {
  // A change of the fragment alone would not load the page.
  if (page.url() !== 'about:blank') await page.goto('about:blank');
  await page.goto(url);
  await page.locator('#time:not(:empty)').waitFor();
  await page.locator('#panel .tools button').first().waitFor({ state: 'attached' });
}

async function changeScene(page, fragment: string, paused: boolean) {
  await page.evaluate((hash) => void (location.hash = hash), fragment);
  await page.locator(NO_PARTICLES).waitFor({ state: 'detached' });
  if (!paused) await page.locator('#pause').dispatchEvent('click');
}

/** Leaves the tab with an empty scene, or blank if the app has to be loaded again. */
async function clear(page) {
  page.removeAllListeners('download');
  await page.unrouteAll();
  if (await page.evaluate(tidyUp, BETWEEN_TESTS))
    await page.locator(NO_PARTICLES).waitFor({ state: 'attached' });
  else await page.goto('about:blank');
}

/**
 * The built app in real Chromium. Any console error fails the test that opened the page.
 *
 * Loading the app compiles every shader anew, so `open` changes the scene of the last test's page where it can. A test
 * of the start-up itself passes `fresh: true`, and one that alters a global restores it or passes `beforeLoad`.
 */
export async function startApp(options: { webgpu: boolean }) {
  const [server, browser] = await Promise.all([serve(), launchBrowser(options)]);
  const spareTabs = [];
  afterAll(async () => {
    server.stop();
    await browser.close();
  });

  return async function open(
    scene: string | object = '',
    { fresh, beforeLoad, viewport = VIEWPORT, reducedMotion = 'no-preference', ...contextOptions } = {},
  ) {
    const isOrdinary = !beforeLoad && Object.keys(contextOptions).length === 0;
    const tab = (isOrdinary && spareTabs.pop()) || (await openTab(browser, contextOptions));
    const { page, errors, inspector } = tab;
    onTestFinished(async ({ task }) => {
      if (isOrdinary && task.result.state === 'pass') {
        await clear(page);
        spareTabs.push(tab);
      } else await page.context().close();
      expect(errors.splice(0)).toEqual([]);
    });
    await Promise.all([page.setViewportSize(viewport), page.emulateMedia({ reducedMotion })]);
    if (beforeLoad) await page.addInitScript(beforeLoad);
    const fragment = typeof scene === 'string' ? scene : await encodeShareCode(scene);
    if (fresh || page.url() === 'about:blank') await load(page, `${server.url}#${fragment}`);
    else await changeScene(page, fragment, reducedMotion === 'reduce');

    const text = (id: string) => page.locator(`#${id}`).textContent();
    const click = (name: string) => page.getByRole('button', { name, exact: true }).click();
    return {
      page,
      text,
      click,
      time: async () => Number(/[\d.]+/.exec(await text('time'))[0]),
      /** Opens a built-in scene from the gallery. */
      pick: async (name: string) => {
        await click('Scenes');
        await page.locator(`#gallery [data-scene="${name}"]`).click();
      },
      /** The place in the window of a pixel of the picture, as it would be if no panel took space from it. */
      at: async (x: number, y: number) => {
        const stage = await page.locator('#stage').evaluate(measureStage);
        return [
          stage.left +
            ((1 + stage.framing.x) * stage.width) / 2 +
            stage.framing.scale * (x - stage.width / 2),
          stage.top +
            ((1 - stage.framing.y) * stage.height) / 2 +
            stage.framing.scale * (y - stage.height / 2),
        ].map(Math.round);
      },
      field: (name: string) => page.getByRole('textbox', { name }),
      type: async (name: string, value: string) => {
        await page.getByRole('textbox', { name }).first().fill(value);
        await page.keyboard.press('Enter');
      },
      /** A screenshot with the text and controls hidden. */
      picture: async () => {
        await page.evaluate(setOverlaysHidden, true);
        // Playwright's own screenshot spends most of its time on compression.
        const { data } = await inspector.send('Page.captureScreenshot', { optimizeForSpeed: true });
        await page.evaluate(setOverlaysHidden, false);
        return PNG.sync.read(Buffer.from(data, 'base64'), { checkCRC: false });
      },
      sharedScene: async () => {
        await page.evaluate(() => navigator.clipboard.writeText(''));
        await click('Copy link');
        const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
        await expect.poll(clipboard, POLLING).not.toBe('');
        return decodeShareCode(new URL(await clipboard()).hash.slice(1).split('&')[0]);
      },
    };
  };
}
