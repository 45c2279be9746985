// Draws the gallery's pictures with the built command: `node src/build/gallery.js [SCENE...]`.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';

const SIZE = { width: 400, height: 250 };
const COUNT = 100_000;

/**
 * Each scene's simulated time in s, the factor on its camera's distance, and further settings.
 * @type {Record<string, [number, number, ...string[]]>}
 */
const SHOTS = {
  orbits: [6, 1],
  hooke: [22, 1],
  'cosmic-speeds': [330, 0.7],
  swarm: [15, 0.8],
  lap: [6, 0.8],
  'edge-jumps': [4, 0.9],
  compare: [22, 0.9],
  jetpack: [7, 1],
  ways: [24, 0.8],
  artillery: [17.5, 0.65],
  ring: [16, 0.7],
  sand: [25, 0.85],
  drape: [8, 0.85],
  tear: [1.22, 0.85],
  billiards: [0.42, 0.6],
  flag: [2.5, 0.7],
  rope: [0.55, 0.75],
  slope: [2.6, 0.7],
  tethers: [1.2, 0.65],
  'constant-velocity': [6, 0.45, 'view.trails=3'],
  drop: [0.85, 0.7, 'view.trails=0.5'],
  throw: [2.7, 0.55],
  spring: [3.6, 0.6, 'view.trails=2'],
  table: [0.3, 0.7],
  chaos: [14, 1],
  'henon-heiles': [40, 1.1],
  'three-body': [25, 0.8],
  galaxy: [28, 0.8],
  dipole: [3, 1],
};

/** @type {(...args: string[]) => string} */
const halftwist = (...args) =>
  execFileSync(process.execPath, ['dist/node/cli.js', ...args], { encoding: 'utf8' });
const folder = mkdtempSync(join(tmpdir(), 'gallery-'));

/**
 * The scene as PNGs in base64: one, or one for each setting of a comparison.
 * @param {string} name
 * @returns {string[]}
 */
function drawn(name) {
  const [time, zoom, ...settings] = SHOTS[name] ?? [5, 1];
  /** @type {import('../scene/schema.ts').Scene} */
  const { bodies, collisions, view } = JSON.parse(halftwist('scenes', name));
  const count =
    !collisions && bodies.some((body) => 'count' in body)
      ? ['--count', String(COUNT / (name === 'swarm' ? 4 : 1))]
      : [];
  return (view.compare.length > 0 ? view.compare : ['']).map((variant) => {
    const all = [
      `view.camera.distance=${zoom * view.camera.distance}`,
      'view.compare=[]',
      ...settings,
      variant,
    ].filter(Boolean);
    const out = join(folder, 'picture.png');
    const size = `${1.5 * SIZE.width}x${1.5 * SIZE.height}`;
    halftwist(
      'run',
      name,
      '--time',
      String(time),
      '--size',
      size,
      '--out',
      out,
      ...count,
      ...all.flatMap((each) => ['--set', each]),
    );
    return readFileSync(out, 'base64');
  });
}

/**
 * Runs in the browser, which has a WebP encoder.
 * @param {{ pictures: string[], width: number, height: number }} job
 * @returns {Promise<string>}
 */
async function encode({ pictures, width, height }) {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.imageSmoothingQuality = 'high';
  const side = Math.ceil(Math.sqrt(pictures.length));
  for (const [index, picture] of pictures.entries()) {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${picture}` });
    await image.decode();
    const [across, down] = [width / side, height / side];
    context.drawImage(image, (index % side) * across, Math.floor(index / side) * down, across, down);
  }
  return canvas.toDataURL('image/webp', 0.75).replace(/^.*,/, '');
}

const browser = await chromium.launch({ executablePath: process.env.CHROME_PATH ?? '/usr/bin/chromium' });
const page = await browser.newPage();
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SHOTS)) {
  const webp = await page.evaluate(encode, { pictures: drawn(name), ...SIZE });
  writeFileSync(`src/app/gallery/pictures/${name}.webp`, webp, 'base64');
}
await browser.close();
rmSync(folder, { recursive: true });
