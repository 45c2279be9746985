import { PNG } from 'pngjs';
import { afterAll, expect, onTestFinished } from 'vitest';
import { decodeShareCode, encodeShareCode } from '../../src/io/share-link.ts';
import { launchBrowser } from './browser.ts';
import { serve } from './command.ts';

/** Options for `expect.poll`, with time enough for a busy software adapter. */
export const POLLING = { timeout: 60_000, interval: 100 };

/** The built app in real Chromium. Any console error fails the test that opened the page. */
export async function startApp(options: { webgpu: boolean }) {
  const [server, browser] = await Promise.all([serve(), launchBrowser(options)]);
  afterAll(async () => {
    server.stop();
    await browser.close();
  });

  return async function open(scene: string | object = '', { beforeLoad, ...contextOptions } = {}) {
    const context = await browser.newContext({
      viewport: { width: 1000, height: 640 },
      permissions: ['clipboard-read', 'clipboard-write'],
      ...contextOptions,
    });
    const page = await context.newPage();
    const errors = [];
    page.setDefaultTimeout(POLLING.timeout);
    page.on(
      'console',
      (message) =>
        (message.type() === 'error' || /Invalid|While /.test(message.text())) && errors.push(message.text()),
    );
    page.on('pageerror', (error) => errors.push(error.message));
    onTestFinished(async () => {
      await context.close();
      expect(errors).toEqual([]);
    });
    if (beforeLoad) await page.addInitScript(beforeLoad);
    await page.goto(`${server.url}#${typeof scene === 'string' ? scene : await encodeShareCode(scene)}`);
    await page.locator('#time:not(:empty)').waitFor();
    await page.locator('#panel input').first().waitFor({ state: 'attached' });

    const text = (id: string) => page.locator(`#${id}`).textContent();
    const click = (name: string) => page.getByRole('button', { name, exact: true }).click();
    return {
      page,
      text,
      click,
      time: async () => Number(/[\d.]+/.exec(await text('time'))[0]),
      field: (name: string) => page.getByRole('textbox', { name }),
      type: async (name: string, value: string) => {
        await page.getByRole('textbox', { name }).first().fill(value);
        await page.keyboard.press('Enter');
      },
      /** A screenshot with the text and controls hidden. */
      picture: async () =>
        PNG.sync.read(
          await page.screenshot({
            style: 'header, footer, aside { opacity: 0 } * { outline: none !important }',
          }),
        ),
      sharedScene: async () => {
        await page.evaluate(() => navigator.clipboard.writeText(''));
        await click('Copy link');
        const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
        await expect.poll(clipboard, POLLING).not.toBe('');
        return decodeShareCode(new URL(await clipboard()).hash.slice(1).replace('&fit', ''));
      },
    };
  };
}
