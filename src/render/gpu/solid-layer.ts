import { vec4d } from 'wgpu-matrix';
import { cached } from '../../core/cache.ts';
import type { Uniform } from '../../gpu/device/uniform.ts';
import type { Shader } from '../../gpu/shaders/loader.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { topologyOf } from '../../scene/bodies/index.ts';
import { colliderUniforms } from '../../scene/colliders/index.ts';
import { lightsOf } from '../../scene/forces/index.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Camera } from '../../scene/view.ts';
import { gridSpacing } from '../camera.ts';
import { lightColourOf } from '../lights.ts';
import { rgbOf } from '../palettes.ts';
import type { Size } from '../sizes.ts';
import { visibleColliders } from '../visible-colliders.ts';
import {
  bindGroupOf,
  BodyGroups,
  ComputeStage,
  DRAW_CONSTANTS,
  type Allocations,
  type Resources,
  type Shaders,
} from './passes.ts';

const SAMPLES = 4;
const COLOUR_FORMAT = 'rgba8unorm';
const DEPTH_FORMAT = 'depth32float';

/** Leaves room for the wire along the edge. */
const MARGIN = 1.1;

export interface Box extends Size {
  corner: [x: number, y: number];
}

/** Cloth or balls. */
export function hasMovingSolids({ bodies }: Scene): boolean {
  return bodies.some((body) => topologyOf(body)?.sheet || body.rolls);
}

/** The pixels that the solids can cover. */
export function solidBox(scene: Scene, viewProjection: Float64Array, { width, height }: Size): Box {
  const { mobius } = scene.forces;
  if (visibleColliders(scene).length > 0 || hasMovingSolids(scene) || lightsOf(scene.forces, 0).length > 0)
    return { corner: [0, 0], width, height };
  if (!mobius) return { corner: [0, 0], width: 0, height: 0 };
  const halfHeight = MARGIN * mobius.halfWidth;
  const reach = (mobius.radius + halfHeight) / Math.cos(Math.PI / 8);
  // An octagonal prism around the torus.
  const corners = Array.from({ length: 16 }, (_, index) => {
    const angle = (index * Math.PI) / 4;
    const point = [reach * Math.cos(angle), reach * Math.sin(angle), index < 8 ? halfHeight : -halfHeight, 1];
    return vec4d.transformMat4(point, viewProjection);
  });
  if (corners.some((clip) => !(clip[3]! > 0))) return { corner: [0, 0], width, height };
  const span = (axis: number, pixels: number, direction: number): [number, number] => {
    const places = corners.map((clip) =>
      Math.min(Math.max(0.5 + (direction * clip[axis]!) / (2 * clip[3]!), 0), 1),
    );
    return [Math.floor(pixels * Math.min(...places)), Math.ceil(pixels * Math.max(...places))];
  };
  const [left, right] = span(0, width, 1);
  const [top, bottom] = span(1, height, -1);
  return { corner: [left, top], width: right - left, height: bottom - top };
}

interface Mesh {
  pipeline: GPURenderPipeline;
  bindGroup: GPUBindGroup;
}

/** The colour and depth of the strip, the colliders, cloth and balls. They are drawn again only when they or the camera move. */
export class SolidLayer {
  readonly colour: GPUBufferBinding;
  readonly depth: GPUBufferBinding;
  private readonly strip: Mesh;
  private readonly colliders: Mesh;
  private readonly bodyMesh: (name: 'cloth' | 'balls') => Mesh & { groups: BodyGroups };
  private readonly makeLights: () => Mesh & { uniform: Uniform };
  private lights: (Mesh & { uniform: Uniform }) | undefined;
  private readonly solids: Uniform;
  private readonly attachments: GPURenderPassDescriptor;
  private readonly flatten: ComputeStage;

