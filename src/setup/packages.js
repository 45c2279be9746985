// Installs the locked packages if any is missing or out of date. Plain JavaScript, as it runs before they exist.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

/** @type {(path: string) => { version?: string, packages?: Record<string, { version: string, optional?: boolean }> }} */
const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {});

const locked = Object.entries(readJson('package-lock.json').packages ?? {});
const stale = locked.some(
  ([folder, { version, optional }]) =>
    folder !== '' && !optional && readJson(`${folder}/package.json`).version !== version,
);
if (stale) {
  console.error('Installing packages with npm ci…');
  // Standard output is kept for the results of the command that follows.
  // The script that follows builds what it needs, so prepare.js does not.
  const env = { ...process.env, HALFTWIST_BUILDS_NEXT: '1' };
  const { status } = spawnSync('npm ci --include=dev --no-dry-run --no-global', {
    shell: true,
    stdio: ['ignore', 2, 2],
    env,
  });
  process.exit(status ?? 1);
}
