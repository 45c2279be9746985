import * as fs from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { commitAll, copyProject, shell, temporaryFolder } from './checkout.ts';

const root = temporaryFolder();
const [source, clone] = [join(root, 'source'), join(root, 'clone')];
/** The default of Git for Windows. */
const AUTOCRLF = '-c core.autocrlf=true';
let files: string[];

beforeAll(() => {
  copyProject(source);
  // Two files that Git would take for text, and whose line endings it would then change.
  fs.mkdirSync(join(source, 'tests/fixtures/later'));
  for (const path of ['tests/fixtures/later/table.csv', 'empty.checkpoint'])
    fs.writeFileSync(join(source, path), 'a\r\nb\n');
  commitAll(source, AUTOCRLF);
  shell(root, `git clone -q ${AUTOCRLF} source clone`);
  files = shell(clone, 'git ls-files -z').split('\0').filter(Boolean);
});

test('a Windows checkout has every file byte for byte', () => {
  const hasChanged = (path) =>
    !fs.readFileSync(join(source, path)).equals(fs.readFileSync(join(clone, path)));
  expect(files).toEqual(expect.arrayContaining(['tests/fixtures/v1/link.txt', 'docs/screenshot.jpg']));
  expect(files.filter(hasChanged)).toEqual([]);
});

test('a Windows checkout passes the format check', () => {
  const oxfmt = resolve('node_modules/oxfmt/bin/oxfmt');
  expect(shell(clone, `node "${oxfmt}" --check src/setup package.json`)).toContain('correct format');
});

test('every path is allowed on Windows, and none differs from another only in case', () => {
  const FORBIDDEN = /[<>:"\\|?*]|[. ](\/|$)|(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\.|\/|$)/i;
  expect(files.filter((path) => FORBIDDEN.test(path))).toEqual([]);
  expect(new Set(files.map((path) => path.toLowerCase())).size).toBe(files.length);
});

test("npm's scripts use nothing that cmd.exe lacks", () => {
  const { scripts } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
  const POSIX_ONLY = /['$;`]|(^|&& |\|\| )(\w+=|(rm|cp|mv|sh|bash|export) |\.\/)/;
  expect(Object.values(scripts).filter((line) => POSIX_ONLY.test(line))).toEqual([]);
});
