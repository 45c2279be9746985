import { cpuBackend } from '../../cpu/backend.ts';
import { CpuSimulation } from '../../cpu/simulation.ts';
import { drawListOf } from '../../render/canvas/draw-list.ts';
import { CanvasRenderer } from '../../render/canvas/renderer.ts';
import type { Picture } from '../../render/gpu/offscreen-target.ts';
import { withCameraAt } from '../../render/keyframes.ts';
import type { Size } from '../../render/sizes.ts';
import { fromCheckpoint, toCheckpoint } from '../engine/cpu-checkpoint.ts';
import type { ExportContext } from './context.ts';

/** A still continues the `live` canvas, and has its camera. A video's frames follow the keyframes. */
function createFrameRenderer(
  simulation: CpuSimulation,
  { width, height }: Size,
  live?: HTMLCanvasElement,
): () => Promise<Picture> {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('2d', { alpha: false, willReadFrequently: true })!;
  const renderer = new CanvasRenderer(context);
  if (live) renderer.copyTrailsFrom(live, simulation.scene);
  return async () => {
    const scene = live ? simulation.scene : withCameraAt(simulation.scene, simulation.time);
    renderer.draw(scene, drawListOf(simulation), simulation.time);
    return { width, height, data: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer) };
  };
}

function cpuExportContext(simulation: CpuSimulation, live: HTMLCanvasElement): ExportContext {
  return {
    simulation,
    backend: cpuBackend,
    createTwin: async () => cpuExportContext(new CpuSimulation(simulation.scene), live),
    renderStill: (size) => createFrameRenderer(simulation, size, live)(),
    renderSequence: (size, record) => record(createFrameRenderer(simulation, size)),
  };
}

/**
 * Runs an export on a main-thread copy of the worker's simulation. If the export changes the copy, `restore` receives
 * it.
 */
export async function withCpuExportContext(
  checkpoint: Blob,
  live: HTMLCanvasElement,
  use: (context: ExportContext) => Promise<void>,
  restore: (changed: Blob) => Promise<unknown>,
): Promise<void> {
  const simulation = await fromCheckpoint(checkpoint);
  const { revision } = simulation;
  try {
    await use(cpuExportContext(simulation, live));
  } finally {
    if (simulation.revision !== revision) await restore(await toCheckpoint(simulation));
  }
}
