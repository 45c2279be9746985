import { pngWithProvenance } from '../../io/provenance.ts';
import type { Picture } from '../../render/gpu/offscreen-target.ts';
import { requirePictureSize } from '../../render/gpu/picture.ts';
import type { Choices } from './choices.ts';
import { describeInstant, provenanceNow, writeAll, type Plan, type Written } from './job.ts';

export function imageOf({ data, width }: Picture): ImageData {
  return new ImageData(new Uint8ClampedArray(data.buffer), width);
}

export function planPicture({ stem, number }: Choices): Plan {
  const { width, height } = { width: number('width'), height: number('height') };
  requirePictureSize({ width, height });
  return {
    name: `${stem}.png`,
    large: false,
    async run(job): Promise<Written> {
      const canvas = new OffscreenCanvas(width, height);
      const context = canvas.getContext('2d', { alpha: false, willReadFrequently: true });
      const picture = await job.picture({ width, height }, job);
      // Past its own limit, a browser gives a canvas that stays blank.
      context?.putImageData(imageOf(picture), 0, 0);
      if (!context?.getImageData(width - 1, height - 1, 1, 1).data[3])
        throw new Error(`This browser has no room for ${width} × ${height} pixels. The command line has.`);
      const png = new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
      await writeAll(job, pngWithProvenance(png, await provenanceNow(job)));
      return { summary: `${width} × ${height} pixels at ${describeInstant(job.simulation)}` };
    },
  };
}
