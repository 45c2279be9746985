import type { Partition } from '../../gpu/particles/partition.ts';
import type { Shader } from '../../gpu/shaders/loader.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { definitionOf, isListed, topologyOf } from '../../scene/bodies/index.ts';
import { showsTethers } from '../picking.ts';
import { BodyGroups, ComputeStage, DRAW_CONSTANTS, type Resources } from './passes.ts';

type Stroke = 'ropes' | 'listed' | 'pins' | 'tethers';

/** The members of group 1 in body.wgsl that each entry point reads. */
const BINDINGS: Record<Stroke, number[]> = { ropes: [0, 1], listed: [0, 1, 2], pins: [0], tethers: [0, 3] };

/** Adds links, pins and tethers to the cloud's counts. A pipeline is made when a scene first needs it. */
export class Strokes {
  private readonly stages = new Map<Stroke, { stage: ComputeStage; groups: BodyGroups }>();
  private readonly stageFor: (stroke: Stroke) => { stage: ComputeStage; groups: BodyGroups };

  constructor(device: GPUDevice, shader: Shader, resources: Resources, constants: Record<string, number>) {
    this.stageFor = (entryPoint) => {
      const stage = new ComputeStage(device, shader, resources, { entryPoint, constants });
      return { stage, groups: new BodyGroups(device, stage.pipeline, BINDINGS[entryPoint]) };
    };
  }

  count(pass: GPUComputePassEncoder, simulation: GpuSimulation, partition: Partition): void {
    const body = simulation.scene.bodies[partition.bodyIndex]!;
    const run = (stroke: Stroke, threads = partition.count): void => {
      if (!this.stages.has(stroke)) this.stages.set(stroke, this.stageFor(stroke));
      const { stage, groups } = this.stages.get(stroke)!;
      pass.setBindGroup(1, groups.of(simulation, partition));
      stage.run(pass, Math.ceil(threads / DRAW_CONSTANTS.STROKE_WORKGROUP_SIZE));
    };
    const topology = topologyOf(body);
    if (topology?.name === 'chain') run('ropes');
    // This pass marks pinned and held particles. Listed ones are drawn as points anyway.
    if (definitionOf(body).pins && !isListed(body)) run('pins');
    if (topology?.listed) run('listed', topology.linkCount);
    if (showsTethers(body)) run('tethers');
  }
}
