import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { KERNELS } from '../../src/gpu/shaders/kernels.ts';
import { SCENE_NAMES } from '../../src/scene/catalogue.ts';
import { COMMAND, halftwist, serve } from '../support/command.ts';
import { FLIPPED_SIGN } from '../validate/faults.ts';

const folder = mkdtempSync(join(tmpdir(), 'halftwist-'));
afterAll(() => rmSync(folder, { recursive: true }));
const run = (line: string, env = {}) => halftwist(line, { cwd: folder, env: { ...process.env, ...env } });
const json = (line: string) => JSON.parse(run(`${line} --json`).stdout);

/** Environment variables that make the command run this code first, with Dawn's classes as `globals`. */
function withPreload(name: string, code: string) {
  const file = join(folder, `${name}.mjs`);
  const dawn = new URL('../../node_modules/webgpu/index.js', import.meta.url).href;
  writeFileSync(file, `import { globals } from ${JSON.stringify(dawn)};\n${code}`);
  return { NODE_OPTIONS: `--import ${pathToFileURL(file).href}` };
}

const NO_ADAPTER = withPreload('no-adapter', 'globals.GPU.prototype.requestAdapter = async () => null;');
const JUMPS = 'run edge-jumps --count 400 --time 5.001 --set fates.after=stop';

test('scenes lists the built-in scenes, and one that is printed runs the same from a file', () => {
  expect(run('scenes').stdout).toMatch(new RegExp(`^${SCENE_NAMES.map((name) => `${name} .+\n`).join('')}$`));
  writeFileSync(join(folder, 'mine.json'), run('scenes hooke').stdout);
  const hashOf = (source) => json(`run ${source} --count 99 --steps 9 --backend cpu`).hash;
  expect(hashOf('mine.json')).toBe(hashOf('hooke'));
});

test.each(['gpu', 'cpu'])('run on the %s reports JSON and writes CSV that agree', (backend) => {
  const result = json(`${JUMPS} --backend ${backend} --out state.csv`);
  expect(result).toMatchObject({
    backend,
    particles: 400,
    steps: 1250,
    time: 5,
    hash: json(`${JUMPS} --backend ${backend}`).hash,
  });
  expect(result.stepsPerSecond).toBeGreaterThan(0);

  const [header, ...rows] = readFileSync(join(folder, 'state.csv'), 'utf8')
    .trimEnd()
    .split('\n')
    .map((row) => row.split(','));
  expect(header.join()).toBe('id,x,y,z,vx,vy,vz,fate,fate_time,max_distance,turns,exit');
  expect(rows.map(([id]) => Number(id))).toEqual([...Array(400).keys()]);
  expect(result.fates.landed).toBeGreaterThan(100);
  for (const [fate, count] of Object.entries(result.fates))
    expect(rows.filter((row) => row[7] === fate)).toHaveLength(count);
  expect(rows.filter((row) => row[8] === '')).toHaveLength(result.fates.flying);
});

test('a state says which particles have respawned since their fate', () => {
  const tableOf = (after) => {
    json(`run edge-jumps --count 40 --time 3 --backend cpu --set fates.after=${after} --out lives.csv`);
    return readFileSync(join(folder, 'lives.csv'), 'utf8')
      .trimEnd()
      .split('\n')
      .map((row) => row.split(','));
  };
  const [header, ...rows] = tableOf('respawn');
  expect(header.at(-2)).toBe('life');
  expect(new Set(rows.map((row) => `${row[7]} ${row.at(-2) > 0}`))).toEqual(
    new Set(['flying false', 'landed true']),
  );
  expect(tableOf('stop')[0]).toEqual(header.toSpliced(-2, 1));
});

test('a run whose particles have all stopped ends at once, with the clock at its end', () => {
  expect(
    json(
      'run edge-jumps --count 500 --set bodies.players.exits=walk --set fates.after=stop --steps 4000000000',
    ),
  ).toMatchObject({
    steps: 4e9,
    fates: { landed: 500 },
  });
});

