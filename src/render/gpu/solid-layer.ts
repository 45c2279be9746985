import { cached } from '../../core/cache.ts';
import type { Shader } from '../../gpu/shaders/loader.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { topologyOf, type Body } from '../../scene/bodies/index.ts';
import { canBreak } from '../../scene/constraints/topology.ts';
import { lightsOf } from '../../scene/forces/index.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Camera } from '../../scene/view.ts';
import { isDrawnAsBalls } from '../balls.ts';
import { lightColourOf } from '../lights.ts';
import { rgbOf } from '../palettes.ts';
import type { Size } from '../sizes.ts';
import { stripHalfThickness } from '../visible-colliders.ts';
import {
  bindGroupOf,
  breakageConstants,
  PartitionBindGroups,
  type Bindings,
  type PartitionBuffer,
} from './bind-groups.ts';
import { ColliderPass } from './collider-pass.ts';
import { DrawKernel } from './draw-kernel.ts';
import { dividedDraws, type DrawRange, type DrawWork } from './draw-ranges.ts';
import type { FrameCommands } from './frame-commands.ts';
import type { LayerSetup } from './layer-setup.ts';
import { DRAW_CONSTANTS, elementSizeOf } from './shaders.ts';
import { isOutshone } from './solid-bounds.ts';

const MSAA_SAMPLES = 4;
const COLOUR_FORMAT = 'rgba8unorm';
const DEPTH_FORMAT = 'depth32float';
/** What a triangle of cloth and a ball cost, in pixels of splatting, as measured for SwiftShader. */
const [TRIANGLE_COST, BALL_COST] = [32, 450];
/** A triangle that shares no vertex with its neighbours costs about this many of those in a strip. */
const LISTED_TRIANGLE_FACTOR = { tornSheet: 3, mesh: 8 };

function instancesOf(body: Body, particles: number, scene: Scene): DrawWork {
  const topology = topologyOf(body);
  const { sheet, surface } = topology ?? {};
  if (sheet) {
    const factor = canBreak(topology) ? LISTED_TRIANGLE_FACTOR.tornSheet : 1;
    return { items: sheet.rows - 1, itemCost: 2 * sheet.columns * factor * TRIANGLE_COST };
  }
  if (surface) {
    const items = cached(surface, 'triangles', () =>
      surface.mesh.faces.reduce((sum, { length }) => sum + length - 2, 0),
    );
    return { items, itemCost: LISTED_TRIANGLE_FACTOR.mesh * TRIANGLE_COST };
  }
  if (isOutshone(body, scene)) return { items: particles, itemCost: TRIANGLE_COST };
  return { items: isDrawnAsBalls(body, scene) ? particles : 0, itemCost: BALL_COST };
}

/** A render pipeline with its bind group 0. Its vertex shader generates the geometry. */
interface Mesh {
  pipeline: GPURenderPipeline;
  bindGroup: GPUBindGroup;
}

function bindMesh(pass: GPURenderPassEncoder, { pipeline, bindGroup }: Mesh): void {
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, bindGroup);
}

/**
 * Rasterises the solids, which are the strip, colliders, cloth, rolling balls, small bodies and lights, into a colour buffer and a
 * depth buffer. The renderer keeps those from frame to frame while the solids and the camera stand still.
 */
export class SolidLayer {
  readonly colour: GPUBufferBinding;
  readonly depth: GPUBufferBinding;
  private readonly setup: LayerSetup;
  private readonly strip: Mesh;
  private readonly colliders: ColliderPass;
  private readonly attachments: (isFirst: boolean, isLast: boolean) => GPURenderPassDescriptor;
  private readonly resolve: DrawKernel;

