import source from '../../../shaders/kernels/write.wgsl?raw';
import { lowPart } from '../../core/float-bits.ts';
import { chunks } from '../../core/ranges.ts';
import type { NewStates } from '../../simulation/new-states.ts';
import { bindBuffers, bindGroupLayoutsOf } from '../device/bind-group-layouts.ts';
import type { GpuContext } from '../device/context.ts';
import { StructArray } from '../device/struct-array.ts';
import { Uniform } from '../device/uniform.ts';
import { addShaderFiles, computePipeline, loadShader, type Shader } from '../shaders/loader.ts';
import type { GpuSimulation } from '../simulation.ts';
import type { Partition } from './partition.ts';

addShaderFiles({ 'shaders/kernels/write.wgsl': source });

/** The rows of one upload, which take 3 MiB. */
const ROWS_PER_WRITE = 65_536;

async function loadWriter(
  gpu: GpuContext,
  { specialisation }: Partition,
): Promise<[Shader, GPUComputePipeline]> {
  const { conditions, constants, generated } = specialisation;
  const shader = await loadShader(gpu, { root: 'kernels/write', conditions, constants, generated });
  const { particles, formulaOutput } = bindGroupLayoutsOf(gpu);
  const layout = gpu.device.createPipelineLayout({ bindGroupLayouts: [particles, formulaOutput] });
  return [shader, await computePipeline(gpu, shader, layout)];
}

/**
 * Compiles shaders/kernels/write.wgsl for a simulation, and returns the function that runs it. That function submits
 * everything at once, so no step or frame sees a part of the change.
 */
export async function prepareWriting(
  gpu: GpuContext,
  simulation: GpuSimulation,
): Promise<(states: NewStates) => void> {
  const { device } = gpu;
  const { store, partitions, constraintSolvers } = simulation;
  const { workgroupSize, maxWorkgroups } = store.tuning;
  const writers = await Promise.all(partitions.map((partition) => loadWriter(gpu, partition)));

  return (states) => {
    if (states.count === 0) return;
    const { structs, uniforms } = writers[0]![0].layouts();
    const size = Math.min(states.count, ROWS_PER_WRITE, maxWorkgroups * workgroupSize);
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
    const buffer = device.createBuffer({ label: 'new states', size: size * structs.NewState!.size, usage });
    const args = new Uniform(device, 'write', uniforms.args!);
    const bindGroup = bindBuffers(gpu, 'formulaOutput', [buffer, args.buffer]);
    const positionLow = simulation.scene.precision === 'extended' && states.position.map(lowPart);
    for (const { partition, firstSlot, count } of [...chunks(states, size)].flatMap((chunk) =>
      store.slotsOf(chunk),
    )) {
      const rows = new StructArray(structs.NewState!, count);
      const firstRow = partition.firstId + firstSlot - states.firstId;
      rows.writeMember('position', states.position, 3, firstRow);
      rows.writeMember('velocity', states.velocity, 3, firstRow);
      if (positionLow) rows.writeMember('positionLow', positionLow, 3, firstRow);
      device.queue.writeBuffer(buffer, 0, rows.words);
      args.write({ firstSlot, count, stepsTaken: simulation.steps });

      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass({ label: 'write' });
      pass.setPipeline(writers[partitions.indexOf(partition)]![1]);
      pass.setBindGroup(0, partition.bindGroup);
      pass.setBindGroup(1, bindGroup);
      pass.dispatchWorkgroups(Math.ceil(count / workgroupSize));
      pass.end();
      // A held particle would otherwise return to where it was last sent.
      const goals = constraintSolvers.get(partition)?.goals;
      const goalBytes = (goals?.size ?? 0) / partition.count;
      if (goals) encoder.clearBuffer(goals, firstSlot * goalBytes, count * goalBytes);
      device.queue.submit([encoder.finish()]);
    }
    for (const temporary of [buffer, args.buffer]) temporary.destroy();
    simulation.noteWritten();
  };
}
