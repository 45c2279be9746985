import { cached } from '../../core/cache.ts';
import type { Uniform } from '../../gpu/device/uniform.ts';
import type { Shader } from '../../gpu/shaders/loader.ts';
import type { MeshShape } from '../../scene/colliders/mesh-shape.ts';
import { shapeUniforms } from '../../scene/colliders/uniforms.ts';
import { cornersOf } from '../../scene/colliders/mesh-corners.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Camera } from '../../scene/view.ts';
import { gridSpacing } from '../camera.ts';
import { visibleColliders } from '../visible-colliders.ts';
import { bindGroupOf, type Bindings } from './bind-groups.ts';
import type { LayerSetup } from './layer-setup.ts';
import { DRAW_CONSTANTS } from './shaders.ts';

/** A render pipeline with its bind group 0. */
interface Drawing {
  pipeline: GPURenderPipeline;
  bindGroup: GPUBindGroup;
}

interface Corners {
  buffer: GPUBuffer;
  bindGroup: GPUBindGroup;
}

/** Draws the colliders where they are at an instant. A solid strip is drawn with the field's own. */
export class ColliderPass {
  private readonly setup: LayerSetup;
  private readonly uniform: Uniform;
  private readonly drawingOf: (shader: Shader) => Drawing;
  /** The triangles of the meshes that were drawn last, by their hash. */
  private readonly corners = new Map<string, Corners>();

  constructor(setup: LayerSetup, create: (shader: Shader, bindings: Bindings) => Drawing) {
    const { shaders, resources, frame } = setup;
    this.setup = setup;
    this.uniform = resources.uniform('colliders', shaders.colliders.layouts().uniforms.colliders!);
    this.drawingOf = (shader) =>
      cached(this, shader.label, () => create(shader, [frame, { buffer: this.uniform.buffer }]));
    resources.track({ destroy: () => this.keepOnly([]) });
  }

  draw(pass: GPURenderPassEncoder, scene: Scene, time: number, camera: Camera): void {
    const { shaders } = this.setup;
    const colliders = visibleColliders(scene, time);
    this.keepOnly(colliders.flatMap(({ mesh }) => mesh?.toJSON() ?? []));
    if (colliders.length === 0) return;
    this.uniform.write({
      items: colliders.map(shapeUniforms),
      focus: camera.target,
      focusDistance: camera.distance,
      lineSpacing: gridSpacing(camera),
    });
    for (const [index, { mesh }] of colliders.entries()) {
      const { pipeline, bindGroup } = this.drawingOf(mesh ? shaders.meshes : shaders.colliders);
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindGroup);
      if (mesh) pass.setBindGroup(1, this.cornersOf(mesh, pipeline).bindGroup);
      pass.draw(mesh ? 3 * mesh.triangleCount : 6 * DRAW_CONSTANTS.COLLIDER_GRID ** 2, 1, 0, index);
    }
  }

  private cornersOf(mesh: MeshShape, pipeline: GPURenderPipeline): Corners {
    const [{ device }, hash] = [this.setup, mesh.toJSON()];
    if (!this.corners.has(hash)) {
      const corners = cornersOf(mesh);
      const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
      const buffer = device.createBuffer({ label: 'corners', size: corners.byteLength, usage });
      device.queue.writeBuffer(buffer, 0, corners);
      this.corners.set(hash, { buffer, bindGroup: bindGroupOf(device, pipeline, 1, [{ buffer }]) });
    }
    return this.corners.get(hash)!;
  }

  private keepOnly(hashes: readonly string[]): void {
    for (const [hash, { buffer }] of this.corners) {
      if (hashes.includes(hash)) continue;
      buffer.destroy();
      this.corners.delete(hash);
    }
  }
}
