import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isUpToDate, lockedPackages, nativeBinaries } from '../../src/setup/install.js';
import { temporaryFolder } from './checkout.ts';

const LOCKED_FOLDERS = ['.', 'tests/deno/runtime'];
const root = temporaryFolder();

test("Deno is in the tests' own lock file, and not among what npm start or an install from git fetches", () => {
  const namesDeno = (folder) => Object.keys(lockedPackages(folder)).some((path) => /\bdeno\b/.test(path));
  expect(LOCKED_FOLDERS.map(namesDeno)).toEqual([false, true]);
});

test.each(LOCKED_FOLDERS)('the lock file in %s pins contents and names no registry', (folder) => {
  const loose = Object.entries(lockedPackages(folder)).filter(
    ([path, { integrity, resolved }]) => path !== '' && (!integrity || resolved),
  );
  expect(loose).toEqual([]);
});

test.each(LOCKED_FOLDERS)('the lock file in %s has native binaries for macOS and Windows too', (folder) => {
  const locked = lockedPackages(folder);
  const nativeOn = (system) =>
    Object.keys(locked).filter(
      (path) => nativeBinaries(locked, locked[path], ...system.split('-')).length > 0,
    );
  expect(nativeOn('linux-x64')).not.toEqual([]);
  for (const system of ['linux-arm64', 'darwin-arm64', 'darwin-x64', 'win32-x64', 'win32-arm64'])
    expect(nativeOn(system), `${system}`).toEqual(expect.arrayContaining(nativeOn('linux-x64')));
});

test.each([
  ['complete', { tool: '1.0.0', glibc: '1.0.0' }, true],
  ['empty', {}, false],
  ['out of date', { tool: '0.9.0', glibc: '1.0.0' }, false],
  ['without its native binary', { tool: '1.0.0' }, false],
  ['from another system', { tool: '1.0.0', foreign: '1.0.0' }, false],
])('node_modules that is %s, with %j, is up to date: %s', (name, installed, expected) => {
  const folder = join(root, name);
  const binary = (os) => ({ version: '1.0.0', optional: true, os: [os], cpu: [process.arch] });
  const packages = {
    '': {},
    'node_modules/tool': { version: '1.0.0', optionalDependencies: { glibc: '1', musl: '1', foreign: '1' } },
    'node_modules/glibc': binary(process.platform),
    'node_modules/musl': binary(process.platform),
    'node_modules/foreign': binary('aix'),
  };
  fs.mkdirSync(folder);
  fs.writeFileSync(join(folder, 'package-lock.json'), JSON.stringify({ packages }));
  for (const [name, version] of Object.entries(installed)) {
    fs.mkdirSync(join(folder, 'node_modules', name), { recursive: true });
    fs.writeFileSync(join(folder, 'node_modules', name, 'package.json'), JSON.stringify({ version }));
  }
  expect(isUpToDate(folder)).toBe(expected);
});
