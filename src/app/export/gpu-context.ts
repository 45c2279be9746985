import type { GpuBackend } from '../../gpu/backend.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { renderPicture } from '../../render/gpu/picture.ts';
import type { Renderer } from '../../render/gpu/renderer.ts';
import { renderSequence } from '../../render/gpu/sequence.ts';
import type { ExportContext } from './context.ts';

/** `live` is the on-screen renderer, from which a still image copies its trails. */
export function gpuExportContext(
  backend: GpuBackend,
  simulation: GpuSimulation,
  live: Renderer,
): ExportContext {
  const { gpu } = backend;
  return {
    simulation,
    backend,
    gpu,
    createTwin: async () => gpuExportContext(backend, await backend.create(simulation.scene), live),
    renderStill: (size, { signal, onProgress }) =>
      renderPicture(gpu, simulation, size, { signal, onProgress, trailSource: live }),
    renderSequence: (size, use) => renderSequence(gpu, simulation, size, use),
  };
}
