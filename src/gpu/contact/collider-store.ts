// All that the GPU needs for colliders, which the first scene with any loads.
import type { VariableDefinition } from 'webgpu-utils';
import { InputError } from '../../core/errors.ts';
import { anyMoves, meshesOf, motionOf } from '../../scene/colliders/index.ts';
import { treeRowsOf, type MeshShape } from '../../scene/colliders/mesh-shape.ts';
import { treeOf } from '../../scene/colliders/mesh-tree.ts';
import { colliderUniforms } from '../../scene/colliders/uniforms.ts';
import { AT_REST, strideOf, type Stride } from '../../scene/motion/stride.ts';
import type { Scene } from '../../scene/schema.ts';
import type { UniformValues } from '../../scene/uniform-values.ts';
import { Clock, type ClockState } from '../../simulation/clock.ts';
import { strideRowsOf } from '../device/tuning.ts';
import { Uniform } from '../device/uniform.ts';
import { addShaderFiles } from '../shaders/loader.ts';
import { TREE_WIDTH } from './settings.ts';

addShaderFiles(
  import.meta.glob<string>('../../../shaders/contact/{moving,shells}/*.wgsl', {
    eager: true,
    query: '?raw',
    import: 'default',
  }),
);

interface StepBatch {
  firstStep: number;
  steps: number;
}

/** The meshes' trees, one after another, as shaders/contact/shells/tree.wgsl reads them. */
function treeTexture(device: GPUDevice, meshes: readonly MeshShape[]): GPUTexture {
  const rows = meshes.reduce((sum, mesh) => sum + treeRowsOf(mesh), 0);
  const size: [number, number] = [Math.min(rows, TREE_WIDTH), Math.ceil(rows / TREE_WIDTH)];
  if (size[1] > TREE_WIDTH) {
    const triangles = meshes.reduce((sum, { triangleCount }) => sum + triangleCount, 0);
    throw new InputError(
      `colliders: found ${triangles} triangles; allowed on the GPU: at most ${Math.floor(TREE_WIDTH ** 2 / 7)}`,
    );
  }
  const words = new Uint32Array(4 * size[0] * size[1]);
  let row = 0;
  for (const mesh of meshes) {
    words.set(treeOf(mesh).words, 4 * row);
    row += treeRowsOf(mesh);
  }
  const { TEXTURE_BINDING, COPY_DST } = GPUTextureUsage;
  const texture = device.createTexture({
    label: 'trees',
    size,
    format: 'rgba32uint',
    usage: TEXTURE_BINDING | COPY_DST,
  });
  device.queue.writeTexture({ texture }, words, { bytesPerRow: 16 * size[0] }, size);
  return texture;
}

/** A scene's colliders on the GPU: their uniform, the motion of those that move, and the trees of the meshes. */
export class ColliderStore {
  readonly uniform: Uniform;
  readonly trees: GPUTexture | undefined;
  private scene: Scene;
  private clock: Clock;
  private all: UniformValues[] = [];
  /** The batch whose motion the uniform holds. */
  private prepared: StepBatch | undefined;

  constructor(device: GPUDevice, scene: Scene, definition: VariableDefinition) {
    const meshes = meshesOf(scene.colliders);
    this.trees = meshes.length > 0 ? treeTexture(device, meshes) : undefined;
    this.uniform = new Uniform(device, 'colliders', definition);
    this.scene = scene;
    this.clock = new Clock(scene.dt);
  }

  update(scene: Scene, clock: ClockState): void {
    this.scene = scene;
    this.clock = new Clock(scene.dt, clock);
    this.all = colliderUniforms(scene);
    this.prepared = undefined;
    if (anyMoves(scene.colliders)) this.prepareSteps({ firstStep: clock.steps, steps: 0 });
    else this.uniform.write({ all: this.all });
  }

  /** Tabulates the motion in a batch's steps and in the one after. Each depends on its step count alone. */
  prepareSteps({ firstStep, steps }: StepBatch): void {
    const { colliders, dt } = this.scene;
    if (!anyMoves(colliders) || (this.prepared?.firstStep === firstStep && this.prepared.steps === steps))
      return;
    const rows = strideRowsOf(colliders.length);
    const strides: Stride[] = [];
    for (let step = firstStep; step <= firstStep + steps; step++)
      for (const [index, motion] of colliders.map(motionOf).entries())
        strides[(step % rows) * colliders.length + index] = motion
          ? strideOf(motion, this.clock.timeAt(step), dt)
          : AT_REST;
    this.uniform.write({ all: this.all, strides });
    this.prepared = { firstStep, steps };
  }

  destroy(): void {
    this.uniform.buffer.destroy();
    this.trees?.destroy();
  }
}