test.each([
  ['run orbit', 'Did you mean "orbits"?'],
  ['run bad.json', 'bad.json: forces.mobius.gm: found "lots"; allowed: a number ≥ 0 (m³/s²)'],
  ['run .', 'Cannot read .: it is a folder'],
  ['run orbits --set forces.mobius.gn=1', 'Did you mean "gm"?'],
  ['run orbits --set forces.mobius.gm 80', 'PATH=VALUE without spaces'],
  ['run http://localhost:4173/#v1.abc', 'save its scene under Files'],
  ['run orbits --time 1 --steps 1', 'cannot be used with'],
  ['run orbits --time 1e12', 'at most 4294967295'],
  ['run orbits --count 1.5', 'a whole number'],
  ['run orbits --count 900000000 --backend cpu', 'on the CPU backend: at most'],
  ['run orbits --backend tpu', 'auto, gpu, hardware, cpu'],
  ['run orbits --out state.xls', 'ends in .csv'],
  ['run orbits --out missing/state.csv', 'Cannot write missing/state.csv'],
  ['validate orbits --count 0', 'nothing to validate'],
  ['validate --backend cpu', 'the reference itself'],
  ['scenes hook', 'Did you mean "hooke"?'],
  ['serve --port 70000', '0 to 65535'],
  ['rnu', 'Did you mean run?'],
])('%s exits 2 and says why', (line, message) => {
  writeFileSync(
    join(folder, 'bad.json'),
    '{"version": 1, "bodies": [], "forces": {"mobius": {"gm": "lots"}}}',
  );
  expect(run(line)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('without an adapter, auto falls back and says so, while gpu and validate exit 3', () => {
  expect(run(`${JUMPS} --json`, NO_ADAPTER)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('"backend": "cpu"'),
    stderr: expect.stringContaining('Falling back to the CPU'),
  });
  for (const line of [`${JUMPS} --backend gpu`, 'validate']) {
    expect(run(line, NO_ADAPTER)).toMatchObject({
      status: 3,
      stdout: '',
      stderr: expect.stringContaining('No WebGPU adapter'),
    });
  }
});

// It needs minutes of a busy core.
const SUITE = { timeout: 900_000 };

test('validate passes the standard suite, which dispatches every kernel', SUITE, () => {
  const logging = withPreload(
    'kernels',
    `const { prototype } = globals.GPUComputePassEncoder;
     const [{ setPipeline }, seen] = [prototype, new Set()];
     prototype.setPipeline = function (pipeline) {
       if (seen.size < seen.add(pipeline.label).size) console.error(pipeline.label);
       return setPipeline.call(this, pipeline);
     };`,
  );
  const { status, stdout, stderr } = halftwist('validate --json', {
    ...SUITE,
    env: { ...process.env, ...logging },
  });
  const { adapter, findings } = JSON.parse(stdout);
  // `paint` belongs to drawing.
  const kernels = Object.keys(KERNELS).filter(
    (name) => name !== 'paint' && (name !== 'fastStep' || adapter === 'SwiftShader'),
  );
  expect(stderr.split('\n')).toEqual(expect.arrayContaining(kernels));
  expect(findings.filter(({ passed }) => !passed)).toEqual([]);
  expect(new Set(findings.map(({ check }) => check)).size).toBe(15);
  expect(status).toBe(0);
});

test('validate exits 1 when the GPU is wrong', () => {
  const fault = withPreload(
    'fault',
    `const { prototype } = globals.GPUDevice;
     const create = prototype.createShaderModule;
     prototype.createShaderModule = function (shader) {
       return create.call(this, { code: shader.code.replace(${JSON.stringify(FLIPPED_SIGN.text)}, ${JSON.stringify(FLIPPED_SIGN.replacement)}) });
     };`,
  );
  const line = 'validate edge-jumps --count 200 --set duration=1';
  expect(run(line).status).toBe(0);
  expect(run(line, fault)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/FAIL[^]*worst: particle \d+/),
  });
});

test('Ctrl-C while writing leaves the older file whole, and nothing else', async () => {
  const own = mkdtempSync(join(folder, 'interrupted-'));
  writeFileSync(join(own, 'state.csv'), 'older');
  const child = spawn(process.execPath, [COMMAND, ...'run orbits --steps 0 --out state.csv'.split(' ')], {
    cwd: own,
  });
  await expect.poll(() => readdirSync(own), { timeout: 60_000 }).toHaveLength(2);
  child.kill('SIGINT');
  expect((await once(child, 'exit'))[0]).toBe(130);
  expect([readdirSync(own), readFileSync(join(own, 'state.csv'), 'utf8')]).toEqual([['state.csv'], 'older']);
});

test('serve listens on loopback alone, and gives the app and nothing outside it', async () => {
  const witness = withPreload(
    'witness',
    `import { Server } from 'node:net';
     import { writeFileSync } from 'node:fs';
     const { listen } = Server.prototype;
     Server.prototype.listen = function (...given) {
       this.on('listening', () => writeFileSync('addresses', this.address().address, { flag: 'a' }));
       return listen.apply(this, given);
     };`,
  );
  const { url, stop } = await serve({ cwd: folder, env: { ...process.env, ...witness } });
  onTestFinished(stop);
  expect(readFileSync(join(folder, 'addresses'), 'utf8')).toBe('127.0.0.1');
  const { port } = new URL(url);
  const statusOf = async (path) =>
    (await once(get({ host: '127.0.0.1', port, path }), 'response'))[0].resume().statusCode;
  const outside = ['/../node/cli.js', '/%2e%2e/%2e%2e/package.json', '/assets/..%2f..%2fnode/cli.js'];
  const odd = ['/..\\node\\cli.js', `/${COMMAND}`, '/assets/', '/%', '/index.html%00'];
  for (const path of [...outside, ...odd]) expect([path, await statusOf(path)]).toEqual([path, 404]);
  expect(await statusOf('/')).toBe(200);
  expect(run(`serve --port ${port}`)).toMatchObject({ status: 1, stderr: expect.stringContaining('in use') });
});
