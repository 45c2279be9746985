import type { StructDefinition } from 'webgpu-utils';
import { cached } from '../../core/cache.ts';
import { StructArray } from '../../gpu/device/struct-array.ts';
import type { Partition } from '../../gpu/particles/partition.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { definitionOf, isListed, topologyOf } from '../../scene/bodies/index.ts';
import { canBreak } from '../../scene/constraints/topology.ts';
import { showsTethers } from '../picking.ts';
import { breakageConstants, PartitionBindGroups, type PartitionBuffer } from './bind-groups.ts';
import { DrawKernel } from './draw-kernel.ts';
import type { FrameCommands } from './frame-commands.ts';
import type { LayerSetup } from './layer-setup.ts';
import { DRAW_CONSTANTS } from './shaders.ts';

/** The entry points of shaders/draw/splat/lines.wgsl, and the buffers that each reads. */
const ENTRY_POINTS = {
  ropes: ['positions', 'solver', 'recordWords'],
  links: ['positions', 'solver', 'listedLinks'],
  tornLinks: ['positions', 'solver', 'breakableLinks', 'recordWords'],
  pins: ['positions'],
  tethers: ['positions', 'anchors'],
} satisfies Record<string, PartitionBuffer[]>;
type EntryPoint = keyof typeof ENTRY_POINTS;

/** The most submissions for the lines of an exported picture, and the most lines that they may transform in all. */
const [MAX_SLICES, MAX_SLICED_LINES] = [64, 2 ** 22];

/** The lines of a partition, as the entry points that draw them and their threads. */
function linesOf({ scene }: GpuSimulation, { bodyIndex, count }: Partition): [EntryPoint, number][] {
  const body = scene.bodies[bodyIndex]!;
  const topology = topologyOf(body);
  const lines: [EntryPoint, number][] = [];
  if (topology?.name === 'chain') lines.push(['ropes', count]);
  if (topology?.listed && !topology.surface)
    lines.push([canBreak(topology) ? 'tornLinks' : 'links', topology.linkCount]);
  if (showsTethers(body)) lines.push(['tethers', count]);
  return lines;
}

export interface LineBudget {
  /** The pixels that one submission may visit. */
  pixels: number;
  /** The pixels that one line visits at most. */
  pixelsPerLine: number;
  /** Whether the lines may take several submissions, and so keep more of their dots. */
  isPatient: boolean;
}

/** Splats links, pins and tethers into the count buffer. A pipeline is created when a scene first needs it. */
export class LineKernels {
  private readonly device: GPUDevice;
  private readonly work: GPUBuffer;
  private readonly layout: StructDefinition;
  private readonly kernelFor: (
    entryPoint: EntryPoint,
    overrides: Record<string, number>,
  ) => { kernel: DrawKernel; groups: PartitionBindGroups };

  constructor(
    { device, shaders, resources }: LayerSetup,
    bindings: GPUBufferBinding[],
    constants: Record<string, number>,
  ) {
    this.device = device;
    this.layout = shaders.lines.layouts().structs.LineWork!;
    const work = resources.storage('line work', this.layout.size);
    this.work = work.buffer;
    this.kernelFor = (entryPoint, overrides) =>
      cached(this, JSON.stringify([entryPoint, overrides]), () => {
        const options = { entryPoint, constants: { ...constants, ...overrides } };
        const kernel = new DrawKernel(
          device,
          shaders.lines,
          entryPoint === 'pins' ? bindings : [...bindings, work],
          options,
        );
        return { kernel, groups: new PartitionBindGroups(device, kernel.pipeline, ENTRY_POINTS[entryPoint]) };
      });
  }

  splat(
    commands: FrameCommands,
    simulation: GpuSimulation,
    { pixels, pixelsPerLine, isPatient }: LineBudget,
  ): void {
    const dispatch = (
      partition: Partition,
      entryPoint: EntryPoint,
      threads: number,
      measures = false,
    ): void => {
      const { kernel, groups } = this.kernelFor(entryPoint, {
        ...breakageConstants(partition),
        ...(measures && { MEASURES: 1 }),
      });
      const pass = commands.encoder.beginComputePass({ label: entryPoint });
      pass.setBindGroup(1, groups.get(simulation, partition));
      kernel.dispatch(pass, Math.ceil(threads / DRAW_CONSTANTS.LINE_WORKGROUP_SIZE));
      pass.end();
    };
    const shown = simulation.partitions.filter(
      ({ bodyIndex }) => !simulation.scene.bodies[bodyIndex]!.hidden,
    );
    for (const partition of shown) {
      const body = simulation.scene.bodies[partition.bodyIndex]!;
      // A listed body needs no markers for its pins, since all its particles are drawn as points.
      if (definitionOf(body).pins && !isListed(body)) dispatch(partition, 'pins', partition.count);
    }

    const all = shown.flatMap((partition) =>
      linesOf(simulation, partition).map((lines) => [partition, ...lines] as const),
    );
    const count = all.reduce((sum, [, , threads]) => sum + threads, 0);
    if (count === 0) return;
    const worstCase = Math.ceil((count * pixelsPerLine) / pixels);
    const slices = isPatient ? Math.min(worstCase, MAX_SLICES, Math.ceil(MAX_SLICED_LINES / count)) : 1;
    const values = new StructArray(this.layout, 1);
    values.floats[values.at(0, 'budget')] = slices * pixels;
    values.floats[values.at(0, 'slices')] = slices;
    this.device.queue.writeBuffer(this.work, 0, values.words);
    if (worstCase > slices) for (const lines of all) dispatch(...lines, true);
    for (let slice = 0; slice < slices; slice++) {
      if (slice > 0) {
        commands.submit();
        this.device.queue.writeBuffer(this.work, this.layout.fields.slice!.offset, Float32Array.of(slice));
      }
      for (const lines of all) dispatch(...lines);
    }
  }
}
