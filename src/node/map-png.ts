import { PNG } from 'pngjs';
import { mapAxesSvg, mapLayout, type MapImage } from '../figures/map-figure.ts';
import { THEME } from '../figures/svg.ts';
import { svgPixels } from './svg-pixels.ts';

/** A smaller map is enlarged, by a whole factor, to at least this many pixels a side. */
const MIN_SIDE = 512;

/** Draws a map or a section with labelled axes as a PNG. */
export async function mapPng(image: MapImage): Promise<Buffer> {
  const side = image.size * Math.ceil(MIN_SIDE / image.size);
  const zoom = Math.floor(side / MIN_SIDE);
  const frame = await svgPixels(mapAxesSvg(image, side / zoom), {
    background: THEME.background,
    fitTo: { mode: 'zoom', value: zoom },
  });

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
