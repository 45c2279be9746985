import { cached } from '../../core/cache.ts';
import type { Partition } from '../../gpu/particles/partition.ts';
import type { Shader } from '../../gpu/shaders/loader.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { definitionOf, isListed, topologyOf } from '../../scene/bodies/index.ts';
import { showsTethers } from '../picking.ts';
import { PartitionBindGroups, type Bindings, type PartitionBuffer } from './bind-groups.ts';
import { DrawKernel } from './draw-kernel.ts';
import { DRAW_CONSTANTS } from './shaders.ts';

/** The entry points of shaders/draw/splat/lines.wgsl, and the buffers that each reads. */
const ENTRY_POINTS = {
  ropes: ['positions', 'solver'],
  links: ['positions', 'solver', 'listedLinks'],
  pins: ['positions'],
  tethers: ['positions', 'anchors'],
} satisfies Record<string, PartitionBuffer[]>;
type EntryPoint = keyof typeof ENTRY_POINTS;

/** Splats links, pins and tethers into the count buffer. A pipeline is created when a scene first needs it. */
export class LineKernels {
  private readonly kernelFor: (entryPoint: EntryPoint) => { kernel: DrawKernel; groups: PartitionBindGroups };

  constructor(device: GPUDevice, shader: Shader, bindings: Bindings, constants: Record<string, number>) {
    this.kernelFor = (entryPoint) =>
      cached(this, entryPoint, () => {
        const kernel = new DrawKernel(device, shader, bindings, { entryPoint, constants });
        return { kernel, groups: new PartitionBindGroups(device, kernel.pipeline, ENTRY_POINTS[entryPoint]) };
      });
  }

  splat(pass: GPUComputePassEncoder, simulation: GpuSimulation, partition: Partition): void {
    const body = simulation.scene.bodies[partition.bodyIndex]!;
    const dispatch = (entryPoint: EntryPoint, threads = partition.count): void => {
      const { kernel, groups } = this.kernelFor(entryPoint);
      pass.setBindGroup(1, groups.get(simulation, partition));
      kernel.dispatch(pass, Math.ceil(threads / DRAW_CONSTANTS.LINE_WORKGROUP_SIZE));
    };
    const topology = topologyOf(body);
    if (topology?.name === 'chain') dispatch('ropes');
    // A listed body needs no markers for its pins, since all its particles are drawn as points.
    if (definitionOf(body).pins && !isListed(body)) dispatch('pins');
    if (topology?.listed) dispatch('links', topology.linkCount);
    if (showsTethers(body)) dispatch('tethers');
  }
}
