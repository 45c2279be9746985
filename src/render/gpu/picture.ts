import { InputError } from '../../core/errors.ts';
import type { TaskOptions } from '../../core/task.ts';
import type { GpuContext } from '../../gpu/device/context.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import type { Scene } from '../../scene/schema.ts';
import type { View } from '../../scene/view.ts';
import {
  BYTES_PER_PIXEL,
  cellSizeOf,
  MAX_PIXELS,
  maxScaleOf,
  scaleSize,
  splatSizesOf,
  type Size,
} from '../sizes.ts';
import { magnificationOf, OffscreenTarget, type Picture } from './offscreen-target.ts';
import { preparePainting } from './painting.ts';
import type { PostPass } from './post-processor.ts';
import type { Renderer } from './renderer.ts';

/** A square picture with this side takes 1 GiB. */
const MAX_PICTURE_SIDE = 16_384;
const PAGE_FRAME_SECONDS = 1 / 60;
/** How long a trail stays visible, in time constants of its decay. */
const TRAIL_LENGTH = 5;
/** A picture's trails are drawn in at most this many frames. Longer ones take more steps a frame than the page does. */
const MAX_TRAIL_FRAMES = 1200;
/** Trails take hundreds of frames, so a software adapter draws them no larger than this, and enlarges them. */
const SOFTWARE_TRAIL_PIXELS = 1280 * 720;

export interface PictureOptions extends TaskOptions {
  /** The steps to take first. The last of them are drawn frame by frame, as on the page, so that they leave trails. */
  steps?: number;
  /** A renderer that has just drawn the same simulation, and whose trails the picture copies. */
  trailSource?: Renderer;
  /** A picture with more pixels than this is drawn in tiles. The default is the most that a render target can have. */
  maxPixels?: number;
  /** The default is the scene's view. Another may differ from it only in the camera. */
  view?: View;
}

export function requirePictureSize({ width, height }: Size): void {
  if (![width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_PICTURE_SIDE))
    throw new InputError(
      `size: found ${width} × ${height}; allowed: whole numbers from 1 to ${MAX_PICTURE_SIDE}`,
    );
}

function stepsPerFrame({ dt, view }: Scene): number {
  return Math.max(1, Math.round((PAGE_FRAME_SECONDS * view.playbackSpeed) / dt));
}

/** How many of a run's last steps show in its picture. */
export function trailSteps(scene: Scene): number {
  return Math.ceil((TRAIL_LENGTH * scene.view.trails) / scene.dt);
}

/** Tiles are aligned to the bloom's cells, and overlap by enough for a dot that lies across a border. */
function tilesOf(
  fullSize: Size,
  count: number,
  maxPixels: number,
): { size: Size; margin: number; corners: [number, number][] } {
  if (maxScaleOf(fullSize, maxPixels) >= 1) return { size: fullSize, margin: 0, corners: [[0, 0]] };
  const cell = cellSizeOf(fullSize);
  const { dotRadius, lineRadius } = splatSizesOf(fullSize, count, magnificationOf(fullSize));
  const margin = cell * Math.ceil((Math.max(dotRadius, 1.5 * lineRadius) + 3) / cell);
  const maxStride = cell * Math.floor((Math.sqrt(maxPixels) - 2 * margin) / cell);
  const stride = (side: number): number => cell * Math.ceil(side / Math.ceil(side / maxStride) / cell);
  const starts = (side: number): number[] =>
    Array.from({ length: Math.ceil(side / stride(side)) }, (_, index) => index * stride(side));
  return {
    size: { width: stride(fullSize.width) + 2 * margin, height: stride(fullSize.height) + 2 * margin },
    margin,
    corners: starts(fullSize.height).flatMap((top) =>
      starts(fullSize.width).map((left): [number, number] => [left, top]),
    ),
  };
}

async function drawTiles(
  gpu: GpuContext,
  simulation: GpuSimulation,
  fullSize: Size,
  { trailSource, signal, onProgress, maxPixels = MAX_PIXELS, view = simulation.scene.view }: PictureOptions,
): Promise<Picture> {
  const { revision, count } = simulation;
  const { size, margin, corners } = tilesOf(fullSize, count, maxPixels);
  const picture = { ...fullSize, data: new Uint8Array(BYTES_PER_PIXEL * fullSize.width * fullSize.height) };
  // Auto exposure and bloom need the whole picture, so every tile is downsampled before any is composited.
  const draws: [[number, number], PostPass[]][] = [
    ...corners.slice(1).map((corner): (typeof draws)[number] => [corner, ['downsample']]),
    [corners[0]!, ['downsample', 'exposure', 'composite']],
    ...corners.slice(1).map((corner): (typeof draws)[number] => [corner, ['composite']]),
  ];
  return OffscreenTarget.use(gpu, size, async (target) => {
    for (const [done, [corner, postPasses]] of draws.entries()) {
      signal?.throwIfAborted();
      if (simulation.disposed || simulation.revision !== revision)
        throw new Error('The simulation changed while its picture was being drawn.');
      await target.draw(simulation, view, {
        magnification: magnificationOf(fullSize),
        tile: { fullSize, corner, margin },
        postPasses,
        trailSource,
      });
      if (postPasses.includes('composite')) await target.copyTo(picture, corner, margin);
      onProgress?.((done + 1) / draws.length);
    }
    return picture;
  });
}

/** Draws a simulation as the page would, without a DOM. Nothing else may change the simulation meanwhile. */
export async function renderPicture(
  gpu: GpuContext,
  simulation: GpuSimulation,
  size: Size,
  { steps = 0, ...options }: PictureOptions = {},
): Promise<Picture> {
  requirePictureSize(size);
  const { scene } = simulation;
  const { view = scene.view } = options;
  await preparePainting(gpu, simulation, scene);
  const stepsWithTrails = Math.min(steps, trailSteps(scene));
  await simulation.step(steps - stepsWithTrails);
  if (stepsWithTrails === 0) return drawTiles(gpu, simulation, size, options);
  const stride = Math.max(stepsPerFrame(scene), Math.ceil(stepsWithTrails / MAX_TRAIL_FRAMES));
  const maxScale = maxScaleOf(size, gpu.hardware ? MAX_PIXELS : SOFTWARE_TRAIL_PIXELS);
  return OffscreenTarget.use(gpu, scaleSize(size, Math.min(1, maxScale)), async (target) => {
    const countsOnly = { magnification: magnificationOf(target.size), postPasses: [] };
    await target.draw(simulation, view, countsOnly);
    for (let remaining = stepsWithTrails; remaining > 0; remaining -= stride) {
      options.signal?.throwIfAborted();
      simulation.enqueueSteps(Math.min(remaining, stride));
      await target.draw(simulation, view, countsOnly);
    }
    return drawTiles(gpu, simulation, size, { ...options, trailSource: target.renderer });
  });
}
