import type { GpuContext } from '../../gpu/device/context.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { withCameraAt } from '../keyframes.ts';
import { BYTES_PER_PIXEL, maxScaleOf, scaleSize, type Size } from '../sizes.ts';
import { OffscreenTarget, type Picture } from './offscreen-target.ts';
import { preparePainting } from './painting.ts';
import { renderPicture } from './picture.ts';

/**
 * Gives `use` a function that draws a video's next frame, through the camera of the scene's keyframes. Trails build up
 * from frame to frame, and each picture is valid until the next call.
 */
export async function renderSequence<Result>(
  gpu: GpuContext,
  simulation: GpuSimulation,
  size: Size,
  use: (renderFrame: () => Promise<Picture>) => Promise<Result>,
): Promise<Result> {
  await preparePainting(gpu, simulation, simulation.scene);
  const scale = Math.min(1, maxScaleOf(size));
  const picture = { ...size, data: new Uint8Array(BYTES_PER_PIXEL * size.width * size.height) };
  return OffscreenTarget.use(gpu, scaleSize(size, scale), (target) =>
    use(async () => {
      const { view } = withCameraAt(simulation.scene, simulation.time);
      await target.draw(simulation, view);
      if (scale < 1) return renderPicture(gpu, simulation, size, { trailSource: target.renderer, view });
      await target.copyTo(picture);
      return picture;
    }),
  );
}
