import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { initWasm, Resvg } from '@resvg/resvg-wasm';
import { PNG } from 'pngjs';
import { mapAxesSvg, mapLayout, type MapImage } from '../figures/map-figure.ts';
import { THEME } from '../figures/svg.ts';
import type { MapPlan } from '../lab/map/plan.ts';

/** A smaller map is enlarged, by a whole factor, to at least this many pixels a side. */
const MIN_SIDE = 512;

function readPackageFile(path: string): Buffer {
  return readFileSync(createRequire(import.meta.url).resolve(path));
}

let wasmReady: Promise<void> | undefined;

/** Draws a map with labelled axes as a PNG. The font comes from a package, since a server may have none. */
export async function mapPng(plan: MapPlan, image: MapImage): Promise<Buffer> {
  await (wasmReady ??= initWasm(readPackageFile('@resvg/resvg-wasm/index_bg.wasm')));
  const side = image.size * Math.ceil(MIN_SIDE / image.size);
  const zoom = Math.floor(side / MIN_SIDE);
  const frame = new Resvg(mapAxesSvg(plan, image, side / zoom), {
    background: THEME.background,
    fitTo: { mode: 'zoom', value: zoom },
    font: {
      fontBuffers: [readPackageFile('@fontsource/inter/files/inter-latin-400-normal.woff2')],
      defaultFontFamily: 'Inter',
    },
  }).render();

  const png = new PNG({ width: frame.width, height: frame.height });
  png.data.set(frame.pixels);
  const { left, top } = mapLayout(side / zoom).box;
  const [from, to] = [
    new Uint32Array(image.pixels.buffer),
    new Uint32Array(png.data.buffer, png.data.byteOffset, png.width * png.height),
  ];
  const cellAt = (pixel: number): number => Math.floor((pixel * image.size) / side);
  for (let y = 0; y < side; y++)
    for (let x = 0; x < side; x++)
      to[(zoom * top + y) * png.width + zoom * left + x] = from[cellAt(y) * image.size + cellAt(x)]!;
  return PNG.sync.write(png, { colorType: 2 });
}
