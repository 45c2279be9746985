import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import semver from 'semver';
import { transformWithOxc } from 'vite';
import { expect, test } from 'vitest';
import { lockedPackages, readJson } from '../../src/setup/install.js';
import { describeRange, satisfies } from '../../src/setup/node-version.js';
import { temporaryFolder, userEnv } from './checkout.ts';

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

/** Runs a command line in a clone with nothing installed, with the scripts of src/setup told that Node is `version`. */
function runAs(version: string, line: string) {
  const preload = join(folder, 'version.mjs');
  fs.writeFileSync(
    preload,
    `if (/src.setup/.test(process.argv[1])) Object.defineProperty(process.versions, 'node', { value: '${version}' });`,
  );
  const env = { ...userEnv, NODE_OPTIONS: `--import=${pathToFileURL(preload).href}` };
  return spawnSync(line, { cwd: folder, env, shell: true, encoding: 'utf8' });
}

test.each([
  ['22.11.0', 'npm start --silent'],
  ['23.11.0', scripts.pretest],
  ['20.18.3', scripts.prebuild],
  ['21.7.3', scripts.prebench],
  ['18.20.8', scripts.prebundle],
  ['22.11.0', scripts.prepare],
])('Node %s is refused in one line by %s, and nothing is installed', (version, line) => {
  const { status, stdout, stderr } = runAs(version, line);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(
    new RegExp(`^error: Halftwist needs Node 20\\.19.*, and this is ${version}\\..*\\n$`),
  );
  expect(fs.existsSync(join(folder, 'node_modules'))).toBe(false);
});
