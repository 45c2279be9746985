import type { GpuContext } from '../../gpu/device/context.ts';
import { Uniform } from '../../gpu/device/uniform.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { linkCount, topologyOf } from '../../scene/bodies/index.ts';
import { lightsOf } from '../../scene/forces/index.ts';
import type { View } from '../../scene/view.ts';
import { cropProjection, eyeOf, viewProjectionOf } from '../camera.ts';
import { keyLightOf } from '../lights.ts';
import { legendOf, rgbOf } from '../palettes.ts';
import { cellSizeOf, splatSizesOf, type Size } from '../sizes.ts';
import { visibleColliders } from '../visible-colliders.ts';
import { CloudLayer, rowPitchOf, type CloudSetup, type Shading } from './cloud-layer.ts';
import { Allocations, loadDrawShaders, type Shaders } from './passes.ts';
import { hasMovingSolids, solidBox, SolidLayer } from './solid-layer.ts';

const COLOUR_MODES: readonly View['colorBy'][] = ['energy', 'fate', 'speed', 'exit', 'strain', 'orbit'];
/** A trail then sums to at most 64 frames, which the weight leaves room for. */
const MAX_TRAIL_SHARE = 1 - 1 / 64;
/** What a link and a pin at its end may add to one pixel, in particles. */
const MOST_PER_LINK = 3;
const ADAPTATION_PER_FRAME = 0.15;

/** As fine as possible, while every particle on one pixel still fits an i32. */
function weightOf(count: number, trails: boolean): number {
  const room = (2 ** 31 - 1) * (trails ? 1 - MAX_TRAIL_SHARE : 1);
  return Math.max(1, Math.min(4096, Math.floor(room / count)));
}

/** How a frame that is not for the screen differs. */
export interface DrawOptions {
  /** Of dots and lines. */
  magnification?: number;
  /** The target shows a part of a larger picture: from `corner` on, and `margin` pixels more on each side. */
  tile?: { whole: Size; corner: [x: number, y: number]; margin: number };
  shading?: readonly Shading[];
  trailSource?: Renderer;
}

interface Layers {
  key: string;
  memory: Allocations;
  solids: SolidLayer;
  cloud: CloudLayer;
}

/** What the last frame showed. */
interface Shown {
  simulation: GpuSimulation;
  revision: number;
  time: number;
  /** The camera and the solids. */
  framing: string;
  /** A Sun that moves has the solids drawn again, but keeps the trails. */
  lighting: string;
  /** Everything else that the counts depend on. */
  scale: string;
}

/** Draws a simulation straight from its buffers. A frame of unchanged size and colouring allocates nothing. */
export class Renderer {
  private readonly device: GPUDevice;
  private readonly shaders: Shaders;
  private readonly frame: Uniform;
  private layers: Layers | undefined;
  private shown: Shown | undefined;

  static async create(gpu: GpuContext): Promise<Renderer> {
    return new Renderer(gpu.device, await loadDrawShaders(gpu));
  }

  private constructor(device: GPUDevice, shaders: Shaders) {
    this.device = device;
    this.shaders = shaders;
    this.frame = new Uniform(device, 'frame', shaders.expose.layouts().uniforms.frame!);
  }

