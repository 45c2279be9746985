import type { GpuBackend } from '../../gpu/backend.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { OffscreenTarget } from '../../render/gpu/offscreen-target.ts';
import { renderPicture } from '../../render/gpu/picture.ts';
import type { Renderer } from '../../render/gpu/renderer.ts';
import { maxScaleOf, scaleSize } from '../../render/sizes.ts';
import type { ExportContext } from '../engine/engine.ts';

/** `live` is the renderer on the screen, whose trails a picture takes over. */
export function gpuLoan(backend: GpuBackend, simulation: GpuSimulation, live: Renderer): ExportContext {
  const { gpu } = backend;
  return {
    simulation,
    backend,
    picture: (size, { signal, onProgress }) =>
      renderPicture(gpu, simulation, size, { signal, onProgress, trailSource: live }),
    film(size, use): Promise<void> {
      const room = Math.min(1, maxScaleOf(size));
      const picture = { ...size, data: new Uint8Array(4 * size.width * size.height) };
      return OffscreenTarget.use(gpu, scaleSize(size, room), (film) =>
        use(async () => {
          await film.draw(simulation, simulation.scene.view);
          if (room < 1) return renderPicture(gpu, simulation, size, { trailSource: film.renderer });
          await film.copyTo(picture);
          return picture;
        }),
      );
    },
  };
}
