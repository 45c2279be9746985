import { InputError } from '../../core/errors.ts';
import type { TaskOptions } from '../../core/task.ts';
import type { GpuContext } from '../../gpu/device/context.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import type { Scene } from '../../scene/schema.ts';
import { cellSizeOf, MAX_PIXELS, maxScaleOf, scaleSize, splatSizesOf, type Size } from '../sizes.ts';
import type { Shading } from './cloud-layer.ts';
import { magnificationOf, OffscreenTarget, type Picture } from './offscreen-target.ts';
import type { Renderer } from './renderer.ts';

/** The pixels of a square this wide take 1 GiB. */
const MAX_PICTURE_SIDE = 16_384;
const PAGE_FRAME_SECONDS = 1 / 60;
/** In a trail's fading times. The renderer lets none last longer than 64 frames. */
const TRAIL_LENGTH = 5;
/** Trails take hundreds of frames, so a software adapter draws them no larger than this, and enlarges them. */
const SOFTWARE_TRAIL_PIXELS = 1280 * 720;

export interface PictureOptions extends TaskOptions {
  /** Takes these steps first, frame by frame as the page would, so that they leave their trails. */
  steps?: number;
  /** Takes over the trails that this renderer has just drawn of the same simulation. */
  trailSource?: Renderer;
  /** Draws in tiles sooner than the device's limits would. */
  maxPixels?: number;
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
  return Math.ceil(TRAIL_LENGTH * Math.min(scene.view.trails / scene.dt, 64 * stepsPerFrame(scene)));
}

/** Tiles begin on the glow's cells, and overlap by enough for a dot that lies across a border. */
function tilesOf(
  whole: Size,
  count: number,
  maxPixels: number,
): { size: Size; margin: number; corners: [number, number][] } {
  if (maxScaleOf(whole, maxPixels) >= 1) return { size: whole, margin: 0, corners: [[0, 0]] };
  const cell = cellSizeOf(whole);
  const { dotRadius, lineRadius } = splatSizesOf(whole, count, magnificationOf(whole));
  const margin = cell * Math.ceil((Math.max(dotRadius, 1.5 * lineRadius) + 3) / cell);
  const most = cell * Math.floor((Math.sqrt(maxPixels) - 2 * margin) / cell);
  const stride = (side: number): number => cell * Math.ceil(side / Math.ceil(side / most) / cell);
  const starts = (side: number): number[] =>
    Array.from({ length: Math.ceil(side / stride(side)) }, (_, at) => at * stride(side));
  return {
    size: { width: stride(whole.width) + 2 * margin, height: stride(whole.height) + 2 * margin },
    margin,
    corners: starts(whole.height).flatMap((top) =>
      starts(whole.width).map((left): [number, number] => [left, top]),
    ),
  };
}

async function drawTiles(
  gpu: GpuContext,
  simulation: GpuSimulation,
  whole: Size,
  { trailSource: trailsOf, signal, onProgress, maxPixels = MAX_PIXELS }: PictureOptions,
): Promise<Picture> {
  const { revision, count, scene } = simulation;
  const { size, margin, corners } = tilesOf(whole, count, maxPixels);
  const picture = { ...whole, data: new Uint8Array(4 * whole.width * whole.height) };
  // The exposure and the glow need every tile surveyed before the first is shaded.
  const visits: [[number, number], Shading[]][] = [
    ...corners.slice(1).map((corner): (typeof visits)[number] => [corner, ['survey']]),
    [corners[0]!, ['survey', 'expose', 'compose']],
    ...corners.slice(1).map((corner): (typeof visits)[number] => [corner, ['compose']]),
  ];
  return OffscreenTarget.use(gpu, size, async (film) => {
    for (const [done, [corner, shading]] of visits.entries()) {
      signal?.throwIfAborted();
      if (simulation.disposed || simulation.revision !== revision)
        throw new Error('The simulation changed while its picture was being drawn.');
      await film.draw(simulation, scene.view, {
        magnification: magnificationOf(whole),
        tile: { whole, corner, margin },
        shading,
        trailSource: trailsOf,
      });
      if (shading.includes('compose')) await film.copyTo(picture, corner, margin);
      onProgress?.((done + 1) / visits.length);
    }
    return picture;
  });
}

/** The page's picture of a simulation, which must stand still meanwhile. It needs no DOM. */
export async function renderPicture(
  gpu: GpuContext,
  simulation: GpuSimulation,
  size: Size,
  { steps = 0, ...options }: PictureOptions = {},
): Promise<Picture> {
  requirePictureSize(size);
  const { scene } = simulation;
  const trailing = Math.min(steps, trailSteps(scene));
  await simulation.step(steps - trailing);
  if (trailing === 0) return drawTiles(gpu, simulation, size, options);
  const room = maxScaleOf(size, gpu.hardware ? MAX_PIXELS : SOFTWARE_TRAIL_PIXELS);
  return OffscreenTarget.use(gpu, scaleSize(size, Math.min(1, room)), async (film) => {
    const countsOnly = { magnification: magnificationOf(film.size), shading: [] };
    await film.draw(simulation, scene.view, countsOnly);
    for (let left = trailing; left > 0; left -= stepsPerFrame(scene)) {
      options.signal?.throwIfAborted();
      simulation.enqueueSteps(Math.min(left, stepsPerFrame(scene)));
      await film.draw(simulation, scene.view, countsOnly);
    }
    return drawTiles(gpu, simulation, size, { ...options, trailSource: film.renderer });
  });
}
