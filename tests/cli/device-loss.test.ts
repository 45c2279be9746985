import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { pvdEntries } from '../../src/io/write/vtk.ts';
import { halftwist } from '../support/command.ts';

const NODE_OPTIONS = `--import=${new URL('../support/lose-device.mjs', import.meta.url).href}`;
let folder;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'halftwist-'))));
afterEach(() => rmSync(folder, { recursive: true }));
const read = (name) => readFileSync(join(folder, name), 'utf8');

function runLosingDevice(LOSE_AFTER, line) {
  const { status, stdout, stderr } = halftwist(`${line} --json`, {
    cwd: folder,
    env: { ...process.env, NODE_OPTIONS, LOSE_AFTER },
  });
  return { status, stdout, stderr, files: readdirSync(folder).toSorted() };
}
const FAILED = { status: 1, stdout: '', stderr: expect.stringContaining('error: The GPU device was lost') };

test('a run keeps and lists the snapshots that it had finished, and writes nothing else', () => {
  const more = '--track 0 --track-out t.csv --checkpoint c.checkpoint';
  expect(runLosingDevice('20.vtp$', `run tethers --steps 50 --every 10 --out s.pvd ${more}`)).toEqual({
    ...FAILED,
    files: ['s.pvd', 's_000000.vtp', 's_000010.vtp', 's_000020.vtp'],
  });
  expect(pvdEntries(read('s.pvd'))).toHaveLength(3);
});

test.each(['--out a.csv', '--out a.parquet', '--checkpoint a.checkpoint'])(
  'amid %s, the older file stays whole',
  (option) => {
    const name = option.split(' ')[1];
    writeFileSync(join(folder, name), 'older');
    expect(runLosingDevice('partial$', `run edge-jumps --count 200000 --steps 1 ${option}`)).toEqual({
      ...FAILED,
      files: [name],
    });
    expect(read(name)).toBe('older');
  },
);

test('a sweep keeps its finished values, and goes on to the result of an unbroken one', () => {
  const line = 'sweep edge-jumps --count 200 --set duration=9 --vary forces.mobius.gm=50:150:20 --out';
  expect(runLosingDevice('progress$', `${line} a.csv`)).toEqual({
    ...FAILED,
    files: [expect.stringMatching(/^a.csv.\w+.progress$/)],
  });
  expect(halftwist(`${line} a.csv`, { cwd: folder }).stderr).toMatch(/holds 1?\d of the 20/);
  halftwist(`${line} b.csv`, { cwd: folder });
  expect(read('a.csv')).toBe(read('b.csv'));
});

test('validation fails', () => {
  writeFileSync(join(folder, 'any'), '');
  const { status, stdout } = runLosingDevice('any', 'validate tethers');
  expect([status, JSON.parse(stdout).findings.filter(({ passed }) => passed)]).toEqual([1, []]);
});
