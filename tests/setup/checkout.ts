import { spawn, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { afterAll, onTestFinished } from 'vitest';

/** The environment of a user's shell, with nothing that `npm test` or Vitest has set. */
const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_)|npm_config_local_prefix|NODE_ENV|VITEST)/i.test(name),
  ),
);

/** A folder that lasts until the test file ends. Its name has a space, as many home folders do. */
export function temporaryFolder(): string {
  const folder = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'halftwist test ')));
  afterAll(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Runs a command line and returns its standard output. Throws if it fails. */
export function shell(cwd: string, line: string): string {
  const { status, stdout, stderr } = spawnSync(line, {
    cwd,
    env: userEnv,
    shell: true,
    encoding: 'utf8',
    timeout: 1_200_000,
  });
  if (status !== 0) throw new Error(`${line} ended with ${status}:\n${stdout}${stderr}`);
  return stdout;
}

/** Copies the working tree as a fresh clone would have it, with nothing installed or built. */
export function copyProject(folder: string): void {
  const filter = (path: string) => !/^(node_modules|dist|\.git|\.cache)$/.test(basename(path));
  for (const name of fs.readdirSync('.')) fs.cpSync(name, join(folder, name), { recursive: true, filter });
}

export function commitAll(folder: string, gitOptions = ''): void {
  const git = `git ${gitOptions} -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false`;
  shell(folder, `git init -q && ${git} add -A && ${git} commit -qm test`);
}

/** Gives a copy the installed packages, without Vite's caches. */
export function linkPackages(folder: string): void {
  fs.mkdirSync(join(folder, 'node_modules'));
  for (const name of fs.readdirSync('node_modules').filter((name) => name === '.bin' || name[0] !== '.'))
    fs.symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name), 'junction');
}

/** Starts a command line that keeps running, and ends it and its descendants when the test finishes. */
export function startServer(cwd: string, line: string, env = {}) {
  // Windows has no process groups, and `detached` would open a console there.
  const isWindows = process.platform === 'win32';
  const server = spawn(line, { cwd, env: { ...userEnv, ...env }, shell: true, detached: !isWindows });
  onTestFinished(() => {
    if (isWindows) spawnSync('taskkill', ['/pid', String(server.pid), '/t', '/f']);
    else process.kill(-Number(server.pid));
  });
  return server;
}
