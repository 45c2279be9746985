import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { version } from '../../package.json';
import { readParticles } from '../../src/io/particles.ts';
import { pvdEntries } from '../../src/io/write/vtk.ts';
import { COMMAND, halftwist } from '../support/command.ts';

const folder = mkdtempSync(join(tmpdir(), 'halftwist-'));
afterAll(() => rmSync(folder, { recursive: true }));
const run = (line: string) => halftwist(line, { cwd: folder });
const bytes = (name: string) => readFileSync(join(folder, name));
const read = (name: string) => bytes(name).toString();
const write = (name: string, content) => writeFileSync(join(folder, name), content);
const rowsOf = (name: string) => read(name).trimEnd().split('\n').slice(1);
const named = (start: string) => readdirSync(folder).filter((name) => name.startsWith(start));

function json(line: string) {
  const { status, stdout, stderr } = run(`${line} --json`);
  expect({ status, stderr }).toMatchObject({ status: 0 });
  return JSON.parse(stdout);
}

const SMALL = 'run orbits --count 20 --set dt=0.004 --backend cpu';

test("the GPU's own tables start the same run, and the scene beside them makes them again", () => {
  const { hash, adapter } = json(
    'run orbits --count 50 --steps 9 --set seed=5 --out a.csv --out a.npy --out a.parquet',
  );
  const hashes = ['csv', 'npy', 'parquet'].map(
    (ending) => json(`run orbits --particles a.${ending} --set bodies.0.mass=2 --steps 3 --out b.csv`).hash,
  );
  expect(new Set(hashes).size).toBe(1);
  expect(rowsOf('b.csv')).toHaveLength(50);
  expect(JSON.parse(read('b.csv.meta.json'))).toMatchObject({
    particlesFrom: 'a.parquet',
    scene: { bodies: [{ mass: 2 }] },
  });

  const { scene, ...provenance } = JSON.parse(read('a.npy.meta.json'));
  expect(provenance).toMatchObject({ halftwist: version, adapter, seed: 5, steps: 9 });
  write('again.json', JSON.stringify(scene));
  expect(json('run again.json --steps 9').hash).toBe(hash);
});

test('snapshots and trajectories are the states that shorter runs end in', async () => {
  const { hash } = json(
    `${SMALL} --steps 25 --every 10 --out s.csv --out s.pvd --track 7,2-3 --track-every 4 --track-out t.csv --strip strip.ply`,
  );
  expect(json(`${SMALL} --steps 25 --track 7,2-3 --track-every 4 --track-out t.npy`).hash).toBe(hash);
  json(`${SMALL} --steps 20 --out at20.csv`);
  expect(read('s_000020.csv')).toBe(read('at20.csv'));
  const steps = [0, 10, 20, 25];
  const files = steps.map((step) => `s_${String(step).padStart(6, '0')}.vtp`);
  expect(pvdEntries(read('s.pvd'))).toEqual(
    steps.map((step, at) => ({ time: step * 0.004, file: files[at] })),
  );
  expect(named('s_').filter((name) => name.endsWith('.vtp'))).toEqual(files);

  expect(rowsOf('t.csv').map((row) => parseInt(row))).toEqual(
    [0, 4, 8, 12, 16, 20, 24, 25].flatMap((step) => [step, step, step]),
  );
  expect(rowsOf('t.csv').slice(15, 18)).toEqual([2, 3, 7].map((id) => `20,0.08,${rowsOf('at20.csv')[id]}`));
  const [fromCsv, fromNpy] = await Promise.all(
    ['t.csv', 't.npy'].map((name) => readParticles(name, new Blob([bytes(name)]))),
  );
  expect(fromNpy.body).toEqual(fromCsv.body);
  expect(read('strip.ply')).toContain('element face 4096');
});

test('a picture has the size asked for, shows the scene, and leaves the run as it was', () => {
  const line = 'run orbits --count 2000 --steps 40 --set view.trails=0.02';
  expect(json(`${line} --out p.png --size 161x90`).hash).toBe(json(line).hash);
  const { width, height, data } = PNG.sync.read(bytes('p.png'));
  expect([width, height]).toEqual([161, 90]);
  expect(data.filter((value, at) => at % 4 === 2 && value > 100).length).toBeGreaterThan(200);
  expect(read('p.png')).toContain('"steps":40');
});

test.each(['gpu', 'cpu'])(
  'a run resumed on the %s equals an unbroken one, and goes on with its series',
  (backend) => {
    const line = `run swarm --count 64 --backend ${backend}`;
    json(`${line} --steps 15 --checkpoint c --every 10 --out ${backend}.pvd`);
    json(`run --resume c --checkpoint c --steps 30 --every 10 --out ${backend}.pvd`);
    expect(pvdEntries(read(`${backend}.pvd`)).map(({ file }) => Number(file.slice(4, -4)))).toEqual([
      0, 10, 15, 20, 30,
    ]);
    const { hash } = json(`${line} --steps 50`);
    expect(json('run swarm --resume c --steps 50')).toMatchObject({ backend, steps: 50, hash });
  },
);

