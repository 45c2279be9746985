import type { GpuBackend } from '../../gpu/backend.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { OffscreenTarget } from '../../render/gpu/offscreen-target.ts';
import { preparePainting } from '../../render/gpu/painting.ts';
import { renderPicture } from '../../render/gpu/picture.ts';
import type { Renderer } from '../../render/gpu/renderer.ts';
import { maxScaleOf, scaleSize } from '../../render/sizes.ts';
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
    async renderSequence(size, use): Promise<void> {
      await preparePainting(gpu, simulation, simulation.scene);
      const scale = Math.min(1, maxScaleOf(size));
      const picture = { ...size, data: new Uint8Array(4 * size.width * size.height) };
      return OffscreenTarget.use(gpu, scaleSize(size, scale), (target) =>
        use(async () => {
          await target.draw(simulation, simulation.scene.view);
          if (scale < 1) return renderPicture(gpu, simulation, size, { trailSource: target.renderer });
          await target.copyTo(picture);
          return picture;
        }),
      );
    },
  };
}
