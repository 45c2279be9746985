import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { initWasm, Resvg, type ResvgRenderOptions } from '@resvg/resvg-wasm';

function readPackageFile(path: string): Buffer {
  return readFileSync(createRequire(import.meta.url).resolve(path));
}

let wasmReady: Promise<void> | undefined;

/** Rasterises an SVG into premultiplied RGBA. The font comes from a package, since a server may have none. */
export async function svgPixels(
  svg: string,
  options: ResvgRenderOptions = {},
): Promise<{ width: number; height: number; pixels: Uint8Array }> {
  await (wasmReady ??= initWasm(readPackageFile('@resvg/resvg-wasm/index_bg.wasm')));
  const font = {
    fontBuffers: [readPackageFile('@fontsource/inter/files/inter-latin-400-normal.woff2')],
    defaultFontFamily: 'Inter',
  };
  const renderer = new Resvg(svg, { ...options, font });
  const image = renderer.render();
  const { width, height, pixels } = image;
  image.free();
  renderer.free();
  return { width, height, pixels };
}

/** Draws an SVG over opaque RGBA pixels of the same size. */
export async function drawSvgOver(data: Uint8Array, svg: string): Promise<void> {
  const { pixels } = await svgPixels(svg);
  for (let at = 0; at < data.length; at += 4) {
    const kept = 1 - pixels[at + 3]! / 255;
    for (let index = at; kept < 1 && index < at + 3; index++)
      data[index] = Math.min(255, pixels[index]! + kept * data[index]!);
  }
}
