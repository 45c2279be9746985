import { cpuBackend } from '../../cpu/backend.ts';
import type { CpuSimulation } from '../../cpu/simulation.ts';
import type { Picture } from '../../render/gpu/offscreen-target.ts';
import type { Size } from '../../render/gpu/passes.ts';
import { fromBlob, toBlob } from '../engine/cpu-copy.ts';
import { marksOf } from '../../render/canvas/marks.ts';
import type { ExportContext } from '../engine/engine.ts';
import { FlatPainter } from '../../render/canvas/painter.ts';

function shooterOf(
  simulation: CpuSimulation,
  { width, height }: Size,
  live?: HTMLCanvasElement,
): () => Promise<Picture> {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('2d', { alpha: false, willReadFrequently: true })!;
  const painter = new FlatPainter(context);
  if (live) painter.inherit(live, simulation.scene);
  return async () => {
    painter.paint(simulation.scene, marksOf(simulation), simulation.time);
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
