import type { GpuContext } from '../../gpu/device/context.ts';
import { stepRateOf } from '../../gpu/device/speed.ts';
import { tuningFor, tuningForRate, type Tuning } from '../../gpu/device/tuning.ts';
import { Uniform } from '../../gpu/device/uniform.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { linkCount, topologyOf } from '../../scene/bodies/index.ts';
import { clothOf } from '../../scene/constraints/topology.ts';
import { eventNamesOf } from '../../scene/fates.ts';
import { lightsOf } from '../../scene/forces/index.ts';
import type { View } from '../../scene/view.ts';
import {
  CENTRED,
  cropProjection,
  eyeOf,
  viewProjectionOf,
  type FramedCamera,
  type Framing,
} from '../camera.ts';
import { keyLightOf } from '../lights.ts';
import { colouringOf, legendOf, rgbOf, type Colouring } from '../palettes.ts';
import { cellSizeOf, rowPitchOf, splatSizesOf, type Size } from '../sizes.ts';
import { stripHalfThickness, visibleColliders } from '../visible-colliders.ts';
import { FrameCommands } from './frame-commands.ts';
import type { LayerConfig } from './layer-setup.ts';
import { paint } from './painting.ts';
import { PostProcessor, type PostPass } from './post-processor.ts';
import { ResourceScope } from './resource-scope.ts';
import { loadDrawShaders, type DrawShaders } from './shaders.ts';
import { hasMovingSolids, solidBounds } from './solid-bounds.ts';
import { SolidLayer } from './solid-layer.ts';
import { SplatLayer } from './splat-layer.ts';

/** The order is that of the BY_ constants in shaders/draw/common/channel.wgsl. */
const COLOUR_MODES: readonly Colouring[] = [
  'energy',
  'fate',
  'speed',
  'exit',
  'strain',
  'orbit',
  'plain',
  'detached',
  'event',
  'lyapunov',
  'formula',
  'body',
];
/**
 * With trails, one frame adds at most this fraction of an i32's range to a pixel. The fade limits the older counts to
 * the rest of the range: see MAX_FADED_COUNT in shaders/draw/splat/fade.wgsl.
 */
const FRAME_FRACTION = 1 / 64;
/** Its multiples, modulo 1, cover the interval more evenly than random numbers do. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
/** The most that a link and a pin at its end add to one pixel, in multiples of a particle's weight. */
const MAX_WEIGHTS_PER_LINK = 3;
/** The fraction of the way to its target that the auto exposure moves in a frame. */
const ADAPTATION_PER_FRAME = 0.15;

/** What splatting to one pixel costs, in free particle-steps. It is measured for SwiftShader, and estimated for hardware. */
const PIXEL_COST = { software: 2, hardware: 8 };

/** The count that one particle adds: as large as possible, for precision, while all on one pixel still fit an i32. */
function weightOf(count: number, trails: boolean): number {
  const maxCount = (2 ** 31 - 1) * (trails ? FRAME_FRACTION : 1);
  return Math.max(1, Math.min(4096, Math.floor(maxCount / count)));
}

/** Options for exported pictures. A frame on the screen needs none. */
export interface DrawOptions {
  /** The factor by which dots and lines are enlarged. */
  magnification?: number;
  /** Draws one tile of a larger picture. The tile begins at `corner`, and the target has `margin` more pixels on each side. */
  tile?: { fullSize: Size; corner: [x: number, y: number]; margin: number };
  /** The post-processing passes to run. The default is all of them. */
  postPasses?: readonly PostPass[];
  /** A renderer that has just drawn the same simulation, and whose trails this frame copies. */
  trailSource?: Renderer;
}

interface Layers {
  /** The `LayerConfig` that they were built for, as JSON. */
  key: string;
  resources: ResourceScope;
  solids: SolidLayer;
  splats: SplatLayer;
  post: PostProcessor;
}

/** What the last frame was drawn from. Comparing with it tells which passes can be skipped, and whether trails go on. */
interface FrameState {
  simulation: GpuSimulation;
  revision: number;
  time: number;
  colouring: Colouring;
  framing: Framing;
  /** The camera and the static solids. A change redraws the solids and clears the trails. */
  viewKey: string;
  /** The lights and the colliders. A change, such as the Sun's motion, redraws the solids but keeps the trails. */
  lightsKey: string;
  /** The other settings that the counts depend on. A change clears the trails. */
  countsKey: string;
}

