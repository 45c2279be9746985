import { pngWithProvenance } from '../../io/provenance.ts';
import type { Picture } from '../../render/gpu/offscreen-target.ts';
import { requirePictureSize } from '../../render/gpu/picture.ts';
import type { ExportOptions } from './options.ts';
import { describeTime, currentProvenance, writeAll, type ExportPlan, type ExportResult } from './job.ts';

export function imageOf({ data, width }: Picture): ImageData {
  return new ImageData(new Uint8ClampedArray(data.buffer), width);
}

export function planPicture({ baseName, number }: ExportOptions): ExportPlan {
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
      const png = new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
      await writeAll(job, pngWithProvenance(png, await currentProvenance(job)));
      return { summary: `${width} × ${height} pixels at ${describeTime(job.simulation)}` };
    },
  };
}
