import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { afterAll, expect, test } from 'vitest';
import { halftwist } from '../support/command.ts';
import { colourFractions } from '../support/picture.ts';

const folder = mkdtempSync(join(tmpdir(), 'halftwist-'));
afterAll(() => rmSync(folder, { recursive: true }));
const read = (name: string) => readFileSync(join(folder, name), 'utf8');

function run(line: string) {
  const result = halftwist(line, { cwd: folder });
  expect(result.status === 0 || result.stderr).toBe(true);
  return result;
}

function table(name: string) {
  const [header, ...lines] = read(name)
    .trimEnd()
    .split('\n')
    .map((line) => line.split(','));
  return lines.map((cells) => Object.fromEntries(header.map((key, at) => [key, cells[at]])));
}

const WELL = 'henon-heiles --set duration=12 --set dt=0.05 --backend cpu';
const PARAMETER = 'bodies.0.parameters';

test('a sweep of two numbers counts the events, and its shards repeat it exactly', () => {
  const sweep = `sweep ${WELL} --count 60 --vary ${PARAMETER}.E=0.2,0.5 --vary forces.custom.parameters.k=1,0,2`;
  expect(run(`${sweep} --out a.csv --out a.svg`).stdout).toMatch(/north +west +east.*\n0\.2, 1 +60 /);
  const rows = table('a.csv');
  expect(rows.map((row) => `${row.value} ${row.second_value}`).join()).toBe(
    '0.2 1,0.5 1,0.2 0,0.5 0,0.2 2,0.5 2',
  );
  for (const row of rows) expect(+row.event_north + +row.event_west + +row.event_east).toBe(+row.escaped);
  expect(rows.map(({ escaped }) => escaped > 0)).toEqual([true, true, false, false, true, true]);
  run(`${sweep} --shard 0/2 --out s0.csv`);
  run(`${sweep} --shard 1/2 --out s1.json`);
  run('merge s0.csv s1.json --out b.csv --out b.svg');
  for (const ending of ['csv', 'svg']) expect(read(`b.${ending}`)).toBe(read(`a.${ending}`));
});

test("a map's shards keep its events and Lyapunov exponents", () => {
  const map = `map ${WELL} --x ${PARAMETER}.x0=-1:1 --y ${PARAMETER}.y0=-1:1 --size 8 --color-by lyapunov`;
  expect(run(`${map} --out m.png`).stdout).toMatch(/\d+ pixels have no start/);
  const flown = table('m.csv').filter(({ fate }) => fate !== 'invalid');
  expect(new Set(flown.map(({ event }) => event))).toEqual(new Set(['', 'north', 'west', 'east']));
  expect(Math.min(...flown.map(({ lyapunov }) => lyapunov))).toBeGreaterThan(0);
  run(`${map} --shard 0/2 --out t0.csv`);
  run(`${map} --shard 1/2 --out t1.json`);
  run('merge t0.csv t1.json --out n.png --color-by lyapunov');
  for (const ending of ['csv', 'png']) expect(read(`n.${ending}`)).toBe(read(`m.${ending}`));
});

test.each(['cpu', 'gpu'])('on the %s, a resumed run has the records of an unbroken one', (backend) => {
  const scene = `henon-heiles --count 30 --set records=energy,lyapunov --backend ${backend}`;
  run(
    `run ${scene} --steps 600 --out whole.csv --section x --section-out section.csv --section-out section.png`,
  );
  run(`run ${scene} --steps 250 --checkpoint half.zip`);
  run(`run --resume half.zip --steps 600 --backend ${backend} --out resumed.csv`);
  const [whole, resumed] = [table('whole.csv'), table('resumed.csv')];
  expect(
    resumed.map(({ event, energy, energy_error: error, lyapunov }) => [event, +energy, +error, +lyapunov]),
  ).toEqual(
    whole.map(({ event, lyapunov }) => [
      event,
      expect.closeTo(0.22, 3),
      expect.closeTo(0, 3),
      expect.closeTo(+lyapunov, 5),
    ]),
  );
  const crossings = table('section.csv');
  expect(crossings.length).toBeGreaterThan(20);
  for (const { x, y, vx, vy } of crossings)
    expect([+x, vx > 0, (vx ** 2 + vy ** 2 + y ** 2) / 2 - y ** 3 / 3]).toEqual([
      expect.closeTo(0, 5),
      true,
      expect.closeTo(0.22, 3),
    ]);
});

test("a state names each particle's body and exit", () => {
  const bodies = JSON.stringify([
    { type: 'edge-launch', name: 'players', count: 4 },
    { type: 'points', name: '@SUM(1)', positions: [[0, 0, 40]] },
  ]);
  run(`run edge-jumps --set bodies=${bodies} --set view.controls=[] --steps 1 --backend cpu --out named.csv`);
  expect(table('named.csv').map(({ body, exit }) => `${body} ${exit}`)).toEqual([
    'players walk',
    'players run',
    'players jump',
    'players running-jump',
    '1 ',
  ]);
});

test('typical flights appear in a saved picture', () => {
  const orange = (shown: boolean) => {
    run(
      `run edge-jumps --count 400 --steps 0 --set duration=20 --set view.typicalFlights=${shown} --size 320x240 --out t.png`,
    );
    return colourFractions(PNG.sync.read(readFileSync(join(folder, 't.png')))).orange;
  };
  expect(orange(true)).toBeGreaterThan(orange(false) + 0.003);
});
