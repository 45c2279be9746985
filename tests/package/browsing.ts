import { once } from 'node:events';
import { createServer } from 'node:http';
import sirv from 'sirv';
import { afterAll, onTestFinished } from 'vitest';
import { launchBrowser } from '../support/browser.ts';

/**
 * Returns a function that opens a folder in Chromium, served under a sub-path and nowhere else. One browser serves all
 * of its calls.
 */
export function sharedBrowser({ webgpu }: { webgpu: boolean }) {
  let launched: ReturnType<typeof launchBrowser> | undefined;
  afterAll(async () => (await launched)?.close());

  return async (folder: string, path = '', { beforeLoad, ...options } = {}) => {
    const [base, files, problems] = ['/some/where', sirv(folder), []];
    const server = createServer((request, response) => {
      if (request.url.startsWith(`${base}/`))
        files(Object.assign(request, { url: request.url.slice(base.length) }), response);
      else response.writeHead(request.url === '/favicon.ico' ? 204 : 404).end();
    }).listen(0, '127.0.0.1');
    const [browser] = await Promise.all([
      (launched ??= launchBrowser({ webgpu })),
      once(server, 'listening'),
    ]);
    const page = await browser.newPage({ viewport: { width: 1000, height: 640 }, ...options });
    onTestFinished(async () => {
      await page.close();
      server.close();
    });
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (error) => problems.push(error.message));
    const loaded: string[] = [];
    page.on('response', (response) =>
      response.ok()
        ? loaded.push(new URL(response.url()).pathname.slice(base.length))
        : problems.push(response.url()),
    );
    if (beforeLoad) await page.addInitScript(beforeLoad);
    await page.goto(`http://127.0.0.1:${server.address().port}${base}/${path}`);
    return { page, problems, loaded };
  };
}
