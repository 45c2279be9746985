import type { Watch } from '../simulation/flights.ts';
import type { GpuContext } from './context.ts';
import { layoutsOf } from './kernels.ts';
import { stepsPerDispatch, submissions } from './schedule.ts';
import type { GpuSimulation } from './simulation.ts';
import type { Tuning } from './tuning.ts';

/** Most flights that end at all end early, so the first rounds are short. Each later one adds half as much again. */
const FIRST_ROUND_STEPS = 128;
/** Once few are left, a round costs little, and several are queued for each wait. */
const MOST_ROUNDS_AHEAD = 96;

/** The list in live.wgsl, and the means to read its length. */
class LiveList {
  readonly bindGroup: GPUBindGroup;
  private readonly device: GPUDevice;
  private readonly buffer: GPUBuffer;

  constructor(gpu: GpuContext, capacity: number) {
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    this.device = gpu.device;
    this.buffer = gpu.device.createBuffer({
      label: 'live',
      size: 4 + 4 * capacity,
      usage: STORAGE | COPY_SRC | COPY_DST,
    });
    this.bindGroup = gpu.device.createBindGroup({
      layout: layoutsOf(gpu).output,
      entries: [{ binding: 0, resource: { buffer: this.buffer } }],
    });
  }

  clear(): void {
    this.device.queue.writeBuffer(this.buffer, 0, Uint32Array.of(0));
  }

  /** As it is after the work submitted so far. */
  async length(): Promise<number> {
    const staging = this.device.createBuffer({
      size: 4,
      usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
    });
    const encoder = this.device.createCommandEncoder();
    encoder.copyBufferToBuffer(this.buffer, 0, staging, 0, 4);
    this.device.queue.submit([encoder.finish()]);
    try {
      await Promise.all([staging.mapAsync(GPUMapMode.READ), this.device.queue.onSubmittedWorkDone()]);
      return new Uint32Array(staging.getMappedRange())[0]!;
    } finally {
      staging.destroy();
    }
  }

  destroy(): void {
    this.buffer.destroy();
  }
}

/**
 * Steps a simulation of one partition in rounds, each over the flights that are left. The host sizes its
 * dispatches by an earlier count, which can only be too high, so the GPU never waits for it.
 */
export async function flyToTheEnd(
  gpu: GpuContext,
  tuning: Tuning,
  simulation: GpuSimulation,
  lastStep: number,
  { signal, onProgress }: Watch,
): Promise<void> {
  const partition = simulation.partitions[0]!;
  const live = await gpu.allocating('a list of flights', () => new LiveList(gpu, partition.count));
  const queued: { work: number; done: Promise<unknown> }[] = [];
  const enqueue = async (work: number, done: Promise<unknown>): Promise<void> => {
    // A failure is reported by whichever wait meets it first.
    done.catch(() => undefined);
    queued.push({ work, done });
    const mostWork = tuning.submissionsInFlight * tuning.submissionWork;
    while (queued.length > MOST_ROUNDS_AHEAD || queued.reduce((sum, each) => sum + each.work, 0) > mostWork)
      await queued.shift()!.done;
    gpu.requireHealthy();
    signal?.throwIfAborted();
  };

  let left = partition.count;
  let worked = 0;
  try {
    for (let firstStep = 0; firstStep < lastStep && left > 0;) {
      const steps = Math.min(
        lastStep - firstStep,
        Math.max(FIRST_ROUND_STEPS, firstStep >> 1),
        stepsPerDispatch(left, tuning),
      );
      live.clear();
      for (const dispatches of submissions([partition], 0, tuning))
        simulation.submit('compact', dispatches, { firstStep }, live);
      const [before, remaining] = [worked, lastStep - firstStep];
      const counted = live.length().then((length) => {
        left = Math.min(left, length);
        onProgress?.(before / (before + length * remaining) || 0);
      });
      await enqueue(partition.count, counted);

      for (const [dispatch] of submissions([{ count: left }], steps, tuning)) {
        simulation.submit('fly', [{ ...dispatch!, partition }], { firstStep, steps }, live);
        await enqueue(dispatch!.count * steps, gpu.device.queue.onSubmittedWorkDone());
      }
      worked += left * steps;
      firstStep += steps;
    }
  } finally {
    await Promise.allSettled(queued.map(({ done }) => done));
    live.destroy();
  }
}
