import { hash } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'vite';
import { beforeAll, expect, test } from 'vitest';
import * as library from '../../src/index.ts';
import {
  commitAll,
  copyProject,
  linkPackages,
  shell,
  startServer,
  temporaryFolder,
} from '../setup/checkout.ts';
import { limitFrameRate } from '../support/page-scripts.ts';
import { sharedBrowser } from './browsing.ts';
import { testBrowserPackage } from './browser-package.ts';
import { examples, typeErrors } from './manual.ts';

const ECSV = [
  '# %ECSV 1.0',
  '# ---',
  '# datatype:',
  ...['x', 'y', 'z'].map((name) => `# - {name: ${name}, unit: km, datatype: float64}`),
  'x y z',
  '1 2 3',
  '',
].join('\n');
const INSTALLING = 1_200_000;
const root = temporaryFolder();
const [source, packed, cloned, slim] = ['source', 'packed', 'cloned', 'slim'].map((name) => join(root, name));
const installed = join(packed, 'node_modules/halftwist');

function install(folder: string, what: string) {
  fs.mkdirSync(folder);
  shell(folder, `npm install --prefer-offline --no-audit --no-fund "${what}"`);
}

// The package is built in a copy, since other tests are using dist.
beforeAll(() => {
  copyProject(source);
  commitAll(source);
  linkPackages(source);
  install(packed, join(source, shell(source, 'npm pack --silent').trim()));
  install(slim, `halftwist@file:${join(source, shell(source, 'node src/build/pack-browser.js').trim())}`);
}, INSTALLING);

const browse = sharedBrowser({ webgpu: true });

/** Each file of the package that is installed in a folder, with a hash of its contents. */
function installedFiles(folder: string) {
  const base = join(folder, 'node_modules/halftwist');
  const paths = fs.readdirSync(base, { recursive: true, encoding: 'utf8' }).toSorted();
  return paths
    .filter((path) => fs.statSync(join(base, path)).isFile())
    .map((path) => `${path} ${hash('sha256', fs.readFileSync(join(base, path)))}`);
}

// Since the files are the same, the other tests need to try only one of the two installs.
test(
  'an install from a git URL gives the same files as one from npm pack, and a command that works',
  () => {
    install(cloned, `git+${pathToFileURL(source).href}`);
    expect(installedFiles(cloned)).toEqual(installedFiles(packed));
    const run = shell(cloned, 'npx --no halftwist run drop --steps 1 --backend gpu --json');
    expect(JSON.parse(run)).toMatchObject({ steps: 1 });
  },
  INSTALLING,
);

test('the package has the MIT licence', () => {
  expect(fs.readFileSync(join(installed, 'LICENSE'), 'utf8')).toMatch(
    /^MIT License\s+Copyright \(c\) 2026 the Halftwist contributors\n/,
  );
  expect(JSON.parse(fs.readFileSync(join(installed, 'package.json'), 'utf8')).license).toBe('MIT');
});

test('run and validate work', () => {
  const run = shell(
    packed,
    'npx --no halftwist run edge-jumps --count 100 --steps 50 --backend gpu --out a.csv --json',
  );
  expect(JSON.parse(run)).toMatchObject({ particles: 100, steps: 50 });
  expect(fs.readFileSync(join(packed, 'a.csv'), 'utf8').trim().split('\n')).toHaveLength(101);
  expect(shell(packed, 'npx --no halftwist validate tethers --set duration=1')).toContain(
    'agrees with the CPU',
  );
});

test('serve works', async () => {
  const server = startServer(packed, 'npx --no halftwist serve --port 0');
  const url = String((await once(server.stdout, 'data'))[0]).trim();
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
  expect((await fetch(new URL(script, url))).headers.get('content-type')).toContain('javascript');
});