  /** `target` is an rgba8unorm texture that can be copied to. */
  draw(target: GPUTexture, simulation: GpuSimulation, view: View, options: DrawOptions = {}): void {
    const { count, revision, time } = simulation;
    const size = { width: target.width, height: target.height };
    const { magnification = 1, tile, shading, trailSource: trailsOf } = options;
    const { whole = size, corner = [0, 0], margin = 0 } = tile ?? {};
    const origin = corner.map((pixels) => pixels - margin) as [number, number];
    const { dots, dotRadius, lineRadius } = splatSizesOf(whole, count, magnification);
    const cellSize = cellSizeOf(whole);
    const cellsAlong = (pixels: number): number => Math.max(2, Math.ceil(pixels / cellSize));
    const cells = { width: cellsAlong(whole.width), height: cellsAlong(whole.height) };
    const legend = legendOf(view);
    const { solids, cloud } = this.layersFor({
      size,
      cells,
      cellSize,
      pairs: Math.ceil(legend.length / 2),
      colourBy: COLOUR_MODES.indexOf(view.colorBy),
      dots,
    });

    const { mobius } = simulation.scene.forces;
    const links = simulation.scene.bodies.reduce(
      (sum, body) => sum + (topologyOf(body)?.sheet ? 0 : linkCount(body)),
      0,
    );
    const weight = weightOf(count + MOST_PER_LINK * links, view.trails > 0);
    const solidsMove = hasMovingSolids(simulation.scene);
    const lights = lightsOf(simulation.scene.forces, time);
    const lighting = JSON.stringify(lights);
    const framing = JSON.stringify([
      view.camera,
      tile,
      mobius?.radius,
      mobius?.halfWidth,
      visibleColliders(simulation.scene),
      solidsMove && view.palette,
    ]);
    const scale = `${weight} ${view.topSpeed} ${view.topStrain} ${view.trails > 0}`;
    const last = this.shown;
    const continues = last?.simulation === simulation && last.scale === scale && time >= last.time;
    const sameView = continues && last.framing === framing;
    const keepsTrails = sameView && view.trails > 0 && time > last.time;
    this.shown = { simulation, revision, time, framing, lighting, scale };

    const viewProjection = cropProjection(
      viewProjectionOf(view.camera, whole.width / whole.height),
      whole,
      origin,
      size,
    );
    const box = solidBox(simulation.scene, viewProjection, size);
    const colours = legend.flatMap(({ colour }) => [...rgbOf(colour).map((value) => value * value), 1]);
    this.frame.write({
      viewProjection: [...viewProjection],
      solidCorner: box.corner,
      solidEnd: [box.corner[0] + box.width, box.corner[1] + box.height],
      eye: eyeOf(view.camera),
      stripRadius: mobius?.radius ?? 0,
      keyLight: keyLightOf(lights),
      stripHalfWidth: mobius?.halfWidth ?? 0,
      dotRadius,
      lineRadius,
      magnification,
      origin,
      margin,
      weight,
      trailShare: keepsTrails ? Math.min(Math.exp((last.time - time) / view.trails), MAX_TRAIL_SHARE) : 0,
      size: [size.width, size.height],
      cells: [cells.width, cells.height],
      cellSize,
      rowPitch: rowPitchOf(size),
      inverseTopSpeed: 1 / view.topSpeed,
      inverseTopStrain: 1 / view.topStrain,
      exposureGain: 2 ** view.exposure,
      // Easing hides flicker from frame to frame. After any other change it would only show as lag.
      adaptation: sameView && view.trails === 0 && time > last.time ? ADAPTATION_PER_FRAME : 1,
      colours: { first: colours.slice(0, 8), second: colours.slice(8, 16), third: colours.slice(16) },
    });

    const encoder = this.device.createCommandEncoder();
    const moved = !sameView || last.revision !== revision;
    if (last?.framing !== framing || last.lighting !== lighting || (moved && solidsMove))
      solids.draw(encoder, simulation, view.camera, box);
    if (moved) cloud.count(encoder, simulation, keepsTrails);
    if (view.trails > 0 && trailsOf?.layers && trailsOf.shown?.simulation === simulation)
      cloud.inherit(encoder, trailsOf.layers.cloud, whole, origin);
    cloud.shade(encoder, target, shading);
    this.device.queue.submit([encoder.finish()]);
  }

  dispose(): void {
    this.layers?.memory.destroy();
    this.frame.buffer.destroy();
  }

  private layersFor(setup: CloudSetup): Layers {
    const key = JSON.stringify(setup);
    if (this.layers?.key === key) return this.layers;
    this.layers?.memory.destroy();
    this.shown = undefined;
    const { device, shaders } = this;
    const frame = { buffer: this.frame.buffer };
    const memory = new Allocations(device);
    const solids = new SolidLayer(device, shaders, memory, frame, setup);
    const cloud = new CloudLayer(device, shaders, memory, frame, solids, setup);
    return (this.layers = { key, memory, solids, cloud });
  }
}
