// The tests of the package for browsers. They are part of installed.test.ts, whose build they share.
import * as fs from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { build } from 'vite';
import { beforeAll, describe, expect, test } from 'vitest';
import { encodeShareCode } from '../../src/io/share-link.ts';
import { parseScene } from '../../src/scene/parse.ts';
import { limitFrameRate } from '../support/page-scripts.ts';
import { colourFractions } from '../support/picture.ts';
import { sharedBrowser } from './browsing.ts';
import { examples, typeErrors } from './manual.ts';

const POLLING = { timeout: 60_000, interval: 100 };
/** It has the structure of the manual's scenes, so that the browser compiles few shaders. */
const CLOUD = { version: 1, forces: { mobius: {} }, bodies: [{ type: 'cloud', count: 600 }] };
const PROGRAMS = {
  simulates: `
    import { createSimulation } from 'halftwist';
    const simulation = await createSimulation(${JSON.stringify(CLOUD)}, { backend: 'gpu' });
    await simulation.step(10);
    document.title = (await simulation.read()).count;`,
  library: "import * as halftwist from 'halftwist'; Object.assign(window, { halftwist });",
};

const coloursOf = async (locator) => colourFractions(PNG.sync.read(await locator.screenshot()));
const afterFrames = (page) =>
  page.evaluate(async () => {
    for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
  });

/** The bytes that a folder takes on a disk with blocks of 4 KiB. Links are left out. */
function diskUsage(folder: string): number {
  const sizeOf = (entry: fs.Dirent, path = join(folder, entry.name)) =>
    entry.isDirectory()
      ? diskUsage(path)
      : entry.isFile()
        ? 4096 * Math.ceil(fs.statSync(path).size / 4096)
        : 0;
  return fs.readdirSync(folder, { withFileTypes: true }).reduce((sum, entry) => sum + sizeOf(entry), 4096);
}

