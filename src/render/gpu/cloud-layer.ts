import { cached } from '../../core/cache.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { isLinked, isListed } from '../../scene/bodies/index.ts';
import type { UniformValues } from '../../scene/uniform-values.ts';
import type { Size } from '../sizes.ts';
import { BodyGroups, ComputeStage, DRAW_CONSTANTS, type Allocations, type Shaders } from './passes.ts';
import type { SolidLayer } from './solid-layer.ts';
import { Strokes } from './strokes.ts';

const COMPOSE_WORKGROUP_SIZE = 256;

const SHADING = ['survey', 'expose', 'compose'] as const;
export type Shading = (typeof SHADING)[number];

/** What the cloud's pipelines and buffers depend on. */
export interface CloudSetup {
  size: Size;
  /** Of the whole picture, where `size` is a tile's. */
  cells: Size;
  cellSize: number;
  /** Of colour channels. */
  pairs: number;
  /** As numbered in channel.wgsl. */
  colourBy: number;
  dots: boolean;
}

/** In pixels. Rows that are copied to a texture must start every 256 bytes. */
export function rowPitchOf({ width }: Size): number {
  return 64 * Math.ceil(width / 64);
}

/** A binding of 128 MiB needs at most 16,384. */
function workgroupsFor(items: number): number {
  return Math.ceil(items / DRAW_CONSTANTS.ITEMS_PER_WORKGROUP);
}

/** Counts particles and lines per pixel, then shades the counts. */
export class CloudLayer {
  private readonly setup: CloudSetup;
  private readonly counts: GPUBufferBinding;
  private readonly fade: ComputeStage;
  private readonly splat: ComputeStage;
  private readonly survey: ComputeStage;
  private readonly expose: ComputeStage;
  private readonly blurs: ComputeStage[];
  private readonly compose: ComputeStage;
  private readonly picture: GPUBufferBinding;
  private readonly particleGroups: BodyGroups;
  private readonly strokes: Strokes;
  private readonly inheritance: (counts: GPUBufferBinding, source: UniformValues) => ComputeStage;

  constructor(
    device: GPUDevice,
    shaders: Shaders,
    memory: Allocations,
    frame: GPUBufferBinding,
    solids: SolidLayer,
    setup: CloudSetup,
  ) {
    const { size, cells, pairs, colourBy, dots } = setup;
    const { storages } = shaders.expose.layouts();
    const constants = { PAIRS: pairs };
    const counts = memory.storage('counts', 8 * pairs * size.width * size.height);
    const cellSums = memory.storage('cells', 16 * cells.width * cells.height);
    const rows = memory.storage('blurred rows', cellSums.buffer.size);
    const histogram = memory.storage('histogram', storages.histogram!.size);
    const exposure = memory.storage('exposure', storages.exposure!.size);
    const backdrop = memory.storage('backdrop', cellSums.buffer.size);

    this.setup = setup;
    this.inheritance = (sourceCounts, values) => {
      const source = cached(this, 'source', () =>
        memory.uniform('source', shaders.inherit.layouts().uniforms.source!),
      );
      source.write(values);
      return new ComputeStage(
        device,
        shaders.inherit,
        [frame, counts, sourceCounts, { buffer: source.buffer }],
        { constants },
      );
    };
    this.counts = counts;
    this.picture = memory.storage('picture', 4 * rowPitchOf(size) * size.height);
    this.fade = new ComputeStage(device, shaders.fade, [frame, counts]);
    this.splat = new ComputeStage(device, shaders.splat, [frame, counts, solids.depth], {
      constants: { ...constants, COLOUR_BY: colourBy, DOTS: Number(dots) },
    });
    this.particleGroups = new BodyGroups(device, this.splat.pipeline, [0]);
    this.strokes = new Strokes(device, shaders.strokes, [frame, counts, solids.depth], {
      ...constants,
      COLOUR_BY: colourBy,
    });
    this.survey = new ComputeStage(device, shaders.survey, [frame, counts, cellSums, histogram], {
      constants,
    });
    this.expose = new ComputeStage(device, shaders.expose, [frame, histogram, exposure]);
    this.blurs = [
      new ComputeStage(device, shaders.glow, [frame, cellSums, exposure, rows], { entryPoint: 'across' }),
      new ComputeStage(device, shaders.glow, { 0: frame, 3: rows, 4: backdrop }, { entryPoint: 'down' }),
    ];
    this.compose = new ComputeStage(
      device,
      shaders.compose,
      [frame, counts, exposure, solids.colour, backdrop, this.picture],
      { constants },
    );
  }

  count(encoder: GPUCommandEncoder, simulation: GpuSimulation, keepsTrails: boolean): void {
    if (!keepsTrails) encoder.clearBuffer(this.counts.buffer);
    const pass = encoder.beginComputePass({ label: 'count' });
    if (keepsTrails) this.fade.run(pass, workgroupsFor(this.counts.buffer.size / 4));
    for (const partition of simulation.partitions) {
      const body = simulation.scene.bodies[partition.bodyIndex]!;
      this.strokes.count(pass, simulation, partition);
      if (body.rolls || (isLinked(body) && !isListed(body))) continue;
      pass.setBindGroup(1, this.particleGroups.of(simulation, partition));
      this.splat.run(pass, workgroupsFor(partition.count));
    }
    pass.end();
  }

  /** Adds another layer's trails. This one begins at `origin` in a picture of size `whole`. */
  inherit(encoder: GPUCommandEncoder, other: CloudLayer, whole: Size, [left, top]: [number, number]): void {
    const { width, height } = other.setup.size;
    // The field of view spans the shorter side of each.
    const scale = Math.min(width, height) / Math.min(whole.width, whole.height);
    const offset = [
      width / 2 + scale * (left - whole.width / 2),
      height / 2 + scale * (top - whole.height / 2),
    ];
    const pass = encoder.beginComputePass({ label: 'inherit' });
    this.inheritance(other.counts, { size: [width, height], offset, scale }).runOver(pass, this.setup.size);
    pass.end();
  }

  shade(encoder: GPUCommandEncoder, target: GPUTexture, stages: readonly Shading[] = SHADING): void {
    const { cells, cellSize } = this.setup;
    const pass = encoder.beginComputePass({ label: 'shade' });
    if (stages.includes('survey')) this.survey.runOver(pass, cells);
    if (stages.includes('expose')) {
      this.expose.run(pass, 1);
      for (const blur of this.blurs) blur.runOver(pass, cells);
    }
    if (stages.includes('compose'))
      this.compose.run(
        pass,
        Math.ceil(target.width / COMPOSE_WORKGROUP_SIZE),
        Math.ceil(target.height / cellSize) + 1,
      );
    pass.end();
    if (!stages.includes('compose')) return;
    encoder.copyBufferToTexture(
      { ...this.picture, bytesPerRow: 4 * rowPitchOf(target) },
      { texture: target },
      [target.width, target.height],
    );
  }
}
