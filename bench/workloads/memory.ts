// The GPU memory that each particle and link takes.
import { linkCount } from '../../src/scene/bodies/index.ts';
import type { Scene } from '../../src/scene/schema.ts';
import { metric, type BenchContext, type Metric, type Row, type Target } from '../measure.ts';
import { gasScene } from '../piles.ts';
import { orbitingCloud, sceneOf, squareCloth, tidalRopes } from '../scenes.ts';

const SIZE = 4096;
const LINKED_TARGET = { atMost: 112 };

/** A body of explicitly listed points, each linked to the next `neighbours` points. */
function linkedPoints(neighbours: number): Scene {
  const ids = Array.from({ length: SIZE }, (_, id) => id);
  const pairs = ids.flatMap((id) => ids.slice(id + 1, id + 1 + neighbours).map((other) => [id, other]));
  return sceneOf({
    bodies: [{ type: 'points', positions: ids.map((id) => [id, 0, 0]), links: [{ pairs }] }],
  });
}

export async function* memoryRows({ backend }: BenchContext): AsyncGenerator<Row> {
  const { device } = backend.gpu;
  /** The total size of the buffers that are created to initialise the scene and take one step. */
  async function bytesOf(scene: Scene): Promise<number> {
    const create = device.createBuffer.bind(device);
    let bytes = 0;
    device.createBuffer = (descriptor) => {
      bytes += descriptor.size;
      return create(descriptor);
    };
    try {
      const simulation = await backend.create(scene);
      await simulation.step(1);
      simulation.dispose();
    } finally {
      Reflect.deleteProperty(device, 'createBuffer');
    }
    return bytes;
  }
  // Subtracting a smaller scene cancels the buffers of fixed size, such as the uniforms.
  const marginalBytes = async (
    label: string,
    smaller: Scene,
    larger: Scene,
    addedItems: number,
    target?: Target,
  ): Promise<Metric> =>
    metric(label, 'bytes', [((await bytesOf(larger)) - (await bytesOf(smaller))) / addedItems], target);
  const perParticle = (
    label: string,
    sceneWith: (count: number) => Scene,
    target?: Target,
  ): Promise<Metric> => marginalBytes(label, sceneWith(SIZE), sceneWith(4 * SIZE), 3 * SIZE, target);
  const links = (scene: Scene): number => linkCount(scene.bodies[0]!);
  const perIteratedLink = (label: string, scene: Scene): Promise<Metric> =>
    marginalBytes(label, scene, { ...scene, iterations: 2 }, links(scene));
  const [sparse, dense] = [linkedPoints(1), linkedPoints(3)];
  yield {
    workload: 'GPU memory',
    figures: [
      await perParticle('a free particle', orbitingCloud),
      await perParticle('a particle of a rope, with its link', tidalRopes, LINKED_TARGET),
      await perParticle('a particle of a cloth, with its six links', squareCloth, LINKED_TARGET),
      await perParticle('a colliding particle', gasScene, { atMost: 200 }),
      await marginalBytes('a listed link', sparse, dense, links(dense) - links(sparse)),
      await perIteratedLink('extra per rope link with more than one iteration', tidalRopes(4 * SIZE)),
      await perIteratedLink('extra per cloth link with more than one iteration', squareCloth(4 * SIZE)),
    ],
  };
}