  constructor(setup: LayerSetup) {
    const { device, shaders, resources, frame, size } = setup;
    const { RENDER_ATTACHMENT, TEXTURE_BINDING } = GPUTextureUsage;
    const attachment = (format: GPUTextureFormat, sampleCount: number): GPUTextureView =>
      resources.texture({ size, format, sampleCount, usage: RENDER_ATTACHMENT | TEXTURE_BINDING });
    const pixelBuffer = (name: string): GPUBufferBinding =>
      resources.storage(name, elementSizeOf(shaders.resolve, name) * size.width * size.height);
    const resolved = attachment(COLOUR_FORMAT, 1);
    const depth = attachment(DEPTH_FORMAT, MSAA_SAMPLES);

    this.setup = setup;
    this.colour = pixelBuffer('solidColour');
    this.depth = pixelBuffer('solidDepth');
    this.strip = this.createMesh(shaders.strip, [frame]);
    this.colliders = new ColliderPass(setup, (shader, bindings) => this.createMesh(shader, bindings));
    const view = attachment(COLOUR_FORMAT, MSAA_SAMPLES);
    this.attachments = (isFirst, isLast) => {
      const loadOp = isFirst ? 'clear' : 'load';
      return {
        colorAttachments: [
          isLast
            ? { view, loadOp, storeOp: 'discard', resolveTarget: resolved }
            : { view, loadOp, storeOp: 'store' },
        ],
        depthStencilAttachment: {
          view: depth,
          depthClearValue: 0,
          depthLoadOp: loadOp,
          depthStoreOp: 'store',
        },
      };
    };
    this.resolve = new DrawKernel(device, shaders.resolve, [frame, resolved, depth, this.colour, this.depth]);
  }

  /** `bounds` is the size of the solids' bounding rectangle, and `budget` the pixels of splatting that fill a submission. */
  draw(
    commands: FrameCommands,
    simulation: GpuSimulation,
    camera: Camera,
    bounds: Size,
    budget: number,
  ): void {
    commands.encoder.clearBuffer(this.colour.buffer);
    commands.encoder.clearBuffer(this.depth.buffer);
    if (bounds.width === 0 || bounds.height === 0) return;

    const submissions = dividedDraws(simulation, budget, (body, particles) =>
      instancesOf(body, particles, simulation.scene),
    );
    for (const [index, ranges] of submissions.entries()) {
      const isLast = index === submissions.length - 1;
      const pass = commands.encoder.beginRenderPass(this.attachments(index === 0, isLast));
      for (const range of ranges) this.drawBody(pass, simulation, range);
      if (isLast) {
        if (simulation.scene.forces.mobius) this.drawStrip(pass, simulation.scene);
        this.colliders.draw(pass, simulation.scene, simulation.time, camera);
        this.drawLights(pass, simulation);
      }
      pass.end();
      if (!isLast) commands.submit();
    }

    const resolvePass = commands.encoder.beginComputePass({ label: 'resolve' });
    this.resolve.dispatchGrid(resolvePass, bounds);
    resolvePass.end();
  }

