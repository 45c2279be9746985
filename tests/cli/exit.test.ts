// Dawn's threads can hang or crash a process as it ends, and an early exit can cut its output short.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { COMMAND, halftwist } from '../support/command.ts';

const folder = fs.mkdtempSync(join(tmpdir(), 'halftwist-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));

// Printed, it is several times what a pipe holds.
const bodies = Array.from({ length: 2000 }, () => ({ type: 'gun', count: 1 }));
const MANY = `scenes drop --set bodies=${JSON.stringify(bodies)}`;
// Contact would take each of these processes seconds to compile.
const FREE = 'constant-velocity --set colliders=[]';
const GPU = `run ${FREE} --backend gpu --steps 5 --json`;
const SWEEP = `sweep ${FREE} --set fates={} --set duration=0.02 --vary dt=0.01:0.02:100 --json`;
const LATE_ERROR = `${GPU} --strip strip.ply`;

/** What a reader gets of a stream, or nothing if it leaves early. A slow one lets the pipe fill. */
async function readStream(stream, name: string, reader: string): Promise<string | undefined> {
  if (reader === `no ${name}` || reader === 'no reader') return void stream.destroy();
  let text = '';
  for await (const chunk of stream.setEncoding('utf8')) {
    if (name === 'stdout' && reader === 'head') return undefined;
    if (text === '' && reader === 'a slow reader') await setTimeout(500);
    text += chunk;
  }
  return text;
}

async function outcome(line: string, reader: string) {
  const options = { cwd: folder, timeout: 60_000, killSignal: 'SIGKILL' } as const;
  const child = spawn(process.execPath, [COMMAND, ...line.split(' ')], options);
  const [[status], stdout, stderr] = await Promise.all([
    once(child, 'exit'),
    readStream(child.stdout, 'stdout', reader),
    readStream(child.stderr, 'stderr', reader),
  ]);
  return { status, stdout, stderr };
}

test.each([
  [GPU, 'a reader', 0],
  [GPU, 'no stdout', 0],
  [GPU, 'no stderr', 0],
  [GPU, 'no reader', 0],
  [`${GPU} --out a.csv --checkpoint a.checkpoint`, 'no stdout', 0],
  [`${GPU} --set bodies.0.elasticity=1e9 --backend cpu`, 'no stderr', 0],
  [LATE_ERROR, 'a reader', 2],
  [LATE_ERROR, 'no reader', 2],
  ['run orbits --count 1e9 --backend gpu', 'a reader', 2],
  [`${SWEEP} --backend gpu`, 'a slow reader', 0],
  [`${SWEEP} --backend cpu`, 'head', 0],
  [MANY, 'a slow reader', 0],
  [MANY, 'head', 0],
  [MANY, 'no stdout', 0],
  ['trust drop --set dt=0.5 --set duration=0.6 --backend cpu --json', 'a reader', 1],
  ['trust drop --set dt=0.5 --set duration=0.6 --backend cpu --json', 'no stdout', 1],
  ['run nothing', 'no stderr', 2],
  ['run --nothing', 'no stdout', 2],
  ['--help', 'no reader', 0],
  ['aim --speed 100 --gravity 10 --distance 500 --json', 'a reader', 0],
])('run %# ends with the right status and all its output', async (line, reader, status) => {
  const { stdout, stderr, ...ending } = await outcome(line, reader);
  expect({ ...ending, stderr }).toMatchObject({ status });
  expect(stderr ?? '').not.toMatch(/^\s+at /m);
  // Cut JSON does not parse.
  const printed = {
    result: stdout && typeof JSON.parse(stdout),
    error: stderr?.match(/^error: .*\n/m)?.length,
  };
  expect(printed).toEqual({
    result: stdout === undefined ? undefined : status === 2 ? '' : 'object',
    error: stderr !== undefined && status === 2 ? 1 : undefined,
  });
});

test('standard output that cannot be written is a failure', () => {
  const readOnly = fs.openSync(COMMAND, 'r');
  const { status, stderr } = halftwist('scenes', { stdio: ['ignore', readOnly, 'pipe'] });
  fs.closeSync(readOnly);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: .*standard output.*\n$/)]);
});

test('a scene may come through a pipe, but not without end', () => {
  const piped = (source: string) =>
    spawnSync('sh', ['-c', `${source} | "$0" "$1" run /dev/stdin --backend cpu`, process.execPath, COMMAND], {
      encoding: 'utf8',
    });
  expect(piped('"$0" "$1" scenes drop').status).toBe(0);
  expect(piped('yes')).toMatchObject({ status: 2, stderr: expect.stringContaining('at most 200 MB') });
});
