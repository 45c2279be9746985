import { GpuBackend } from '../../src/gpu/backend.ts';
import { stepRateOf } from '../../src/gpu/device/speed.ts';
import { prepareWriting } from '../../src/gpu/particles/write.ts';
import { aim } from '../../src/lab/aim/aim.ts';
import { runEnsemble } from '../../src/lab/run-ensemble.ts';
import { viewProjectionOf } from '../../src/render/camera.ts';
import { readChannels } from '../../src/render/gpu/channels.ts';
import { pickOnGpu } from '../../src/render/gpu/picker.ts';
import { renderPicture } from '../../src/render/gpu/picture.ts';
import { Renderer } from '../../src/render/gpu/renderer.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { downsized } from '../../src/scene/downsize.ts';
import { withSettings } from '../../src/scene/edit.ts';
import { withSimulation } from '../../src/simulation/backend.ts';
import { offscreen } from '../support/picture.ts';

const PICTURED = ['orbits', 'edge-jumps', 'ways', 'table', 'flag', 'rope', 'galaxy'];
const SIZE = { width: 192, height: 128 };

/** Runs the shaders that validation leaves out, so that two implementations can be compared. */
export async function tour(gpu) {
  const backend = new GpuBackend(gpu);
  const pictures = {};
  for (const name of PICTURED) {
    // The short suite has the direct solver's kernels, which take the longest to compile.
    const scene = { ...downsized(builtInScene(name), 900), linkSolver: 'iterative' };
    const { data } = await withSimulation(backend, scene, (simulation) =>
      renderPicture(gpu, simulation, SIZE, { steps: 20 }),
    );
    pictures[name] = [...data];
  }
  const handled = await withSimulation(backend, builtInScene('throw'), async (simulation) => {
    const { scene } = simulation;
    simulation.hold(0, scene.view.camera.target);
    const viewProjection = viewProjectionOf(scene.view.camera, 1);
    const picked = await pickOnGpu(gpu, simulation, {
      viewProjection,
      position: [0, 0],
      radius: [0.05, 0.05],
      includesGenerated: true,
    });
    simulation.release(0, [1, 2, 3]);
    simulation.update(withSettings(scene, ['dt=0.001']));
    await simulation.step(10);
    const thrown = await simulation.read({ firstId: 0, count: 1 });
    const state = {
      firstId: 0,
      count: 1,
      position: Float64Array.of(1, 0, 2),
      velocity: Float64Array.of(3, 4, 5),
    };
    (await prepareWriting(gpu, simulation))(state);
    const written = await simulation.read({ firstId: 0, count: 1 });

    const renderer = await Renderer.create(gpu);
    renderer.draw(offscreen(gpu.device, 64, 64).texture, simulation, scene.view);
    const { values } = await readChannels(gpu, renderer, simulation, 'count');
    renderer.dispose();
    return [picked.id, ...picked.position, ...thrown.velocity, ...written.velocity, ...values];
  });
  const range = withSettings(builtInScene('throw'), ['duration=3', 'dt=0.01']);
  const hits = await aim(backend, range, { from: [0, 0, 1], to: [5, 0, 1], speed: 10 });
  const { other } = await runEnsemble(backend, withSettings(range, ['fates={}']));
  return {
    pictures,
    rate: await stepRateOf(gpu),
    handled,
    copies: other.perturbation.transitions,
    elevations: hits.map(({ elevationDeg }) => elevationDeg),
  };
}
