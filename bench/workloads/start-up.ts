import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { GpuBackend } from '../../src/gpu/backend.ts';
import { openDawn } from '../../src/node/dawn.ts';
import { findBrowser } from '../../src/node/swiftshader.ts';
import { Renderer } from '../../src/render/gpu/renderer.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withCount } from '../../src/scene/edit.ts';
import { offscreen, shares } from '../../tests/support/picture.ts';
import { HEIGHT, WIDTH } from './drawing.ts';
import { figure, requireAgreement, type Bench, type Row } from '../measure.ts';

const ROUNDS = 3;

/** Each round has a new device, so it links and compiles every shader again. */
export async function* firstPictureRows({ count }: Bench): AsyncGenerator<Row> {
  const times: number[] = [];
  let checked = '';
  for (let round = 0; round < ROUNDS; round++) {
    const gpu = await openDawn();
    const began = performance.now();
    const renderer = await Renderer.create(gpu);
    const simulation = await new GpuBackend(gpu).create(withCount(builtInScene('orbits'), count));
    const target = offscreen(gpu.device, WIDTH, HEIGHT);
    renderer.draw(target.texture, simulation, simulation.scene.view);
    await gpu.idle();
    times.push(performance.now() - began);
    const { blue, orange } = shares(await target.read());
    checked = requireAgreement(
      blue > 0 && orange > 0,
      `${(100 * blue).toFixed(1)}% of it is blue and ${(100 * orange).toFixed(1)}% orange`,
    );
    gpu.device.destroy();
  }
  yield {
    workload: `the default scene's first picture without a browser, ${count} particles`,
    figures: [figure('from a new device', 'ms', times)],
    checked,
  };
}

/** Runs in the page. `firstFrame` is when the GPU finished it, and the files asked for before it was begun. */
function watchFirstFrame(): void {
  const { getCurrentTexture } = GPUCanvasContext.prototype as { getCurrentTexture: () => GPUTexture };
  GPUCanvasContext.prototype.getCurrentTexture = function (this: GPUCanvasContext) {
    GPUCanvasContext.prototype.getCurrentTexture = getCurrentTexture;
    const begunAt = performance.now();
    queueMicrotask(() => {
      const done = this.getConfiguration()!.device.queue.onSubmittedWorkDone();
      void done.then(() => Object.assign(window, { firstFrame: { begunAt, shownAt: performance.now() } }));
    });
    return getCurrentTexture.call(this);
  };
}

export async function* pageRows(): AsyncGenerator<Row> {
  const workload = "the page's first frame in Chromium, on SwiftShader, from localhost";
  const lacking = findBrowser()
    ? !existsSync(join(import.meta.dirname, '../../index.html')) && "the page's source"
    : 'Chromium';
  if (lacking) return yield { workload, figures: [], notes: [`left out: it needs ${lacking}`] };

  const [{ build, preview }, { launchBrowser }] = await Promise.all([
    import('vite'),
    import('../../tests/support/browser.ts'),
  ]);
  const outDir = mkdtempSync(join(tmpdir(), 'halftwist-page-'));
  const config = { logLevel: 'error', build: { outDir }, preview: { host: '127.0.0.1', port: 0 } } as const;
  await build(config);
  const server = await preview(config);
  const loads: { ms: number; files: string[] }[] = [];
  try {
    for (let round = 0; round < ROUNDS; round++) {
      // A new browser has nothing cached, not even a shader.
      const browser = await launchBrowser({ webgpu: true });
      try {
        const page = await browser.newPage({ viewport: { width: WIDTH, height: HEIGHT } });
        await page.addInitScript(watchFirstFrame);
        await page.goto(server.resolvedUrls!.local[0]);
        await page.waitForFunction('window.firstFrame', undefined, { timeout: 120_000 });
        await page.waitForLoadState('networkidle');
        loads.push(
          await page.evaluate(() => {
            const { begunAt, shownAt } = Reflect.get(window, 'firstFrame');
            const early = performance
              .getEntriesByType('resource')
              .filter(({ startTime }) => startTime < begunAt);
            return {
              ms: shownAt,
              files: ['/index.html', ...new Set(early.map(({ name }) => new URL(name).pathname))],
            };
          }),
        );
      } finally {
        await browser.close();
      }
    }
    const kilobytes = (file: string): number => gzipSync(readFileSync(join(outDir, file))).length / 1000;
    const totals = loads.map(({ files }) => files.reduce((sum, file) => sum + kilobytes(file), 0));
    yield {
      workload,
      figures: [
        figure(
          'from the request to the finished frame',
          'ms',
          loads.map(({ ms }) => ms),
        ),
        figure('asked for before it, gzipped', 'kB', totals, { atMost: 250 }),
      ],
      notes: [loads[0].files.map((file) => `${basename(file)} ${kilobytes(file).toFixed(1)}`).join(', ')],
    };
  } finally {
    await server.close();
    rmSync(outDir, { recursive: true });
  }
}