  constructor(
    device: GPUDevice,
    shaders: Shaders,
    memory: Allocations,
    frame: GPUBufferBinding,
    { size, colourBy }: { size: Size; colourBy: number },
  ) {
    const { RENDER_ATTACHMENT, TEXTURE_BINDING } = GPUTextureUsage;
    const target = (format: GPUTextureFormat, sampleCount: number): GPUTextureView =>
      memory.texture({ size, format, sampleCount, usage: RENDER_ATTACHMENT | TEXTURE_BINDING });
    const resolved = target(COLOUR_FORMAT, 1);
    const depth = target(DEPTH_FORMAT, SAMPLES);

    this.colour = memory.storage('solid colour', 4 * size.width * size.height);
    this.depth = memory.storage('solid depth', 4 * size.width * size.height);
    const meshOf = (
      { label, module }: Shader,
      resources: Resources,
      topology?: GPUPrimitiveTopology,
      constants?: Record<string, number>,
    ): Mesh => {
      const pipeline = cached(module, JSON.stringify({ constants }), () =>
        device.createRenderPipeline({
          label,
          layout: 'auto',
          vertex: { module, constants },
          primitive: { topology },
          fragment: { module, targets: [{ format: COLOUR_FORMAT }] },
          depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare: 'greater' },
          multisample: { count: SAMPLES },
        }),
      );
      return { pipeline, bindGroup: bindGroupOf(device, pipeline, 0, resources) };
    };
    this.solids = memory.uniform('solids', shaders.colliders.layouts().uniforms.solids!);
    this.strip = meshOf(shaders.strip, [frame]);
    this.colliders = meshOf(shaders.colliders, [frame, { buffer: this.solids.buffer }]);
    this.bodyMesh = (name) =>
      cached(this, name, () => {
        const mesh = meshOf(shaders[name], [frame], 'triangle-strip', { COLOUR_BY: colourBy });
        return {
          ...mesh,
          groups: new BodyGroups(device, mesh.pipeline, name === 'cloth' ? [0, 1] : [0, 4, 5]),
        };
      });
    this.makeLights = () => {
      const uniform = memory.uniform('lights', shaders.lights.layouts().uniforms.lights!);
      return { ...meshOf(shaders.lights, [frame, { buffer: uniform.buffer }], 'triangle-strip'), uniform };
    };
    this.attachments = {
      colorAttachments: [
        {
          view: target(COLOUR_FORMAT, SAMPLES),
          resolveTarget: resolved,
          loadOp: 'clear',
          storeOp: 'discard',
        },
      ],
      depthStencilAttachment: {
        view: depth,
        depthClearValue: 0,
        depthLoadOp: 'clear',
        depthStoreOp: 'store',
      },
    };
    this.flatten = new ComputeStage(device, shaders.flatten, [
      frame,
      resolved,
      depth,
      this.colour,
      this.depth,
    ]);
  }

  draw(encoder: GPUCommandEncoder, simulation: GpuSimulation, camera: Camera, box: Size): void {
    const { forces, bodies } = simulation.scene;
    const colliders = visibleColliders(simulation.scene);
    encoder.clearBuffer(this.colour.buffer);
    encoder.clearBuffer(this.depth.buffer);
    if (box.width === 0 || box.height === 0) return;
    const { SEGMENTS, SURFACE_LANES, WIRE_SIDES, COLLIDER_GRID } = DRAW_CONSTANTS;
    const raster = encoder.beginRenderPass(this.attachments);
    const use = ({ pipeline, bindGroup }: Mesh): void => {
      raster.setPipeline(pipeline);
      raster.setBindGroup(0, bindGroup);
    };
    for (const partition of simulation.partitions) {
      const body = bodies[partition.bodyIndex]!;
      const drawAs = (name: 'cloth' | 'balls', vertices: number, instances: number): void => {
        use(this.bodyMesh(name));
        raster.setBindGroup(1, this.bodyMesh(name).groups.of(simulation, partition));
        raster.draw(vertices, instances);
      };
      const sheet = topologyOf(body)?.sheet;
      if (sheet) drawAs('cloth', 2 * sheet.columns, sheet.rows - 1);
      if (body.rolls) drawAs('balls', 4, partition.count);
    }
    if (forces.mobius) {
      use(this.strip);
      raster.draw(6 * SEGMENTS * SURFACE_LANES);
      raster.draw(6 * SEGMENTS * WIRE_SIDES, 2, 0, 1);
    }
    if (colliders.length > 0) {
      this.solids.write({
        all: Array.from({ length: DRAW_CONSTANTS.MAX_COLLIDERS }, (_, index) =>
          colliderUniforms(colliders[index % colliders.length]!),
        ),
        focus: camera.target,
        distance: camera.distance,
        spacing: gridSpacing(camera),
      });
      use(this.colliders);
      raster.draw(6 * COLLIDER_GRID ** 2, colliders.length);
    }
    const lights = lightsOf(forces, simulation.time);
    if (lights.length > 0) {
      use((this.lights ??= this.makeLights()));
      this.lights.uniform.write({
        all: lights.map((light) => ({
          position: light.position,
          radius: light.radius,
          colour: rgbOf(lightColourOf(light)),
        })),
      });
      raster.draw(4, lights.length);
    }
    raster.end();
    const pass = encoder.beginComputePass();
    this.flatten.runOver(pass, box);
    pass.end();
  }
}
