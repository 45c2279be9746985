import { maxScaleOf, scaleSize, type Size } from '../render/sizes.ts';

/** The pixels to render for an element, or nothing while it is hidden. */
export function renderSize({ clientWidth, clientHeight }: HTMLElement, maxPixels: number): Size | undefined {
  if (clientWidth === 0 || clientHeight === 0) return undefined;
  const size = { width: clientWidth, height: clientHeight };
  return scaleSize(size, Math.min(devicePixelRatio, maxScaleOf(size, maxPixels)));
}

/** Setting a canvas's size clears it, even to the same size. */
export function resize(canvas: HTMLCanvasElement, { width, height }: Size): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}
