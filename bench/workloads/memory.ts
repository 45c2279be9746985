import { linkCount } from '../../src/scene/constraints/index.ts';
import type { Scene } from '../../src/scene/schema.ts';
import { figure, type Bench, type Row } from '../measure.ts';
import { orbiting, sceneOf, squareCloth, tidalRopes } from '../scenes.ts';

const SIZE = 4096;

/** Listed points, each linked to the next `reach`. */
function listed(reach: number): Scene {
  const ids = Array.from({ length: SIZE }, (_, id) => id);
  const pairs = ids.flatMap((id) => ids.slice(id + 1, id + 1 + reach).map((other) => [id, other]));
  return sceneOf({
    bodies: [{ type: 'points', positions: ids.map((id) => [id, 0, 0]), links: [{ pairs }] }],
  });
}

export async function* memoryRows({ backend }: Bench): AsyncGenerator<Row> {
  const { device } = backend.gpu;
  /** Of every buffer that is made to start and step the scene. */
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
  // A difference leaves out the uniforms, whose size is fixed.
  const added = async (label: string, less: Scene, more: Scene, things: number) =>
    figure(label, 'bytes', [((await bytesOf(more)) - (await bytesOf(less))) / things]);
  const perParticle = (label: string, sceneWith: (count: number) => Scene) =>
    added(label, sceneWith(SIZE), sceneWith(4 * SIZE), 3 * SIZE);
  const links = (scene: Scene): number => linkCount(scene.bodies[0]);
  const iterated = (label: string, scene: Scene) =>
    added(label, scene, { ...scene, iterations: 2 }, links(scene));
  const [sparse, dense] = [listed(1), listed(3)];
  yield {
    workload: 'GPU memory',
    figures: [
      await perParticle('a free particle', orbiting),
      await perParticle('a particle of a rope, with its link', tidalRopes),
      await perParticle('a particle of a cloth, with its six links', squareCloth),
      await added('a listed link', sparse, dense, links(dense) - links(sparse)),
      await iterated("more for a rope's link with over one iteration", tidalRopes(4 * SIZE)),
      await iterated("more for a cloth's link with over one iteration", squareCloth(4 * SIZE)),
    ],
  };
}