export function testBrowserPackage(folder: string, withWebGpu: ReturnType<typeof sharedBrowser>) {
  const site = join(folder, 'dist');
  const withoutWebGpu = sharedBrowser({ webgpu: false });
  const write = (name: string, text: string) => fs.writeFileSync(join(folder, name), text);

  /** Each program is bundled by itself, as its author would. */
  async function bundle(name: string, code: string) {
    write(`${name}.mts`, code);
    write(`${name}.html`, `<!doctype html><body><script type="module" src="./${name}.mts"></script>`);
    const rolldownOptions = { input: join(folder, `${name}.html`) };
    await build({
      root: folder,
      base: './',
      configFile: false,
      logLevel: 'error',
      build: { emptyOutDir: false, rolldownOptions },
    });
  }

  describe('the package for browsers', () => {
    beforeAll(async () => {
      fs.mkdirSync(join(folder, 'node_modules/@types'));
      for (const name of ['three', '@types/three'])
        fs.symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name), 'junction');
      for (const [name, code] of Object.entries({ ...PROGRAMS, view: examples.view, three: examples.three }))
        await bundle(name, code);
      fs.cpSync(join(folder, 'node_modules/halftwist/dist/element'), join(site, 'element'), {
        recursive: true,
      });
      write('dist/element.html', `<!doctype html>${examples.element}`);
      write('dist/empty.html', `<!doctype html><body>${examples.element.split('\n')[0]}`);
      write('dist/cloud.json', JSON.stringify(CLOUD));
    });

    test('takes under 15 MB', () => {
      expect(diskUsage(join(folder, 'node_modules'))).toBeLessThan(15e6);
    });

    test("passes tsc --strict with the manual's examples", () => {
      const { element: _html, ...programs } = examples;
      programs.tag = `import 'halftwist/element'; export const time: number | undefined = document.querySelector('halftwist-scene')?.simulation?.time;`;
      for (const [name, code] of Object.entries(programs)) write(`typed-${name}.mts`, code);
      const files = Object.keys(programs).map((name) => `typed-${name}.mts`);
      expect(typeErrors(folder, files.join(' '), 'nodenext')).toBe('');
    });

    test('a program that only simulates downloads under 120 kB gzipped', async () => {
      const { page, problems, loaded } = await withWebGpu(site, 'simulates.html');
      await expect.poll(() => page.title(), POLLING).toBe('600');
      const sizes = loaded.map((path) => gzipSync(fs.readFileSync(join(site, path))).length);
      expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(120_000);
      expect(problems).toEqual([]);
    });

    test("the manual's three.js example draws the moving particles from their buffers", async () => {
      const { page, problems } = await withWebGpu(site, 'three.html', { beforeLoad: limitFrameRate });
      page.on(
        'console',
        (message) => /THREE|WebGPU|GPUBuffer|\[Buffer/.test(message.text()) && problems.push(message.text()),
      );
      const canvas = page.locator('canvas');
      await expect.poll(async () => (await coloursOf(canvas)).blue, POLLING).toBeGreaterThan(0.02);
      const before = await canvas.screenshot();
      await expect.poll(async () => before.equals(await canvas.screenshot()), POLLING).toBe(false);
      expect(problems).toEqual([]);
    });

    test("the manual's examples of a view and of the element show their scenes", async () => {
      for (const [path, selector] of [
        ['view.html', 'canvas'],
        ['element.html', '[scene] canvas'],
      ]) {
        const { page, problems } = await withoutWebGpu(site, path, { viewport: { width: 400, height: 500 } });
        const shown = async () => {
          const { blue, violet } = await coloursOf(page.locator(selector));
          return Math.min(blue, violet);
        };
        await expect.poll(shown, POLLING).toBeGreaterThan(0.001);
        expect(problems).toEqual([]);
        await page.close();
      }
    });

    test('Parquet is read in a worker that needs no file', async () => {
      const { page, problems } = await withoutWebGpu(site, 'library.html');
      const rows = await page.evaluate(async (scene) => {
        const file = await halftwist.writeTable(await halftwist.createSimulation(scene), 'parquet');
        return (await halftwist.readTable(file, 'parquet')).positions.length;
      }, CLOUD);
      expect([rows, problems]).toEqual([600, []]);
    });

    describe.each([
      ['gpu', withWebGpu],
      ['cpu', withoutWebGpu],
    ])('on the %s', (backend, browse) => {
      test('a view follows its simulation, its controls and its size, and ends cleanly', async () => {
        const { page, problems } = await browse(site, 'library.html', {
          deviceScaleFactor: 2,
          viewport: { width: 400, height: 300 },
        });
        const read = (expression: string) => page.evaluate(expression);
        const canvas = page.locator('canvas');
        await page.evaluate(async (scene) => {
          document.body.style.height = '3000px';
          window.canvas = document.body.appendChild(document.createElement('canvas'));
          window.errors = [];
          window.simulation = await halftwist.createSimulation(scene);
          window.view = await halftwist.createView(canvas, simulation, {
            onError: (error) => errors.push(error.message),
          });
        }, CLOUD);
        const first = await coloursOf(canvas);
        expect(Math.min(first.blue, first.orange)).toBeGreaterThan(0.001);
        // Without a size in CSS, the canvas keeps its place and gains resolution.
        expect(
          await read(
            '[simulation.backend, simulation.steps, canvas.clientWidth, canvas.clientHeight, canvas.width]',
          ),
        ).toEqual([backend, 0, 300, 150, 600]);
        await expect(read('halftwist.createView(canvas, simulation)')).rejects.toThrow(
          'found one that has a view',
        );

        await read("simulation.set({ 'view.colorBy': 'formula', 'view.colorFormula': '1' })");
        await expect.poll(async () => (await coloursOf(canvas)).blue, POLLING).toBeLessThan(first.blue / 4);
        expect((await coloursOf(canvas)).orange).toBeGreaterThan(first.orange);
        await read('simulation.write({ position: new Float32Array(1800).fill(1e4) })');
        await expect.poll(async () => (await coloursOf(canvas)).orange, POLLING).toBe(0);

        await page.mouse.move(100, 80);
        await page.mouse.wheel(0, 10);
        await expect.poll(() => read('scrollY'), POLLING).toBeGreaterThan(0);
        await page.mouse.down();
        await page.mouse.move(115, 80);
        await page.mouse.up();
        await page.keyboard.press('ArrowDown');
        expect(await read('view.camera')).toEqual({
          target: [0, 0, 0],
          distance: 150,
          azimuthDeg: expect.closeTo(-80),
          elevationDeg: 35,
        });
        await page.mouse.wheel(0, 100);
        await expect.poll(() => read('view.camera.distance'), POLLING).toBeGreaterThan(150);
        await page.keyboard.press('Shift+ArrowLeft');
        expect(await read('Math.hypot(...view.camera.target)')).toBeGreaterThan(1);
        await expect(read('view.camera = { distance: -1 }')).rejects.toThrow('camera.distance: found -1');
        await read("simulation.set({ 'view.camera.distance': 99 })");
        expect(await read('view.camera')).toMatchObject({ distance: 99, azimuthDeg: -60 });

        await read("canvas.style.width = '200px'; canvas.style.height = '120px'");
        await expect.poll(() => read('[canvas.width, canvas.height]'), POLLING).toEqual([400, 240]);
        await read('view.play()');
        await expect.poll(() => read('simulation.steps'), POLLING).toBeGreaterThan(0);
        expect(await read('halftwist.writeCheckpoint(simulation).then(({ size }) => size)')).toBeGreaterThan(
          600 * 24,
        );
        await read('scrollTo(0, 1000)');
        await afterFrames(page);
        const resting = await read('simulation.steps');
        await afterFrames(page);
        expect(await read('simulation.steps')).toBe(resting);
        await read('scrollTo(0, 0)');
        await expect.poll(() => read('simulation.steps'), POLLING).toBeGreaterThan(resting);

        await read(backend === 'gpu' ? 'simulation.device.destroy()' : 'simulation.dispose()');
        await expect.poll(() => read('view.playing'), POLLING).toBe(false);
        const reason = backend === 'gpu' ? 'device was lost' : 'simulation has been disposed';
        expect(await read('errors.join()')).toMatch(backend === 'gpu' ? reason : /^$/);
        await expect(read('view.draw()')).rejects.toThrow(reason);
        expect(await read('[canvas.width, canvas.tabIndex, canvas.style.cssText]')).toEqual([
          300,
          -1,
          'width: 200px; height: 120px;',
        ]);
        expect(problems).toEqual([]);
      });

      test('elements take each kind of scene, say what is wrong, and start and end when they should', async () => {
        const { page, problems } = await browse(site, 'empty.html', { reducedMotion: 'reduce' });
        const read = (expression: string) => page.evaluate(expression);
        const link = `https://example.invalid/#${await encodeShareCode(parseScene(CLOUD))}&edits=v1.x`;
        const warnings = [];
        page.on('console', (message) => warnings.push(message.text()));
        const json = (text: string) => `<script type="application/json">${text}</script>`;
        const tag = (id: string, attributes: string, child = '') =>
          `<halftwist-scene id="${id}" ${attributes} style="width: 240px; float: left">${child}</halftwist-scene>`;
        const html = [
          tag('linked', `scene="${link}" count="50"`),
          tag('fetched', 'src="cloud.json"'),
          tag('inline', '', json(JSON.stringify(CLOUD))),
          tag('misnamed', 'scene="<b>orbits"'),
          tag('missing', 'src="missing.json"'),
          tag('broken', '', json('{ "version": }')),
          '<div style="clear: both; height: 3000px"></div>',
          tag('below', 'src="cloud.json"'),
        ];
        await page.evaluate((markup) => {
          window.events = [];
          for (const type of ['load', 'error'])
            document.addEventListener(
              type,
              ({ target }) => target.id && events.push(`${target.id} ${type}`),
              true,
            );
          document.body.innerHTML = markup;
        }, html.join(''));
        await expect
          .poll(() => read('events.toSorted().join()'), POLLING)
          .toBe('broken error,fetched load,inline load,linked load,misnamed error,missing error');
        expect(await page.getByRole('alert').allTextContents()).toEqual(
          [
            '"<b>orbits". Did you mean "orbits"?',
            'missing.json: the server answered 404',
            'line 1, column 14: not JSON',
          ].map((text) => expect.stringContaining(text)),
        );
        expect(
          await read(
            '[linked, fetched, inline].map(({ simulation: { backend, count, steps } }) => [backend, count, steps])',
          ),
        ).toEqual([50, 600, 600].map((count) => [backend, count, 0]));
        expect(warnings).toContainEqual(expect.stringContaining("does not replay a link's edits"));
        expect(await read('linked.simulation.device === inline.simulation.device')).toBe(true);
        expect((await coloursOf(page.locator('#inline canvas'))).violet).toBeGreaterThan(0.002);
        await read("inline.simulation.set({ 'view.colorBy': 'fate' })");
        expect(await page.locator('#inline li').allTextContents()).toEqual(['flying', 'landed', 'escaped']);

        await page.locator('#linked').getByRole('button', { name: 'Play' }).click();
        await expect.poll(() => read('linked.simulation.steps'), POLLING).toBeGreaterThan(0);
        await page.getByRole('button', { name: 'Pause' }).click();
        expect(await read('[linked.view.playing, fetched.simulation.steps]')).toEqual([false, 0]);

        await read(
          'window.old = [fetched.simulation, inline.simulation]; fetched.remove(); document.body.prepend(inline)',
        );
        await expect(read('old[0].step()')).rejects.toThrow('has been disposed');
        expect(await read('inline.simulation === old[1]')).toBe(true);
        await read(
          "misnamed.setAttribute('scene', linked.getAttribute('scene')); inline.remove(); linked.remove()",
        );
        await expect.poll(() => read('misnamed.simulation?.count'), POLLING).toBe(600);
        await read('misnamed.remove(); below.scrollIntoView()');
        await expect.poll(() => read('below.simulation?.count'), POLLING).toBe(600);
        expect(problems).toEqual([expect.stringContaining('missing.json')]);
      });
    });

    test('an element fills a flex row', async () => {
      const { page } = await withoutWebGpu(site, 'empty.html');
      await page.evaluate(() => {
        document.body.innerHTML =
          '<div style="display: flex; width: 320px"><halftwist-scene></halftwist-scene></div>';
      });
      expect(await page.locator('halftwist-scene').boundingBox()).toMatchObject({ width: 320, height: 200 });
    });

    test('an element starts again after a lost device, and says so if that happens twice', async () => {
      const { page, problems } = await withWebGpu(site, 'empty.html');
      await page.evaluate(() => {
        document.body.innerHTML =
          '<halftwist-scene src="cloud.json" paused style="width: 240px"></halftwist-scene>';
        window.loads = 0;
        document.body.firstChild.addEventListener('load', ({ target }) => {
          loads++;
          target.simulation.device.destroy();
        });
      });
      expect(await page.getByRole('alert').textContent()).toContain('The GPU device was lost');
      expect([await page.evaluate('loads'), problems]).toEqual([2, []]);
    });
  });
}
