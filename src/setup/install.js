// Keeps a folder's node_modules in step with its lock file.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/**
 * @typedef {object} LockedPackage
 * @property {string} version
 * @property {boolean} [optional]
 * @property {string[]} [os]
 * @property {string[]} [cpu]
 * @property {Record<string, string>} [optionalDependencies]
 */

/** @param {string} path */
export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/**
 * The packages in a folder's lock file, by their paths.
 * @type {(folder: string) => Record<string, LockedPackage>}
 */
export const lockedPackages = (folder) => readJson(join(folder, 'package-lock.json')).packages;

/**
 * The paths of a package's native binaries for one system. On Linux there may be one for each C library.
 * @type {(locked: Record<string, LockedPackage>, parent: LockedPackage, platform: string, arch: string) => string[]}
 */
export function nativeBinaries(locked, parent, platform, arch) {
  return Object.keys(parent.optionalDependencies || {})
    .map((name) => `node_modules/${name}`)
    .filter((binary) => {
      const { os = [], cpu = [] } = locked[binary] || {};
      return os.includes(platform) && cpu.includes(arch);
    });
}

/**
 * Whether every locked package is installed at its locked version, with its native binary. The binary is missing
 * if node_modules was made on another system, or by a Node that the binary's `engines` excludes.
 * @param {string} folder
 */
export function isUpToDate(folder) {
  const locked = lockedPackages(folder);
  const installed = Object.entries(locked)
    .filter(([path, { version }]) => {
      const manifest = join(folder, path, 'package.json');
      return existsSync(manifest) && readJson(manifest).version === version;
    })
    .map(([path]) => path);
  /** @param {string} path */
  const isInstalled = (path) => installed.includes(path);
  return Object.entries(locked)
    .filter(([path, { optional }]) => path !== '' && !optional)
    .every(([path, entry]) => {
      const binaries = nativeBinaries(locked, entry, process.platform, process.arch);
      return isInstalled(path) && (binaries.length === 0 || binaries.some(isInstalled));
    });
}

/**
 * Runs `npm ci` in the folder unless it is up to date, and returns the exit status.
 * @type {(folder: string) => number}
 */
export function installLocked(folder) {
  if (isUpToDate(folder)) return 0;
  console.error(`Installing packages in ${resolve(folder)} with npm ci…`);
  const { status } = spawnSync('npm ci --include=dev --include=optional --no-dry-run --no-global', {
    cwd: folder,
    shell: true,
    // Standard output is kept for the results of the command that follows.
    stdio: ['ignore', 2, 2],
    // That command builds what it needs, so prepare.js is told not to.
    env: { ...process.env, HALFTWIST_BUILDS_NEXT: '1' },
  });
  return status === null ? 1 : status;
}
