import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { afterAll, expect, test } from 'vitest';
import { halftwist } from '../support/command.ts';

const folder = mkdtempSync(join(tmpdir(), 'halftwist-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** A command that hangs or uses too much memory is killed, and so does not exit with status 2. */
const CAPPED = {
  cwd: folder,
  timeout: 30_000,
  env: { ...process.env, NODE_OPTIONS: '--max-old-space-size=200' },
};
const million = (entry: string) => `[${`${entry},`.repeat(1e6)}${entry}]`;
const scene = (bodies: string) => `{"version": 1, "bodies": ${bodies}}`;
const points = (fields: string) => scene(`[{"type": "points", "positions": [[0, 0, 0]], ${fields}}]`);
const TABLE = 'run orbits --particles';

/** In each of a hundred pages, the run of definition levels is made two billion long. */
function endlessParquet(): Buffer {
  const data = Array.from({ length: 400 }, (_, row) => (row % 2 ? null : row + 0.5));
  const columnData = ['x', 'y', 'z'].map((name) => ({ name, data }));
  const sound = Buffer.from(parquetWriteBuffer({ columnData, codec: 'UNCOMPRESSED', pageSize: 24 }));
  return Buffer.from(sound.toString('hex').replaceAll('00000305000000', '0000feffffff0f'), 'hex');
}

/** A number stands for a sparse file of that many bytes. */
const FILES = {
  'large.json': () => 201e6,
  'large.csv': () => 531e6,
  'deep.json': () => '['.repeat(1e7),
  'junk.json': () => '? '.repeat(1e7),
  'bodies.json': () => scene(million('{}')),
  'pins.json': () => points(`"pinned": ${million('-1')}`),
  'strays.json': () => points(`"pinned": ${million('7')}`),
  'masses.json': () => points(`"mass": ${million('0')}`),
  'pairs.json': () => points(`"links": [{"pairs": ${million('0')}}]`),
  'long.csv': () => '1,2,3\n'.repeat(5.1e6),
  'blank.csv': () => '\n'.repeat(5e7),
  'endless.parquet': endlessParquet,
  'wide.csv': () => '1,'.repeat(1e7),
};

test.each([
  ['run orbits --count 1000000001', 'at most 1000000000'],
  ['sweep edge-jumps --vary dt=1:2:1e15', 'from 1 to 10000 values'],
  ['sweep edge-jumps --vary dt=1,2 --shard 0/100001', 'at most 100000'],
  ['map edge-jumps --x azimuthDeg=0:1 --y headingDeg=0:1 --size 2049', 'from 1 to 2048'],
  ['run large.json', 'found 201 MB; allowed: at most 200 MB'],
  ['run deep.json', 'line 1, column 17: found JSON nested too deeply'],
  ['run junk.json', 'line 1, column 1: not JSON'],
  ['run bodies.json', 'bodies: found a list of 1000001; allowed: a list of at most 4096'],
  ['run pins.json', 'bodies.0.pinned.0: found -1'],
  ['run strays.json', 'bodies.0.pinned.0: found 7'],
  ['run masses.json', 'bodies.0.mass.0: found 0'],
  ['run pairs.json', 'bodies.0.links.0.pairs.0: found 0'],
  [`${TABLE} large.csv`, 'found 531 MB; allowed: at most 530 MB'],
  [`${TABLE} long.csv`, 'too many rows; allowed: at most 5,000,000'],
  [`${TABLE} blank.csv`, 'too many rows'],
  [`${TABLE} wide.csv`, 'row 1: found 20000000 characters'],
  [`${TABLE} endless.parquet`, 'decoding it does not end'],
  ['merge large.csv', 'found 531 MB; allowed: at most 530 MB'],
  ['run --resume large.csv', 'another kind of file'],
])('%s is refused in little time and memory', (line, message) => {
  const name = line.split(' ').at(-1);
  const content = FILES[name]?.();
  if (content) writeFileSync(join(folder, name), typeof content === 'number' ? '' : content);
  if (typeof content === 'number') truncateSync(join(folder, name), content);
  const { status, stderr } = halftwist(line, CAPPED);
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(message) });
  expect(stderr.length).toBeLessThan(2000);
});
