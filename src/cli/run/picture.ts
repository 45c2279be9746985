import { InvalidArgumentError } from 'commander';
import type { GpuBackend } from '../../gpu/backend.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { renderPicture, type PictureOptions } from '../../render/gpu/picture.ts';
import type { Size } from '../../render/sizes.ts';
import type { Backend } from '../../simulation/backend.ts';
import type { Simulation } from '../../simulation/simulation.ts';

export const DEFAULT_SIZE: Size = { width: 1920, height: 1080 };

export function parseSize(text: string): Size {
  const [, width, height = width] = /^(\d+)(?:[x×](\d+))?$/i.exec(text) ?? [];
  if (width === undefined)
    throw new InvalidArgumentError('Allowed: WIDTHxHEIGHT in pixels, or one number for both.');
  return { width: Number(width), height: Number(height) };
}

/** Renders the simulation as a PNG. The backend must be the GPU. */
export async function picturePng(
  backend: Backend,
  simulation: Simulation,
  size: Size,
  options: PictureOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  const { data } = await renderPicture(
    (backend as GpuBackend).gpu,
    simulation as GpuSimulation,
    size,
    options,
  );
  const { PNG } = await import('pngjs');
  const png = Object.assign(new PNG(), size, {
    data: Buffer.from(data.buffer, data.byteOffset, data.length),
  });
  return new Uint8Array(PNG.sync.write(png, { colorType: 2 }));
}
