// Reads back which colours the last frame gave the particles, without copying the particles.
import { cached } from '../../core/cache.ts';
import type { GpuContext } from '../../gpu/device/context.ts';
import { StructArray } from '../../gpu/device/struct-array.ts';
import { loadShader } from '../../gpu/shaders/loader.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import { MAX_CHANNELS, MAX_LISTED_CHANNELS, type ChannelReading } from '../palettes.ts';
import { bindGroupOf, queryLayoutOf } from './bind-groups.ts';
import type { Renderer } from './renderer.ts';

const WORKGROUP_SIZE = 64;
const MAX_WORKGROUPS = 256;

/**
 * `count` gives the number of drawn particles in each channel, and `list` the channel of each of the first particles.
 * The result is undefined if the renderer has yet to draw the simulation.
 */
export async function readChannels(
  gpu: GpuContext,
  renderer: Renderer,
  simulation: GpuSimulation,
  entryPoint: 'count' | 'list',
): Promise<ChannelReading | undefined> {
  const { device } = gpu;
  const numbers = { WORKGROUP_SIZE, MAX_CHANNELS, MAX_LISTED: MAX_LISTED_CHANNELS };
  const { module, layouts } = await loadShader(gpu, {
    root: 'draw/channels',
    constants: Object.fromEntries(Object.entries(numbers).map(([name, value]) => [name, `${value}u`])),
  });
  const drawn = renderer.channelsDrawn(simulation);
  if (!drawn || simulation.disposed) return undefined;
  const { colouring, colourBy, frame } = drawn;
  const pipeline = cached(module, `${entryPoint} ${colourBy}`, () =>
    device.createComputePipeline({
      layout: queryLayoutOf(gpu),
      compute: { module, entryPoint, constants: { COLOUR_BY: colourBy } },
    }),
  );
  const layout = layouts().structs.Channels!;
  const counts = entryPoint === 'count';
  return simulation.store.readbacks.read(
    layout.size,
    (output) => {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass({ label: 'channels' });
      pass.setPipeline(pipeline);
      pass.setBindGroup(1, output.bindGroup);
      for (const { bodyIndex, painted, positions, count } of simulation.partitions) {
        if (counts && simulation.scene.bodies[bodyIndex]!.hidden) continue;
        const buffer = painted ?? positions;
        pass.setBindGroup(0, bindGroupOf(device, pipeline, 0, [{ buffer: frame }, { buffer }]));
        pass.dispatchWorkgroups(counts ? Math.min(Math.ceil(count / WORKGROUP_SIZE), MAX_WORKGROUPS) : 1);
      }
      pass.end();
      device.queue.submit([encoder.finish()]);
    },
    (bytes) => {
      const result = new StructArray(layout, bytes);
      const values = counts
        ? result.words.subarray(result.at(0, 'counts')).subarray(0, MAX_CHANNELS)
        : result.floats.subarray(result.at(0, 'listed')).subarray(0, simulation.count);
      return { colouring, values: [...values] };
    },
  );
}
