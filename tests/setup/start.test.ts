import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyProject, linkPackages, startServer, temporaryFolder } from './checkout.ts';

const folder = temporaryFolder();
const PATIENT = { timeout: 120_000, interval: 100 };

/** npm's echo of each script, and Vite's banner and progress. */
const ORDINARY_LINE = /^$|^> |VITE v\S+ +ready in|➜|\[optimizer\] (scanning|bundling) dependencies/;

/** Requests every source module that the page or its workers can load, as a browser would. Returns their paths. */
async function crawl(url: string): Promise<string[]> {
  const paths = new Set(['/']);
  for (const path of paths) {
    const response = await fetch(new URL(path, url));
    expect(response.status, `${path}`).toBe(200);
    const code = await response.text();
    for (const [, imported] of code.matchAll(/["'](\/src\/[^"']+\.ts(\?[^"']*)?)["']/g)) paths.add(imported);
  }
  return [...paths];
}

test('npm start with a cold cache prints only its banner, and its scan finds every package', async () => {
  copyProject(folder);
  linkPackages(folder);
  const server = startServer(folder, 'npm start -- --port 0', { BROWSER: 'none', NO_COLOR: '1' });
  let output = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (data) => (output += data));
  const surprises = () => output.split(/\r?\n/).filter((line) => !ORDINARY_LINE.test(line));

  await expect.poll(() => output, PATIENT).toMatch(/Local: +http\S+\s/);
  const metadata = join(folder, 'node_modules/.vite/deps/_metadata.json');
  await expect.poll(() => existsSync(metadata), PATIENT).toBe(true);
  const scanned = Object.keys(JSON.parse(readFileSync(metadata, 'utf8')).optimized);
  // Only a worker imports the second. Found late, it would reload the page as the user opens a Parquet file.
  expect.soft(scanned).toEqual(expect.arrayContaining(['tweakpane', 'hyparquet-compressors']));

  expect(await crawl(/Local: +(\S+)/.exec(output)[1])).toContainEqual(expect.stringContaining('worker'));
  expect(surprises()).toEqual([]);
});
