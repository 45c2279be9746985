import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import semver from 'semver';
import { transformWithOxc } from 'vite';
import { expect, test } from 'vitest';
import { lockedPackages, readJson } from '../../src/setup/install.js';
import { describeRange, satisfies } from '../../src/setup/node-version.js';
import { temporaryFolder } from './checkout.ts';

const { engines, scripts } = readJson('package.json');
const VERSIONS = Array.from({ length: 30 * 30 }, (_, at) => `${10 + Math.floor(at / 30)}.${at % 30}.0`);

/** npm installs a wasm32 package on no real processor, so its range does not count. */
const lockedRanges = ['.', 'tests/deno/runtime']
  .flatMap((folder) => Object.entries(lockedPackages(folder)))
  .filter(([path, { engines, cpu }]) => path !== '' && engines?.node && String(cpu) !== 'wasm32')
  .map(([path, { engines }]) => ({ path, range: engines.node }));

test('every locked package allows every Node that engines allows', () => {
  expect(lockedRanges.map(({ path }) => path)).toContain('node_modules/vite');
  expect(lockedRanges.filter(({ range }) => !semver.subset(engines.node, range))).toEqual([]);
});

test('engines allows every Node that the locked packages allow', () => {
  const allowed = VERSIONS.filter((each) => lockedRanges.every(({ range }) => semver.satisfies(each, range)));
  expect(VERSIONS.filter((each) => semver.satisfies(each, engines.node))).toEqual(allowed);
});

test.each([engines.node, lockedPackages('.')['node_modules/vite'].engines.node])(
  'the check reads %s as npm does',
  (range) => {
    expect(VERSIONS.filter((each) => satisfies(each, range) !== semver.satisfies(each, range))).toEqual([]);
  },
);

test('a range that the check cannot read is an error', () => {
  expect(() => satisfies('22.0.0', '>=20 <23')).toThrow('engines.node: found >=20 <23');
});

test('the README states the range', () => {
  expect(fs.readFileSync('README.md', 'utf8')).toContain(`Node ${describeRange(engines.node)}.`);
});

test.each(fs.readdirSync('src/setup'))('src/setup/%s has no syntax that Node 12 lacks', async (name) => {
  const compile = async (target) =>
    (await transformWithOxc(fs.readFileSync(`src/setup/${name}`, 'utf8'), name, { target })).code;
  expect(await compile('node12.22')).toBe(await compile('esnext'));
});

const folder = temporaryFolder();
for (const path of ['package.json', 'package-lock.json', 'src/setup'])
  fs.cpSync(path, join(folder, path), { recursive: true });

/** Runs one of npm's hooks as if Node were `version`. npm is not on the PATH, so a hook that goes on fails at once. */
function runHook(hook: string, version: string) {
  const preload = `data:text/javascript,Object.defineProperty(process.versions, 'node', { value: '${version}' })`;
  const [, script] = /^node (\S+)$/.exec(scripts[hook]);
  return spawnSync(process.execPath, ['--import', preload, script], {
    cwd: folder,
    env: { PATH: folder },
    encoding: 'utf8',
  });
}

test.each([
  ['prestart', '22.11.0'],
  ['pretest', '23.11.0'],
  ['prebuild', '20.18.3'],
  ['prebench', '21.7.3'],
  ['prebundle', '18.20.8'],
  ['prepare', '22.11.0'],
])('%s refuses Node %s in one line, before it installs anything', (hook, version) => {
  const { status, stdout, stderr } = runHook(hook, version);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(
    new RegExp(`^error: Halftwist needs Node 20\\.19.*, and this is ${version}\\..*\\n$`),
  );
});

test.each([
  ['prestart', '20.19.0'],
  ['prestart', '22.12.0'],
  ['pretest', '24.0.0'],
  // Only Vitest excludes Node 23, and an install from git does not run it.
  ['prepare', '23.11.0'],
])('%s accepts Node %s, and goes on to install', (hook, version) => {
  expect(runHook(hook, version).stderr).toMatch(/^Installing packages/);
});
