import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readScene } from '../../src/io/scene-file.ts';
import { halftwist } from '../support/command.ts';

const PAGES = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const matches = (pattern: RegExp) =>
  PAGES.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(pattern)].map(([, found]) => [page, found]),
  );

const folder = mkdtempSync(join(tmpdir(), 'halftwist-'));
afterAll(() => rmSync(folder, { recursive: true }));

// The standard suite has a test of its own.
test.each(matches(/^npx halftwist (?!validate\s*(?:#|$))(.*)/gm))('%s: halftwist %s', (_, line) => {
  const [typed, comment = ''] = line.split('#');
  const [command, file] = typed.trim().split(' > ');
  // The later option wins, which keeps the laboratory's commands short.
  const smaller = command.startsWith('map')
    ? ' --size 32'
    : /^(sweep|solve|trust|compare)/.test(command)
      ? ' --count 400'
      : '';
  const { status, stdout } = halftwist(command + smaller, { cwd: folder });
  if (file) writeFileSync(join(folder, file), stdout);
  expect(status).toBe(Number(/exits (\d)/.exec(comment)?.[1] ?? 0));
});

test.each(matches(/^```json\n([^`]*)```/gm))('the scene in %s is valid', (_, text) => {
  expect(readScene(Buffer.from(text)).version).toBe(1);
});

test('links between pages lead somewhere', () => {
  const broken = matches(/\]\((?!https:)([^)#]+)/g).filter(
    ([page, target]) => !existsSync(join(dirname(page), target)),
  );
  expect(broken).toEqual([]);
});