  /** Draws a range of a cloth's rows, of a mesh's triangles, or of another body's particles. */
  private drawBody(
    pass: GPURenderPassEncoder,
    simulation: GpuSimulation,
    { partition, first, count }: DrawRange,
  ): void {
    const { device, shaders, frame, colourBy } = this.setup;
    const bind = (
      shader: Shader,
      buffers: PartitionBuffer[],
      constants: Record<string, number> = {},
      entryPoint?: string,
      primitives: GPUPrimitiveTopology = 'triangle-strip',
    ): void => {
      const { mesh, groups } = cached(this, JSON.stringify([shader.label, constants, entryPoint]), () => {
        const created = this.createMesh(
          shader,
          [frame],
          primitives,
          {
            ...constants,
            COLOUR_BY: colourBy,
          },
          entryPoint,
        );
        const layout = buffers.includes('triangles') ? shader.layouts().structs.Triangle : undefined;
        return { mesh: created, groups: new PartitionBindGroups(device, created.pipeline, buffers, layout) };
      });
      bindMesh(pass, mesh);
      pass.setBindGroup(1, groups.get(simulation, partition));
    };
    const body = simulation.scene.bodies[partition.bodyIndex]!;
    const topology = topologyOf(body);
    const [tears, breakage] = [canBreak(topology), breakageConstants(partition)];
    const { sheet, surface } = topology ?? {};
    if (sheet) {
      const buffers: PartitionBuffer[] = ['positions', 'solver', 'recordWords'];
      if (tears) bind(shaders.cloth, buffers, breakage, 'tornSheet', 'triangle-list');
      else bind(shaders.cloth, buffers, {}, 'sheet');
      pass.draw(tears ? 6 * (sheet.columns - 1) : 2 * sheet.columns, count, 0, first);
    }
    if (surface) {
      bind(
        shaders.cloth,
        ['positions', 'recordWords', 'triangles', 'firstInFan', 'fans'],
        breakage,
        'mesh',
        'triangle-list',
      );
      pass.draw(3 * count, 1, 3 * first);
      return;
    }
    if (isOutshone(body, simulation.scene)) {
      if (topology?.name === 'chain')
        bind(shaders.wires, ['positions', 'solver', 'recordWords'], breakage, 'ropes');
      else bind(shaders.wires, ['positions'], {}, 'beads');
      pass.draw(4, count, 0, first);
      if (topology?.listed && first === 0) {
        if (tears)
          bind(
            shaders.wires,
            ['positions', 'solver', 'breakableLinks', 'recordWords'],
            breakage,
            'tornLinks',
          );
        else bind(shaders.wires, ['positions', 'solver', 'listedLinks'], {}, 'links');
        pass.draw(4, topology.linkCount);
      }
    }
    if (isDrawnAsBalls(body, simulation.scene)) {
      // The shader reads the records as vec4f. The orientation is one, so its offset and the struct's size are aligned.
      const { size, fields } = partition.layouts.Record;
      const vectorBytes = 4 * Float32Array.BYTES_PER_ELEMENT;
      bind(shaders.balls, ['positions', 'records', 'partitionInfo'], {
        RECORD_STRIDE: size / vectorBytes,
        ORIENTATION_OFFSET: (fields.orientation?.offset ?? 0) / vectorBytes,
        STRIPED: Number(body.rolls),
      });
      pass.draw(4, count, 0, first);
    }
  }

  private drawStrip(pass: GPURenderPassEncoder, scene: Scene): void {
    const { STRIP_SEGMENTS, STRIP_COLUMNS, WIRE_SIDES } = DRAW_CONSTANTS;
    bindMesh(pass, this.strip);
    // Instance 0 is the surface. Instances 1 and 2 are the two laps of the wire on its edge.
    pass.draw(6 * STRIP_SEGMENTS * STRIP_COLUMNS);
    pass.draw(6 * STRIP_SEGMENTS * WIRE_SIDES, 2, 0, 1);
    if (stripHalfThickness(scene) > 0) pass.draw(6 * STRIP_SEGMENTS * STRIP_COLUMNS, 1, 0, 3);
  }

  private drawLights(pass: GPURenderPassEncoder, { scene, time }: GpuSimulation): void {
    const { shaders, resources, frame } = this.setup;
    const lights = lightsOf(scene.forces, time);
    if (lights.length === 0) return;
    const uniform = cached(this, 'light uniform', () =>
      resources.uniform('lights', shaders.lights.layouts().uniforms.lights!),
    );
    const mesh = cached(this, 'light mesh', () =>
      this.createMesh(shaders.lights, [frame, { buffer: uniform.buffer }], 'triangle-strip'),
    );
    uniform.write({
      items: lights.map((light) => ({
        position: light.position,
        radius: light.radius,
        colour: rgbOf(lightColourOf(light)),
      })),
    });
    bindMesh(pass, mesh);
    pass.draw(4, lights.length);
  }

  private createMesh(
    { label, module }: Shader,
    bindings: Bindings,
    topology?: GPUPrimitiveTopology,
    constants?: Record<string, number>,
    entryPoint?: string,
  ): Mesh {
    const { device } = this.setup;
    const pipeline = cached(module, JSON.stringify({ constants, entryPoint }), () =>
      device.createRenderPipeline({
        label,
        layout: 'auto',
        vertex: { module, constants, entryPoint },
        primitive: { topology },
        fragment: { module, constants, targets: [{ format: COLOUR_FORMAT }] },
        depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare: 'greater' },
        multisample: { count: MSAA_SAMPLES },
      }),
    );
    return { pipeline, bindGroup: bindGroupOf(device, pipeline, 0, bindings) };
  }
}