/**
 * Draws a simulation straight from its buffers. A frame rasterises the solids, splats the particles and lines
 * into counts, and post-processes those into the picture. It allocates nothing unless its `LayerConfig` has changed.
 */
export class Renderer {
  private readonly device: GPUDevice;
  private readonly shaders: DrawShaders;
  private readonly frame: Uniform;
  /** The pixels that splatting may visit in one submission. */
  private readonly pixelBudget: number;
  private layers: Layers | undefined;
  private lastFrame: FrameState | undefined;
  private fadedFrames = 0;

  static async create(gpu: GpuContext, tuning?: Pick<Tuning, 'submissionWork'>): Promise<Renderer> {
    const { submissionWork } =
      tuning ?? (gpu.hardware ? tuningForRate(await stepRateOf(gpu)) : tuningFor(gpu));
    const pixelBudget = submissionWork / PIXEL_COST[gpu.hardware ? 'hardware' : 'software'];
    return new Renderer(gpu.device, await loadDrawShaders(gpu), pixelBudget);
  }

  private constructor(device: GPUDevice, shaders: DrawShaders, pixelBudget: number) {
    this.pixelBudget = pixelBudget;
    this.device = device;
    this.shaders = shaders;
    this.frame = new Uniform(device, 'frame', shaders.autoExposure.layouts().uniforms.frame!);
  }

