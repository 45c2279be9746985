import { pngWithProvenance } from '../../io/provenance.ts';
import type { Picture } from '../../render/gpu/offscreen-target.ts';
import { requirePictureSize } from '../../render/gpu/picture.ts';
import type { Size } from '../../render/sizes.ts';
import type { Scene } from '../../scene/schema.ts';
import type { ExportOptions } from './options.ts';
import { describeTime, currentProvenance, writeAll, type ExportPlan, type ExportResult } from './job.ts';

export function imageOf({ data, width }: Picture): ImageData {
  return new ImageData(new Uint8ClampedArray(data.buffer), width);
}

async function typicalFlightsImage(scene: Scene, size: Size): Promise<HTMLImageElement> {
  const [{ typicalFlightsOf }, { flightsSvg }] = await Promise.all([
    import('../lab/typical-overlay.ts'),
    import('../../figures/flights-figure.ts'),
  ]);
  const svg = flightsSvg(scene, await typicalFlightsOf(scene), size);
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  return image;
}

export function planPicture({ scene, baseName, number }: ExportOptions): ExportPlan {
  const { width, height } = { width: number('width'), height: number('height') };
  requirePictureSize({ width, height });
  return {
    name: `${baseName}.png`,
    large: false,
    async run(job): Promise<ExportResult> {
      const canvas = new OffscreenCanvas(width, height);
      const context = canvas.getContext('2d', { alpha: false, willReadFrequently: true });
      const picture = await job.renderStill({ width, height }, job);
      // A canvas above the browser's size limit stays blank without an error, so check that the last pixel was written.
      context?.putImageData(imageOf(picture), 0, 0);
      if (!context?.getImageData(width - 1, height - 1, 1, 1).data[3])
        throw new Error(
          `This browser cannot make a picture of ${width} × ${height} pixels. Use the command line for it.`,
        );
      if (scene.view.typicalFlights)
        context.drawImage(await typicalFlightsImage(scene, { width, height }), 0, 0);
      const png = new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
      await writeAll(job, pngWithProvenance(png, await currentProvenance(job)));
      return { summary: `${width} × ${height} pixels at ${describeTime(job.simulation)}` };
    },
  };
}
