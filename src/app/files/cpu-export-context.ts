import { cpuBackend } from '../../cpu/backend.ts';
import type { CpuSimulation } from '../../cpu/simulation.ts';
import { drawListOf } from '../../render/canvas/draw-list.ts';
import { CanvasRenderer } from '../../render/canvas/renderer.ts';
import type { Picture } from '../../render/gpu/offscreen-target.ts';
import type { Size } from '../../render/sizes.ts';
import { fromBlob, toBlob } from '../engine/cpu-copy.ts';
import type { ExportContext } from '../engine/engine.ts';

function shooterOf(
  simulation: CpuSimulation,
  { width, height }: Size,
  live?: HTMLCanvasElement,
): () => Promise<Picture> {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('2d', { alpha: false, willReadFrequently: true })!;
  const painter = new CanvasRenderer(context);
  if (live) painter.copyTrailsFrom(live, simulation.scene);
  return async () => {
    painter.draw(simulation.scene, drawListOf(simulation), simulation.time);
    return { width, height, data: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer) };
  };
}

/** Lends a copy of the worker's simulation, and hands it back if it has changed. */
export async function lendCopy(
  saved: Blob,
  live: HTMLCanvasElement,
  use: (loan: ExportContext) => Promise<void>,
  handBack: (changed: Blob) => Promise<unknown>,
): Promise<void> {
  const simulation = await fromBlob(saved);
  const { revision } = simulation;
  try {
    await use({
      simulation,
      backend: cpuBackend,
      picture: (size) => shooterOf(simulation, size, live)(),
      film: (size, record) => record(shooterOf(simulation, size)),
    });
  } finally {
    if (simulation.revision !== revision) await handBack(await toBlob(simulation));
  }
}
