import type { StructDefinition } from 'webgpu-utils';
import { cached } from '../../core/cache.ts';
import { bindGroupLayoutsOf } from '../../gpu/device/bind-group-layouts.ts';
import type { GpuContext } from '../../gpu/device/context.ts';
import { Uniform } from '../../gpu/device/uniform.ts';
import { loadShader } from '../../gpu/shaders/loader.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import type { Vector } from '../../scene/fields.ts';
import {
  bestPick,
  isGrabbable,
  PICK_WEIGHTS,
  showsTethers,
  type PickHit,
  type PickQuery,
} from '../picking.ts';
import { bindGroupOf } from './passes.ts';

const PICKERS = 2048;
const WORKGROUP_SIZE = 64;

function candidatesIn(
  bytes: ArrayBuffer,
  layout: StructDefinition,
  firstId: number,
  isAnchor: boolean,
): PickHit[] {
  const { position, score, slotPlusOne } = layout.fields;
  return Array.from({ length: bytes.byteLength / layout.size }, (_, at) => at * layout.size).flatMap(
    (base) => {
      const slot = new Uint32Array(bytes, base + slotPlusOne!.offset, 1)[0]! - 1;
      if (slot < 0) return [];
      return {
        id: firstId + slot,
        isAnchor,
        position: [...new Float32Array(bytes, base + position!.offset, 3)] as Vector,
        score: new Float32Array(bytes, base + score!.offset, 1)[0]!,
      };
    },
  );
}

/** Finds what is under the pointer, without reading the particles back. */
export async function pickOnGpu(
  gpu: GpuContext,
  simulation: GpuSimulation,
  pointer: PickQuery,
): Promise<PickHit | undefined> {
  const { device } = gpu;
  const { module, layouts } = await loadShader(gpu, {
    root: 'draw/pick',
    constants: { PICKERS: `${PICKERS}u` },
  });
  const pipelineFor = (isAnchor: boolean): GPUComputePipeline =>
    cached(module, String(isAnchor), () => {
      const entries = (['uniform', 'read-only-storage'] as const).map((type, binding) => ({
        binding,
        visibility: GPUShaderStage.COMPUTE,
        buffer: { type },
      }));
      const bindGroupLayouts = [device.createBindGroupLayout({ entries }), bindGroupLayoutsOf(gpu).output];
      return device.createComputePipeline({
        layout: device.createPipelineLayout({ bindGroupLayouts }),
        compute: { module, constants: { ANCHORS: Number(isAnchor) } },
      });
    });
  // The scene may have changed while the shader compiled.
  if (simulation.disposed) return undefined;

  const uniform = cached(
    module,
    'pointer',
    () => new Uniform(device, 'pointer', layouts().uniforms.pointer!),
  );
  const { viewProjection, position: place, radius: reach, includesGenerated: grabsClouds } = pointer;
  uniform.write({
    viewProjection: [...viewProjection],
    place,
    inverseReach: reach.map((value) => 1 / value),
    ...PICK_WEIGHTS,
  });
  const layout = layouts().structs.Candidate!;
  const search = (
    buffer: GPUBuffer,
    firstId: number,
    count: number,
    isAnchor: boolean,
  ): Promise<PickHit[]> => {
    const workgroups = Math.ceil(Math.min(count, PICKERS) / WORKGROUP_SIZE);
    return simulation.store.readbacks.read(
      workgroups * WORKGROUP_SIZE * layout.size,
      (output) => {
        const pipeline = pipelineFor(isAnchor);
        const encoder = device.createCommandEncoder();
        const pass = encoder.beginComputePass({ label: 'pick' });
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bindGroupOf(device, pipeline, 0, [{ buffer: uniform.buffer }, { buffer }]));
        pass.setBindGroup(1, output.bindGroup);
        pass.dispatchWorkgroups(workgroups);
        pass.end();
        device.queue.submit([encoder.finish()]);
      },
      (bytes) => candidatesIn(bytes, layout, firstId, isAnchor),
    );
  };
  const searches = simulation.partitions.flatMap(
    ({ bodyIndex, positions: places, anchors, firstId, count }) => {
      const body = simulation.scene.bodies[bodyIndex]!;
      if (!isGrabbable(body, grabsClouds)) return [];
      return [
        search(places, firstId, count, false),
        ...(showsTethers(body) ? [search(anchors, firstId, count, true)] : []),
      ];
    },
  );
  return bestPick((await Promise.all(searches)).flat());
}