test('Ctrl-C saves first, even when it comes twice through npx', async () => {
  const line = `${SMALL} --steps 4000000000 --every 3000000000 --out begun.npy --checkpoint cut`;
  const child = spawn(process.execPath, [COMMAND, ...line.split(' ')], { cwd: folder });
  onTestFinished(() => void child.kill('SIGKILL'));
  await expect.poll(() => existsSync(join(folder, 'begun_0000000000.npy')), { timeout: 120_000 }).toBe(true);
  child.kill('SIGINT');
  child.kill('SIGINT');
  expect((await once(child, 'exit'))[0]).toBe(130);
  const steps = Number(/"steps":(\d+)/.exec(read('cut'))[1]) + 7;
  expect(json(`run --resume cut --steps ${steps}`).hash).toBe(json(`${SMALL} --steps ${steps}`).hash);
});

test('a checkpoint is refused when it is cut, foreign, or later than the end', () => {
  json(`${SMALL} --steps 5 --checkpoint five`);
  write('short', bytes('five').subarray(0, -1));
  for (const [line, message] of [
    ['run --resume short', 'short: found a damaged checkpoint'],
    ['run --resume five --set forces.mobius.gm=1', 'differs in forces.mobius.gm'],
    ['run --resume five --steps 4', "the checkpoint's step 5 or later"],
  ])
    expect(run(line)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test("the laboratory's files carry their provenance", () => {
  json('sweep drop --vary dt=0.01,0.02 --backend cpu --out w.csv --out w.svg --out w.json');
  json(
    'map edge-jumps --x azimuthDeg=0:9 --y headingDeg=0:9 --size 2 --set duration=0.1 --backend cpu --out m.png',
  );
  for (const name of ['w.csv.meta.json', 'w.svg', 'w.json', 'm.png', 'm.csv.meta.json'])
    expect(read(name)).toMatch(
      new RegExp(`"halftwist": ?"${version}"[^]*f64 reference[^]*"seed"[^]*"bodies"`),
    );
});

symlinkSync('.', join(folder, 'here'));
execFileSync('mkfifo', ['pipe'], { cwd: folder });

test('a symbolic link is written through', () => {
  write('target.csv', 'older');
  symlinkSync('target.csv', join(folder, 'link.csv'));
  json(`${SMALL} --steps 0 --out link.csv`);
  expect(rowsOf('target.csv')).toHaveLength(20);
});

test('a private file stays private', () => {
  writeFileSync(join(folder, 'private.csv'), 'older', { mode: 0o600 });
  json(`${SMALL} --steps 0 --out private.csv`);
  expect(statSync(join(folder, 'private.csv')).mode & 0o777).toBe(0o600);
});

test.each([
  ['run', 'found no scene'],
  ['run orbits --checkpoint=', 'found an empty name'],
  ['run orbits --particles bad.csv --particles bad.csv', 'given twice'],
  ['run orbits --track 0 --track 1 --track-out x.csv', 'given twice'],
  ['sweep edge-jumps --vary dt=0.01,0.02 --vary seed=1,2 --vary duration=1,2', 'one or two numbers'],
  ['run orbits --particles absent.csv', 'Cannot read absent.csv'],
  ['run orbits --particles bad.csv', 'bad.csv: row 2, column 3 (z)'],
  ['run orbits --particles bad.csv --out ./bad.csv', 'which is the file of --particles'],
  ['run orbits --out x.csv --track 0 --track-out x.csv', 'which is the file of --out'],
  ['run orbits --particles bad.csv --out here/bad.csv', 'which is the file of --particles'],
  ['run orbits --particles x_000010.csv --out x.csv --every 5', 'a snapshot could replace x_000010.csv'],
  ['run orbits --checkpoint pipe', 'Cannot write pipe: it is not a regular file'],
  ['run bad.csv', 'Try: run orbits --particles bad.csv'],
  ['run orbits --every 5', '--every needs --out'],
  ['run orbits --out x.csv --every 0', 'a whole number ≥ 1'],
  ['run orbits --track 0', '--track needs --track-out'],
  ['run orbits --count 5 --track 5 --track-out x.csv', 'ids below 5'],
  ['run orbits --out x.png --backend cpu', 'drawn on the GPU'],
  ['run orbits --out x.png --size 99999x1', 'from 1 to 16384'],
  ['run drop --strip x.ply --backend cpu', 'a scene that has a strip'],
])('%s exits 2 and says why', (line, message) => {
  write('bad.csv', 'x,y,z\n1,2,?');
  expect(run(line)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(named('x.')).toEqual([]);
});
