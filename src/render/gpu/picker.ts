import { cached } from '../../core/cache.ts';
import type { GpuContext } from '../../gpu/device/context.ts';
import { StructArray } from '../../gpu/device/struct-array.ts';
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
import { bindGroupOf, queryLayoutOf } from './bind-groups.ts';

/** The most threads that search one partition. Each returns one candidate. */
const PICK_THREADS = 2048;
const WORKGROUP_SIZE = 64;

function decodeCandidates(candidates: StructArray, firstId: number, isAnchor: boolean): PickHit[] {
  const { floats, words, length } = candidates;
  return Array.from({ length }, (_, index) => index).flatMap((index) => {
    const slot = words[candidates.at(index, 'slotPlusOne')]! - 1;
    if (slot < 0) return [];
    const start = candidates.at(index, 'position');
    return {
      id: firstId + slot,
      isAnchor,
      position: [...floats.subarray(start, start + 3)] as Vector,
      score: floats[candidates.at(index, 'score')]!,
    };
  });
}

/** Finds what is under the pointer, without reading the particles back. */
export async function pickOnGpu(
  gpu: GpuContext,
  simulation: GpuSimulation,
  query: PickQuery,
): Promise<PickHit | undefined> {
  const { device } = gpu;
  const { module, layouts } = await loadShader(gpu, {
    root: 'draw/pick',
    constants: { PICK_THREADS: `${PICK_THREADS}u`, WORKGROUP_SIZE: `${WORKGROUP_SIZE}u` },
  });
  const pipelineFor = (isAnchor: boolean): GPUComputePipeline =>
    cached(module, String(isAnchor), () =>
      device.createComputePipeline({
        layout: queryLayoutOf(gpu),
        compute: { module, entryPoint: isAnchor ? 'pickAnchor' : 'pickParticle' },
      }),
    );
  // The scene may have changed while the shader compiled.
  if (simulation.disposed) return undefined;

  const uniform = cached(module, 'query', () => new Uniform(device, 'query', layouts().uniforms.query!));
  const { viewProjection, position, radius, includesGenerated } = query;
  uniform.write({
    viewProjection: [...viewProjection],
    position,
    inverseRadius: radius.map((value) => 1 / value),
    ...PICK_WEIGHTS,
  });
  const layout = layouts().structs.Candidate!;
  const search = (
    buffer: GPUBuffer,
    firstId: number,
    count: number,
    isAnchor: boolean,
  ): Promise<PickHit[]> => {
    const workgroups = Math.ceil(Math.min(count, PICK_THREADS) / WORKGROUP_SIZE);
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
      (bytes) => decodeCandidates(new StructArray(layout, bytes), firstId, isAnchor),
    );
  };
  const searches = simulation.partitions.flatMap(({ bodyIndex, positions, anchors, firstId, count }) => {
    const body = simulation.scene.bodies[bodyIndex]!;
    if (!isGrabbable(body, includesGenerated)) return [];
    return [
      search(positions, firstId, count, false),
      ...(showsTethers(body) ? [search(anchors, firstId, count, true)] : []),
    ];
  });
  return bestPick((await Promise.all(searches)).flat());
}
