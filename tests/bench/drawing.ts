import type { WebGPURenderer } from 'three/webgpu';
import type { GpuBackend } from '../../src/gpu/backend.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withCount } from '../../src/scene/edit.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { offscreen } from '../support/picture.ts';
import { race, requireAgreement, type Comparison } from './measure.ts';
import { threePoints } from './three-points.ts';
import { padded } from './three-steps.ts';

const [WIDTH, HEIGHT] = [1280, 720];

/** The default scene's whole frame, with the camera at rest. */
export async function compareDrawing(
  backend: GpuBackend,
  three: WebGPURenderer,
  count: number,
  bare: boolean,
): Promise<Comparison> {
  const { gpu } = backend;
  const scene = withCount(builtInScene('orbits'), count);
  const simulation = await backend.create(scene);
  const renderer = await Renderer.create(gpu);
  const target = offscreen(gpu.device, WIDTH, HEIGHT);
  const firstUnbound = count - Number(Reflect.get(scene.bodies.at(-1)!, 'count'));
  const particles = padded((await simulation.read()).position, (id) => Number(id >= firstUnbound));
  const points = threePoints(three, particles, scene, WIDTH, HEIGHT, bare);

  const drawOurs = () => {
    // As after a step: the counts of the last frame may not be used again.
    simulation.revision++;
    renderer.draw(target.texture, simulation, scene.view);
  };
  const rates = await race(gpu.device, count, drawOurs, () => points.draw());

  // Where the peer drew a particle, ours must be brighter than its right-hand neighbour where it drew none.
  const [{ data: ours }, theirs] = [await target.read(), await points.read()];
  const light = (pixels: ArrayLike<number>, at: number) =>
    pixels[4 * at] + pixels[4 * at + 1] + pixels[4 * at + 2];
  let [edges, matched] = [0, 0];
  for (let at = 0; at < WIDTH * HEIGHT - 1; at++) {
    if (light(theirs, at) === 0 || light(theirs, at + 1) > 0) continue;
    edges++;
    if (light(ours, at) > light(ours, at + 1)) matched++;
  }
  const agreement = requireAgreement(
    edges > 1000 && matched >= 0.9 * edges,
    `${matched} of the ${edges} lit pixels with a dark neighbour stand out in both pictures`,
  );
  const hash = await stateHash(simulation);
  simulation.dispose();
  renderer.dispose();
  return {
    workload: `drawing at ${WIDTH} × ${HEIGHT}`,
    unit: 'particles/s',
    peer: bare ? 'three.js Points alone' : 'three.js Points with the strip and tone mapping',
    ...rates,
    agreement,
    hash,
  };
}
