import { cached } from '../../core/cache.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { isLinked, isListed, type Body } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { isDrawnAsBalls } from '../balls.ts';
import type { Framing } from '../camera.ts';
import type { Size } from '../sizes.ts';
import { PartitionBindGroups } from './bind-groups.ts';
import { DrawKernel } from './draw-kernel.ts';
import { dividedDraws, type DrawWork } from './draw-ranges.ts';
import type { FrameCommands } from './frame-commands.ts';
import type { LayerSetup } from './layer-setup.ts';
import { LineKernels, type LineBudget } from './lines.ts';
import { DRAW_CONSTANTS, elementSizeOf } from './shaders.ts';

/** One dimension is enough: a binding of 128 MiB needs at most 16,384 workgroups. */
function workgroupsFor(items: number): number {
  return Math.ceil(items / DRAW_CONSTANTS.ITEMS_PER_WORKGROUP);
}

/** Balls and cloth are drawn as solids, and ropes as lines alone. */
function pointsOf(body: Body, particles: number, scene: Scene): DrawWork {
  return {
    items: isDrawnAsBalls(body, scene) || (isLinked(body) && !isListed(body)) ? 0 : particles,
    itemCost: 1,
  };
}

/** Splats particles and lines into the count buffer, which has a count for each pixel and colour of the legend. */
export class SplatLayer {
  readonly counts: GPUBufferBinding;
  private readonly setup: LayerSetup;
  private readonly fade: DrawKernel;
  private readonly fadeWorkgroups: number;
  private readonly points: DrawKernel;
  private readonly pointGroups: PartitionBindGroups;
  private readonly lines: LineKernels;

  constructor(setup: LayerSetup, solidDepth: GPUBufferBinding) {
    const { device, shaders, resources, frame, size, channelPairs, colourBy, dots } = setup;
    const bytes = elementSizeOf(shaders.composite, 'counts') * channelPairs * size.width * size.height;
    this.setup = setup;
    this.counts = resources.storage('counts', bytes);
    this.fade = new DrawKernel(device, shaders.fade, [frame, this.counts]);
    this.fadeWorkgroups = workgroupsFor(bytes / elementSizeOf(shaders.fade, 'counts'));

    const bindings = [frame, this.counts, solidDepth];
    const constants = { CHANNEL_PAIRS: channelPairs, COLOUR_BY: colourBy };
    this.points = new DrawKernel(device, shaders.points, bindings, {
      constants: { ...constants, DOTS: Number(dots) },
    });
    this.pointGroups = new PartitionBindGroups(device, this.points.pipeline, ['positions']);
    this.lines = new LineKernels(setup, bindings, constants);
  }

  /** Clears the counts, or fades them if they are kept as trails, and then adds the particles as they are now. */
  draw(commands: FrameCommands, simulation: GpuSimulation, keepsTrails: boolean, budget: LineBudget): void {
    if (!keepsTrails) commands.encoder.clearBuffer(this.counts.buffer);
    for (const [index, ranges] of dividedDraws(simulation, budget.pixels, (body, particles) =>
      pointsOf(body, particles, simulation.scene),
    ).entries()) {
      if (index > 0) commands.submit();
      const pass = commands.encoder.beginComputePass({ label: 'splat' });
      if (keepsTrails && index === 0) this.fade.dispatch(pass, this.fadeWorkgroups);
      for (const range of ranges) {
        pass.setBindGroup(1, this.pointGroups.get(simulation, range.partition, range));
        this.points.dispatch(pass, workgroupsFor(range.count));
      }
      pass.end();
    }
    this.lines.splat(commands, simulation, budget);
  }

  /** Resamples another layer's counts, drawn with `framing`, into this one, which begins at `[left, top]` in a picture of `fullSize`. */
  copyTrailsFrom(
    encoder: GPUCommandEncoder,
    source: SplatLayer,
    framing: Framing,
    fullSize: Size,
    [left, top]: [number, number],
  ): void {
    const { device, shaders, resources, frame, size, channelPairs } = this.setup;
    const { width, height } = source.setup.size;
    // The field of view spans the shorter side of each picture.
    const scale = (framing.scale * Math.min(width, height)) / Math.min(fullSize.width, fullSize.height);
    const offset = [
      ((1 + framing.x) * width) / 2 + scale * (left - fullSize.width / 2),
      ((1 - framing.y) * height) / 2 + scale * (top - fullSize.height / 2),
    ];
    const uniform = cached(this, 'source', () =>
      resources.uniform('source', shaders.resample.layouts().uniforms.source!),
    );
    uniform.write({ size: [width, height], offset, scale });
    const resample = new DrawKernel(
      device,
      shaders.resample,
      [frame, this.counts, source.counts, { buffer: uniform.buffer }],
      { constants: { CHANNEL_PAIRS: channelPairs } },
    );
    const pass = encoder.beginComputePass({ label: 'resample' });
    resample.dispatchGrid(pass, size);
    pass.end();
  }
}