  /** `target` is an rgba8unorm or bgra8unorm texture that can be copied to. The view must have been through `preparePainting`. */
  draw(target: GPUTexture, simulation: GpuSimulation, view: View, options: DrawOptions = {}): void {
    const { count, revision, time } = simulation;
    const size = { width: target.width, height: target.height };
    const { magnification = 1, tile, postPasses, trailSource } = options;
    const { fullSize = size, corner = [0, 0], margin = 0 } = tile ?? {};
    const origin = corner.map((pixels) => pixels - margin) as [number, number];
    const { dots, dotRadius, lineRadius } = splatSizesOf(fullSize, count, magnification);
    const cellSize = cellSizeOf(fullSize);
    const cellsAlong = (pixels: number): number => Math.max(2, Math.ceil(pixels / cellSize));
    const cells = { width: cellsAlong(fullSize.width), height: cellsAlong(fullSize.height) };
    const legend = legendOf(view, eventNamesOf(simulation.scene));
    const colouring = colouringOf({ view, forces: simulation.scene.forces });
    const { solids, splats, post } = this.layersFor({
      size,
      format: target.format,
      cells,
      cellSize,
      channelPairs: Math.ceil(legend.length / 2),
      colourBy: COLOUR_MODES.indexOf(colouring),
      dots,
    });

    const { mobius } = simulation.scene.forces;
    const links = simulation.scene.bodies.reduce(
      (sum, body) => sum + (clothOf(topologyOf(body)) ? 0 : linkCount(body)),
      0,
    );
    const weight = weightOf(count + MAX_WEIGHTS_PER_LINK * links, view.trails > 0);
    const solidsMove = hasMovingSolids(simulation.scene);
    const lights = lightsOf(simulation.scene.forces, time);
    const lightsKey = JSON.stringify([lights, visibleColliders(simulation.scene, time)]);
    const viewKey = JSON.stringify([
      view.camera,
      tile,
      mobius?.radius,
      mobius?.halfWidth,
      stripHalfThickness(simulation.scene),
      visibleColliders(simulation.scene),
      solidsMove && view.palette,
      simulation.scene.bodies.map(({ hidden }) => hidden),
    ]);
    const countsKey = [
      weight,
      view.topSpeed,
      view.topStrain,
      view.trails > 0,
      view.colorFormula,
      view.colorFrom,
      view.colorTo,
      view.endedAtStart,
    ].join();
    const last = this.lastFrame;
    const continues = last?.simulation === simulation && last.countsKey === countsKey && time >= last.time;
    const sameView = continues && last.viewKey === viewKey;
    const keepsTrails = sameView && view.trails > 0 && time > last.time;
    if (keepsTrails) this.fadedFrames++;
    const { framing = CENTRED } = view.camera as FramedCamera;
    this.lastFrame = { simulation, revision, time, colouring, framing, viewKey, lightsKey, countsKey };

    const viewProjection = cropProjection(
      viewProjectionOf(view.camera, fullSize.width / fullSize.height),
      fullSize,
      origin,
      size,
    );
    const bounds = solidBounds(simulation.scene, viewProjection, size);
    const colours = legend.map(({ colour }) => [...rgbOf(colour).map((value) => value * value), 1]);
    const colourPair = (pair: number): number[] => colours.slice(2 * pair, 2 * pair + 2).flat();
    this.frame.write({
      viewProjection: [...viewProjection],
      solidsMin: [bounds.left, bounds.top],
      solidsMax: [bounds.left + bounds.width, bounds.top + bounds.height],
      eye: eyeOf(view.camera),
      stripRadius: mobius?.radius ?? 0,
      keyLight: keyLightOf(lights),
      stripHalfWidth: mobius?.halfWidth ?? 0,
      stripHalfThickness: stripHalfThickness(simulation.scene),
      dotRadius,
      lineRadius,
      magnification,
      origin,
      margin,
      weight,
      trailDecay: keepsTrails ? Math.exp((last.time - time) / view.trails) : 0,
      trailDither: (this.fadedFrames * GOLDEN_RATIO) % 1,
      size: [size.width, size.height],
      cells: [cells.width, cells.height],
      cellSize,
      rowPitch: rowPitchOf(size),
      inverseTopSpeed: 1 / view.topSpeed,
      inverseTopStrain: 1 / view.topStrain,
      exposureCompensation: 2 ** view.exposure,
      // Easing the exposure hides flicker while the scene plays. After a change of view it would only show as lag.
      adaptation: sameView && view.trails === 0 && time > last.time ? ADAPTATION_PER_FRAME : 1,
      colours: { first: colourPair(0), second: colourPair(1), third: colourPair(2) },
    });

    const commands = new FrameCommands(this.device);
    const moved = !sameView || last.revision !== revision;
    if (moved) paint(simulation, view);
    if (last?.viewKey !== viewKey || last.lightsKey !== lightsKey || (moved && solidsMove))
      solids.draw(commands, simulation, view.camera, bounds, this.pixelBudget);
    // A line's dots are 0.6 radii apart, and it is no longer than the diagonal.
    const pixelsPerLine =
      (Math.hypot(size.width, size.height) / (0.6 * lineRadius) + 1) * (2 * lineRadius + 1) ** 2;
    const budget = { pixels: this.pixelBudget, pixelsPerLine, isPatient: tile !== undefined };
    if (moved) splats.draw(commands, simulation, keepsTrails, budget);
    if (view.trails > 0 && trailSource?.layers && trailSource.lastFrame?.simulation === simulation)
      splats.copyTrailsFrom(
        commands.encoder,
        trailSource.layers.splats,
        trailSource.lastFrame.framing,
        fullSize,
        origin,
      );
    post.run(commands.encoder, target, postPasses);
    commands.submit();
  }

  /** What a shader needs to find the channels of the last frame's particles, if that frame was of this simulation. */
  channelsDrawn(
    simulation: GpuSimulation,
  ): { colouring: Colouring; colourBy: number; frame: GPUBuffer } | undefined {
    if (this.lastFrame?.simulation !== simulation) return undefined;
    const { colouring } = this.lastFrame;
    return { colouring, colourBy: COLOUR_MODES.indexOf(colouring), frame: this.frame.buffer };
  }

  dispose(): void {
    this.layers?.resources.destroy();
    this.frame.buffer.destroy();
  }

  private layersFor(config: LayerConfig): Layers {
    const key = JSON.stringify(config);
    if (this.layers?.key === key) return this.layers;
    this.layers?.resources.destroy();
    this.lastFrame = undefined;
    const { device, shaders } = this;
    const resources = new ResourceScope(device);
    const setup = { ...config, device, shaders, resources, frame: { buffer: this.frame.buffer } };
    const solids = new SolidLayer(setup);
    const splats = new SplatLayer(setup, solids.depth);
    const post = new PostProcessor(setup, splats.counts, solids.colour);
    return (this.layers = { key, resources, solids, splats, post });
  }
}
