/** In pixels. */
export interface Size {
  width: number;
  height: number;
}

/** Three pairs of counts then fit the default binding limit of 128 MiB. */
export const MAX_PIXELS = 5_500_000;
/** WebGPU's default limit on a texture's side. */
const MAX_SIDE = 8192;
/** The glow's cells along the picture's shorter side. */
const CELLS_ACROSS = 52;
/** With fewer pixels than this for each particle, dots would only blur the picture. */
const PIXELS_PER_DOT = 6;

/** The most by which a size can be multiplied, and still be drawn in one piece. */
export function maxScaleOf({ width, height }: Size, maxPixels = MAX_PIXELS): number {
  return Math.min(Math.sqrt(maxPixels / (width * height)), MAX_SIDE / Math.max(width, height));
}

export function scaleSize({ width, height }: Size, scale: number): Size {
  return { width: Math.max(1, Math.floor(width * scale)), height: Math.max(1, Math.floor(height * scale)) };
}

export function cellSizeOf({ width, height }: Size): number {
  return 2 * Math.max(1, Math.round(Math.min(width, height) / (2 * CELLS_ACROSS)));
}

/** In pixels: about 3.5 for a thousand particles at 720p, shrinking as they crowd, and swelling under a hundred. */
function dotRadiusOf(pixels: number, count: number): number {
  const swell = Math.max(1, 100 / Math.max(count, 1)) ** 0.27;
  return swell * Math.max(1, Math.min((pixels / Math.max(count, 1)) ** 0.165, Math.sqrt(pixels) / 220));
}

export interface SplatSizes {
  /** False if a particle is a single pixel. */
  dots: boolean;
  dotRadius: number;
  lineRadius: number;
}

/** Those of a picture that is `magnification` times smaller, enlarged. */
export function splatSizesOf({ width, height }: Size, count: number, magnification: number): SplatSizes {
  const pixels = (width * height) / magnification ** 2;
  // Larger dots than this would cover the picture several times over, and add only work.
  const dotRadius = magnification * Math.min(dotRadiusOf(pixels, count), Math.sqrt((2 * pixels) / count));
  const lineRadius = 1.4 * Math.min(1, (100 / count) ** 0.15) * dotRadiusOf(pixels, Math.max(count, 100));
  return {
    dots: pixels > PIXELS_PER_DOT * count || dotRadius > 1.25,
    dotRadius,
    // A thinner line would flicker between pixels.
    lineRadius: magnification * Math.max(1.2, lineRadius),
  };
}
