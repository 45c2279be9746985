import { mapAxesSvg, mapLayout, type MapImage } from '../../figures/map-figure.ts';
import { THEME } from '../../figures/svg.ts';
import type { ExportedFile } from '../../io/export.ts';
import { pngWithProvenance, type Provenance } from '../../io/provenance.ts';
import { download } from '../export/sink.ts';
import { byId } from '../ui/dom.ts';
import { reportErrors } from '../ui/notices.ts';

/** A picture's axes are drawn around this many CSS pixels or more, and then enlarged to fit its map. */
const MIN_SIDE = 512;
/** A smaller map is enlarged, by a whole factor, to at least this many pixels a side. */
export const PICTURE_SIDE = 1024;

/** Makes each button `TAB-EXTENSION` download the files that its function gives. */
export function connectDownloads(tab: string, writers: Record<string, () => Promise<ExportedFile[]>>): void {
  const save = async (filesOf: () => Promise<ExportedFile[]>): Promise<void> => {
    for (const file of await filesOf()) await download(file);
  };
  for (const [extension, filesOf] of Object.entries(writers))
    byId(`${tab}-${extension}`).addEventListener('click', () => reportErrors(save(filesOf)));
}

/** A map or a section with labelled axes, as a PNG. */
export async function pngFile(name: string, image: MapImage, provenance: Provenance): Promise<ExportedFile> {
  const side = image.size * Math.ceil(PICTURE_SIDE / image.size);
  const zoom = Math.floor(side / MIN_SIDE);
  const frame = Object.assign(new Image(), {
    src: `data:image/svg+xml,${encodeURIComponent(mapAxesSvg(image, side / zoom))}`,
  });
  await frame.decode();
  const canvas = new OffscreenCanvas(zoom * frame.width, zoom * frame.height);
  const context = Object.assign(canvas.getContext('2d', { alpha: false })!, { fillStyle: THEME.background });
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(frame, 0, 0, canvas.width, canvas.height);
  const [pixels, { left, top }] = [
    await createImageBitmap(new ImageData(image.pixels, image.size)),
    mapLayout(side / zoom).box,
  ];
  context.imageSmoothingEnabled = false;
  context.drawImage(pixels, zoom * left, zoom * top, side, side);
  pixels.close();
  const png = new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
  return { name, chunks: pngWithProvenance(png, provenance) };
}
