import type { GpuContext } from '../gpu/context.ts';
import type { GpuSimulation } from '../gpu/simulation.ts';
import { Uniform } from '../gpu/uniform.ts';
import { lightsOf } from '../scene/forces/index.ts';
import { linkCount } from '../scene/links/linkage.ts';
import type { View } from '../scene/view.ts';
import { eyeOf, viewProjectionOf } from './camera.ts';
import { CloudLayer, rowPitchOf, type CloudSetup } from './cloud-layer.ts';
import { keyLightOf } from './lights.ts';
import { channelsOf, legendOf } from './palettes.ts';
import { Allocations, loadDrawShaders, type Shaders, type Size } from './passes.ts';
import { shownSolids } from './props.ts';
import { hasMovingSolids, solidBox, SolidLayer } from './solid-layer.ts';

/** Three pairs of counts then fit the default binding limit of 128 MiB. */
export const MAX_PIXELS = 5_500_000;
const COLOUR_MODES: readonly View['colorBy'][] = ['energy', 'fate', 'speed', 'exit', 'strain', 'orbit'];
/** The glow's cells along the picture's shorter side. */
const CELLS_ACROSS = 52;
/** With fewer pixels than this for each particle, dots would only blur the picture. */
const PIXELS_PER_DOT = 6;
/** A trail then sums to at most 64 frames, which the weight leaves room for. */
const MAX_TRAIL_SHARE = 1 - 1 / 64;
/** What a link and a pin at its end may add to one pixel, in particles. */
const MOST_PER_LINK = 3;
const ADAPTATION_PER_FRAME = 0.15;

function cellSizeOf({ width, height }: Size): number {
  return 2 * Math.max(1, Math.round(Math.min(width, height) / (2 * CELLS_ACROSS)));
}

/** In pixels: about 3.5 for a thousand particles at 720p, shrinking as they crowd, and swelling under a hundred. */
function dotRadiusOf({ width, height }: Size, count: number): number {
  const pixels = width * height;
  const swell = Math.max(1, 100 / Math.max(count, 1)) ** 0.27;
  return swell * Math.max(1, Math.min((pixels / Math.max(count, 1)) ** 0.165, Math.sqrt(pixels) / 220));
}

/** A thinner line would flicker between pixels. */
function lineRadiusOf(size: Size, count: number): number {
  return Math.max(1.2, 1.4 * Math.min(1, (100 / count) ** 0.15) * dotRadiusOf(size, Math.max(count, 100)));
}

/** As fine as possible, while every particle on one pixel still fits an i32. */
function weightOf(count: number, trails: boolean): number {
  const room = (2 ** 31 - 1) * (trails ? 1 - MAX_TRAIL_SHARE : 1);
  return Math.max(1, Math.min(4096, Math.floor(room / count)));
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
  draw(target: GPUTexture, simulation: GpuSimulation, view: View): void {
    const { count, revision, time } = simulation;
    const size = { width: target.width, height: target.height };
    const cellSize = cellSizeOf(size);
    const cellsAlong = (pixels: number): number => Math.max(2, Math.ceil(pixels / cellSize));
    const cells = { width: cellsAlong(size.width), height: cellsAlong(size.height) };
    const legend = legendOf(view);
    const { solids, cloud } = this.layersFor({
      size,
      cells,
      pairs: Math.ceil(legend.length / 2),
      colourBy: COLOUR_MODES.indexOf(view.colorBy),
      dots: size.width * size.height > PIXELS_PER_DOT * count,
    });

    const { mobius } = simulation.scene.forces;
    const links = simulation.scene.bodies.reduce(
      (sum, body) => sum + (body.type === 'cloth' ? 0 : linkCount(body)),
      0,
    );
    const weight = weightOf(count + MOST_PER_LINK * links, view.trails > 0);
    const solidsMove = hasMovingSolids(simulation.scene);
    const lights = lightsOf(simulation.scene.forces, time);
    const lighting = JSON.stringify(lights);
    const framing = JSON.stringify([
      view.camera,
      mobius?.radius,
      mobius?.halfWidth,
      shownSolids(simulation.scene),
      solidsMove && view.palette,
    ]);
    const scale = `${weight} ${view.topSpeed} ${view.topStrain} ${view.trails > 0}`;
    const last = this.shown;
    const continues = last?.simulation === simulation && last.scale === scale && time >= last.time;
    const sameView = continues && last.framing === framing;
    const keepsTrails = sameView && view.trails > 0 && time > last.time;
    this.shown = { simulation, revision, time, framing, lighting, scale };

    const viewProjection = viewProjectionOf(view.camera, size.width / size.height);
    const box = solidBox(simulation.scene, viewProjection, size);
    const colours = legend.flatMap(({ colour }) => [...channelsOf(colour).map((value) => value * value), 1]);
    this.frame.write({
      viewProjection: [...viewProjection],
      solidCorner: box.corner,
      solidEnd: [box.corner[0] + box.width, box.corner[1] + box.height],
      eye: eyeOf(view.camera),
      stripRadius: mobius?.radius ?? 0,
      keyLight: keyLightOf(lights),
      stripHalfWidth: mobius?.halfWidth ?? 0,
      dotRadius: dotRadiusOf(size, count),
      lineRadius: lineRadiusOf(size, count),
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
    cloud.shade(encoder, target);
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
