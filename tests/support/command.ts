import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

export const COMMAND = resolve(JSON.parse(readFileSync('package.json', 'utf8')).bin.halftwist);

/** Runs the built command. Arguments are split at spaces. */
export function halftwist(line: string, options = {}) {
  return spawnSync(process.execPath, [COMMAND, ...line.split(' ')], {
    encoding: 'utf8',
    timeout: 230_000,
    ...options,
  });
}

/** Starts `halftwist serve` on a free port. */
export async function serve(options = {}) {
  const server = spawn(process.execPath, [COMMAND, 'serve', '--port', '0'], options);
  const [line] = await once(server.stdout, 'data');
  return { url: String(line).trim(), stop: () => server.kill() };
}