test("the manual's first example is under 30 lines, runs and ends by itself", () => {
  const example = examples.introduction;
  expect(example.split('\n').length).toBeLessThan(30);
  fs.writeFileSync(join(packed, 'example.mjs'), example);
  const printed = shell(packed, 'node example.mjs');
  expect(printed).toMatch(/^At 20 s on (?!f64).*, the first is at [-\d., ]+\n\{ flying: \d+/);
  const fractions = [...printed.matchAll(/gm \d+: (.*) escape/g)].map(([, fraction]) => Number(fraction));
  expect(fractions[0]).toBeGreaterThan(fractions[2]);
});

test("the manual's other examples for Node give what they say", () => {
  const printedBy = (name: string) => {
    fs.writeFileSync(join(packed, `${name}.mjs`), examples[name]);
    return shell(packed, `node ${name}.mjs`);
  };
  expect(printedBy('laboratory')).toMatch(
    /^At most 5% escape from gm [\d.]+\nThe last row: [0-2]{16} .*\n15\.0° hits after 1\.04 s\n75\.0° hits after 3\.86 s\n.* agrees with/s,
  );
  // After 1 s the particle has gone 3 m, and fallen g/2 from 20 m.
  expect(printedBy('files')).toMatch(/^id,x,y,z,.*\n0,(3|2\.9999\d*|3\.0000\d*),0,15\.09[45]\d*,/);
  const [, start, end] = /start:.*?\[(.*?)\].*again:.*?\[(.*?)\]/s.exec(printedBy('writing'));
  expect(end.split(',').map(Number)).toEqual(start.split(',').map((x) => expect.closeTo(Number(x), 3)));
});

test('the manual has every page and picture that it links to', () => {
  const pages = [
    'README.md',
    ...fs
      .readdirSync('docs')
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ];
  const targets = pages.flatMap((page) =>
    Array.from(
      fs.readFileSync(join(installed, page), 'utf8').matchAll(/\]\(([\w./-]+\.(?:md|png|jpg|svg))[#)]/g),
      ([, path]) => join(page, '..', path),
    ),
  );
  expect(targets).toContain(join('docs/screenshot.jpg'));
  expect(targets.filter((path) => !fs.existsSync(join(installed, path)))).toEqual([]);
});

test('the trimmed library reads scenes and tables as the source does, and its element loads without a DOM', async () => {
  const mistakes = [
    { version: 1, dt: -1, bodies: [{ type: 'clod' }, { type: 'cloud', cont: 1 }], view: { compare: ['a'] } },
  ];
  const script = `
    import 'halftwist/element';
    import * as halftwist from 'halftwist';
    const scenes = halftwist.builtInSceneNames().map((name) => halftwist.builtInScene(name));
    const messages = await Promise.all(${JSON.stringify(mistakes)}.map((scene) => halftwist.createSimulation(scene).catch(String)));
    const simulation = await halftwist.createSimulation(halftwist.builtInScene('throw'), { backend: 'cpu' });
    const options = { onWarning() {} };
    const bodies = [await halftwist.readTable(new Blob([${JSON.stringify(ECSV)}]), 'ecsv', options)];
    for (const format of ['npy', 'parquet'])
      bodies.push(await halftwist.readTable(await halftwist.writeTable(simulation, format), format, options));
    console.log(JSON.stringify({ scenes, messages, starts: bodies.map(({ positions }) => positions[0]) }));`;
  fs.writeFileSync(join(packed, 'trimmed.mjs'), script);
  const [start] = library.builtInScene('throw').bodies[0].positions;
  expect(JSON.parse(shell(packed, 'node trimmed.mjs'))).toEqual({
    scenes: library.builtInSceneNames().map((name) => library.builtInScene(name)),
    messages: await Promise.all(mistakes.map((scene) => library.createSimulation(scene).catch(String))),
    starts: [[1000, 2000, 3000], start, start],
  });
});

test('the built package does not refuse a Node that only the build tools exclude', () => {
  const script = `
    Object.defineProperty(process.versions, 'node', { value: '22.11.0' });
    Object.defineProperty(process, 'version', { value: 'v22.11.0' });
    const { createSimulation } = await import('halftwist');
    const scene = { version: 1, bodies: [{ type: 'cloud', count: 9 }] };
    console.log((await (await createSimulation(scene, { backend: 'cpu' })).fates()).flying);`;
  fs.writeFileSync(join(packed, 'older.mjs'), script);
  expect(shell(packed, 'node older.mjs')).toBe('9\n');
  const { scripts } = JSON.parse(fs.readFileSync(join(installed, 'package.json'), 'utf8'));
  expect(Object.keys(scripts).filter((name) => /^(pre|post)?install$/.test(name))).toEqual([]);
});

test('a script ends without dispose, and may bring a device of its own', () => {
  const script = `
    import { create } from 'webgpu';
    import { createSimulation } from 'halftwist';
    const scene = { version: 1, bodies: [{ type: 'cloud', count: 9 }] };
    await (await createSimulation(scene, { backend: 'gpu' })).step();
    delete globalThis.GPUBufferUsage;
    globalThis.gpu = create([]);
    const device = await (await gpu.requestAdapter()).requestDevice();
    console.log((await (await createSimulation(scene, { device })).fates()).flying);`;
  fs.writeFileSync(join(packed, 'own.mjs'), script);
  expect(shell(packed, 'node own.mjs')).toBe('9\n');
});

test('the schema of scenes can be imported', () => {
  const script = "console.log(Object.keys(require('halftwist/scene.schema.json').properties).join())";
  expect(shell(packed, `node -e "${script}"`)).toMatch(/version.*bodies/);
});

test('users install the packages that the command and the types name, and no others', () => {
  const { dependencies, devDependencies } = JSON.parse(
    fs.readFileSync(join(installed, 'package.json'), 'utf8'),
  );
  const code = fs
    .readdirSync(join(installed, 'dist/node'), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.js'))
    .map((path) => fs.readFileSync(join(installed, 'dist/node', path), 'utf8'))
    .join();
  const types = fs.readFileSync(join(installed, 'dist/library/types/scene/schema.d.ts'), 'utf8');
  const isNamed = (name) =>
    new RegExp(`(from |import ?\\(?|readPackageFile\\()"${name}["/]`).test(code) ||
    types.includes(`from '${name}'`);
  expect(Object.keys({ ...dependencies, ...devDependencies }).filter(isNamed)).toEqual(
    Object.keys(dependencies),
  );
});

test("a user's compiler accepts the types, and finds mistakes with them", () => {
  const program = `
    import { createSimulation, parseScene, sweep, type SceneInput } from 'halftwist';
    declare const device: GPUDevice;
    const scene: SceneInput = { version: 1, bodies: [{ type: 'cloud', count: 9 }] };
    const simulation = await createSimulation(parseScene(scene), { device });
    export const size: number | undefined = simulation.positionBuffers()[0]?.buffer.size;
    export const share: number | undefined = (await sweep(scene, 'dt', [1]))[0]?.shares.escaped.low;
    // @ts-expect-error
    await createSimulation({ version: 1, bodies: [{ type: 'cloud', count: 'many' }] });
    // @ts-expect-error
    simulation.partitions;`;
  fs.writeFileSync(join(packed, 'typed.mts'), program);
  for (const module of ['nodenext', 'preserve']) expect(typeErrors(packed, 'typed.mts', module)).toBe('');
});

test('a page draws from the buffers, in a bundle with nothing of Node or the panel', async () => {
  fs.cpSync('tests/package/consumer', packed, { recursive: true });
  const { output } = await build({ root: packed, base: './', configFile: false, logLevel: 'warn' });
  const modules = output.flatMap(({ moduleIds = [] }) => moduleIds).join('\n');
  expect(modules).toContain('halftwist/dist/library/');
  expect(modules).not.toMatch(/browser-external|node:|tweakpane|uplot|node_modules\/webgpu\//);

  const { page, problems } = await browse(join(packed, 'dist'));
  const points = (positions, velocities) => ({ type: 'points', positions, velocities });
  const bodies = [
    points(
      [
        [0.5, 0.5, 0],
        [3.5, 0.5, 0],
      ],
      [
        [0, 9, 0],
        [2, 4, 0],
      ],
    ),
    points([[0.5, 0.5, 0]], [[-7, -3, 0]]),
  ];
  expect(await page.evaluate((scene) => window.fly(scene, 250), { version: 1, bodies })).toEqual({
    ids: [
      [0, 2],
      [2, 1],
    ],
    lit: [
      [0.5, 9.5],
      [5.5, 4.5],
      [-6.5, -2.5],
    ],
    alone: 'gpu',
  });
  expect(problems).toEqual([]);
});

test('the app works from a sub-path, with what it loads on demand and its workers', async () => {
  const { page, problems } = await browse(join(installed, 'dist/app'), '#table', {
    beforeLoad: limitFrameRate,
  });
  await page.locator('#time:not(:empty)').waitFor();
  await page.locator('#panel input').first().waitFor({ state: 'attached' });
  await page.getByRole('button', { name: 'Validate', exact: true }).click();
  await page.locator('#validation-findings', { hasText: /^ok / }).waitFor();
  expect(problems).toEqual([]);
});

testBrowserPackage(slim, browse);
