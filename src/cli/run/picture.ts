import { InvalidArgumentError } from 'commander';
import { cached } from '../../core/cache.ts';
import { flightsSvg } from '../../figures/flights-figure.ts';
import type { GpuBackend } from '../../gpu/backend.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { renderPicture, trailSteps, type PictureOptions } from '../../render/gpu/picture.ts';
import { extensionOf } from '../../io/export.ts';
import { typicalFlights } from '../../lab/typical-flights.ts';
import { withCameraAt } from '../../render/keyframes.ts';
import type { Size } from '../../render/sizes.ts';
import type { Backend } from '../../simulation/backend.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import type { FileOptions } from './file-options.ts';
import type { RunPlan } from './plan.ts';

export const DEFAULT_SIZE: Size = { width: 1920, height: 1080 };

export function parseSize(text: string): Size {
  const [, width, height = width] = /^(\d+)(?:[x×](\d+))?$/i.exec(text) ?? [];
  if (width === undefined)
    throw new InvalidArgumentError('Allowed: WIDTHxHEIGHT in pixels, or one number for both.');
  return { width: Number(width), height: Number(height) };
}

/** A picture's trails go back only to the run's previous stop. This says so if that cuts them short. */
export function trailWarning(
  { out = [], every = Infinity, trackOut, trackEvery = 1, section }: FileOptions,
  { scene, firstStep, lastStep }: Pick<RunPlan, 'scene' | 'firstStep' | 'lastStep'>,
  stepsPerVideoFrame = Infinity,
): string | undefined {
  const limits = {
    '--resume': lastStep - firstStep,
    '--every': every,
    'a video': stepsPerVideoFrame,
    '--track-every': trackOut === undefined ? Infinity : trackEvery,
    '--section': section === undefined ? Infinity : 0,
  };
  const [flag, steps] = Object.entries(limits).reduce((least, other) =>
    other[1] < least[1] ? other : least,
  );
  if (!out.some((path) => extensionOf(path) === '.png') || steps >= Math.min(trailSteps(scene), lastStep))
    return undefined;
  const seconds = Number((steps * scene.dt).toPrecision(3));
  return `view.trails is ${scene.view.trails} s, but with ${flag} a picture shows only the last ${seconds} s of them. For whole trails, draw each picture in a run of its own, without --every, --track, --section, --resume or a video.`;
}

/** Renders the simulation as a PNG. The backend must be the GPU. */
export async function picturePng(
  backend: Backend,
  simulation: Simulation,
  size: Size,
  options: PictureOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  const { scene, time } = simulation;
  const shown = withCameraAt(scene, time + (options.steps ?? 0) * scene.dt);
  const flights =
    scene.view.typicalFlights &&
    (await cached(scene, 'typical flights', () => typicalFlights(backend, scene)));
  const overlay = flights && flightsSvg(shown, flights, size);
  const { data } = await renderPicture((backend as GpuBackend).gpu, simulation as GpuSimulation, size, {
    ...options,
    view: shown.view,
  });
  if (overlay) await (await import('../../node/svg-pixels.ts')).drawSvgOver(data, overlay);
  const { PNG } = await import('pngjs');
  const png = Object.assign(new PNG(), size, {
    data: Buffer.from(data.buffer, data.byteOffset, data.length),
  });
  return new Uint8Array(PNG.sync.write(png, { colorType: 2 }));
}
