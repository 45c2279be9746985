import { Renderer } from '../../src/render/gpu/renderer.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withCount } from '../../src/scene/edit.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { offscreen } from '../../tests/support/picture.ts';
import { figure, race, ratios, requireAgreement, type Bench, type Row } from '../measure.ts';
import { sceneOf } from '../scenes.ts';
import { threePoints } from '../peers/three-points.ts';
import { padded } from '../peers/three-steps.ts';

export const [WIDTH, HEIGHT] = [1280, 720];
/** In pixels from the picture's middle: the strip's hole, where the packed cloud is. */
const HOLE = 24;

type Pixels = ArrayLike<number>;
const light = (pixels: Pixels, at: number): number =>
  pixels[4 * at] + pixels[4 * at + 1] + pixels[4 * at + 2];

/** Where the peer drew a particle, ours must be brighter than `gap` pixels to the right, where it drew none. */
export function requireSameSpread(ours: Pixels, theirs: Pixels, gap = 1): string {
  let [edges, matched] = [0, 0];
  for (let at = 0; at < WIDTH * HEIGHT - 2 * gap; at++) {
    let clear = light(theirs, at) > 0;
    for (let right = 1; clear && right < 2 * gap; right++) clear = light(theirs, at + right) === 0;
    if (!clear) continue;
    edges++;
    if (light(ours, at) > light(ours, at + gap)) matched++;
  }
  return requireAgreement(
    edges > 1000 && matched >= 0.9 * edges,
    `${matched} of the ${edges} lit pixels with a dark neighbour stand out in both pictures`,
  );
}

/** The pixels about the middle that are at least half as bright as the brightest there. */
function spotOf(pixels: Pixels) {
  const span = Array.from({ length: 2 * HOLE }, (_, step) => step - HOLE);
  const all = span.flatMap((y) =>
    span.map((x) => ({ x, y, light: light(pixels, (HEIGHT / 2 + y) * WIDTH + WIDTH / 2 + x) })),
  );
  const brightest = Math.max(...all.map((pixel) => pixel.light));
  const spot = all.filter((pixel) => pixel.light >= brightest / 2);
  const mean = (axis: 'x' | 'y'): number => spot.reduce((sum, pixel) => sum + pixel[axis], 0) / spot.length;
  return { size: spot.length, x: mean('x'), y: mean('y') };
}

export function requireSameSpot(ours: Pixels, theirs: Pixels): string {
  const [own, peer] = [spotOf(ours), spotOf(theirs)];
  const apart = Math.hypot(own.x - peer.x, own.y - peer.y);
  return requireAgreement(
    apart < 1.5 && Math.max(own.size, peer.size) < 200,
    `spots of ${own.size} and ${peer.size} pixels, ${apart.toFixed(1)} apart`,
  );
}

/** Our whole frame, with the camera at rest. */
export async function* drawingRows({ backend, three, count }: Bench): AsyncGenerator<Row> {
  const { gpu } = backend;
  const spread = withCount(builtInScene('orbits'), count);
  const speck = { type: 'cloud', count, shape: 'shell', radius: 0.1, thickness: 0.2, speed: 0 };
  // A sparse cloud is drawn as dots that are wider than a pixel.
  const gap = count < (WIDTH * HEIGHT) / 4 ? 3 : 1;
  const cases = [
    ['spread out', spread, (ours: Pixels, theirs: Pixels) => requireSameSpread(ours, theirs, gap)],
    ['packed into a few pixels', sceneOf({ ...spread, bodies: [speck] }), requireSameSpot],
  ] as const;
  const renderer = await Renderer.create(gpu);
  const target = offscreen(gpu.device, WIDTH, HEIGHT);

  for (const [name, scene, requireSame] of cases) {
    const simulation = await backend.create(scene);
    const firstUnbound = count - Number(Reflect.get(scene.bodies.at(-1)!, 'count'));
    const particles = padded((await simulation.read()).position, (id) => Number(id >= firstUnbound));
    const peers = [true, false].map((bare) => threePoints(three, particles, scene, WIDTH, HEIGHT, bare));
    const drawOurs = (): void => {
      // As after a step: the counts of the last frame may not be used again.
      simulation.revision++;
      renderer.draw(target.texture, simulation, scene.view);
    };
    const sides = [drawOurs, ...peers.map((peer) => () => peer.draw())].map((run) => ({ run, work: count }));
    const { rates, findings } = await race(gpu, sides, async () => {
      const { data } = await target.read();
      const checks = await Promise.all(peers.map(async (peer) => requireSame(data, await peer.read())));
      return { checked: checks.join('; '), hash: await stateHash(simulation) };
    });
    simulation.dispose();
    const [own, bare, dressed] = rates;
    yield {
      workload: `drawing ${count} particles at ${WIDTH} × ${HEIGHT}, ${name}`,
      figures: [
        figure("Halftwist's whole frame", 'particles/s', own),
        figure('three.js Points alone', 'particles/s', bare),
        figure('with the strip and tone mapping', 'particles/s', dressed),
        figure('against Points alone', '×', ratios(own, bare), { atLeast: 12 }),
        figure('against the whole picture', '×', ratios(own, dressed)),
      ],
      ...findings,
    };
  }
  renderer.dispose();
}
