import { cached } from '../../core/cache.ts';
import type { TaskOptions } from '../../core/task.ts';
import type { GpuContext } from '../device/context.ts';
import { copyOut } from '../device/readback.ts';
import type { Tuning } from '../device/tuning.ts';
import { stepsPerDispatch, submissions } from '../particles/schedule.ts';
import { layoutsOf } from '../shaders/kernels.ts';
import type { GpuSimulation } from '../simulation.ts';
import { WorkQueue } from './work-queue.ts';

/** Most flights that end at all end early, so the first rounds are short. Each later one adds half as much again. */
const FIRST_ROUND_STEPS = 128;
/** Once few are left, a round costs little, and several are queued for each wait. */
const MOST_ROUNDS_AHEAD = 96;

/** The list in live.wgsl, and the means to read its length. */
class LiveList {
  readonly bindGroup: GPUBindGroup;
  private readonly gpu: GpuContext;
  private readonly buffer: GPUBuffer;

  constructor(gpu: GpuContext, capacity: number) {
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    this.gpu = gpu;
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
    this.gpu.device.queue.writeBuffer(this.buffer, 0, Uint32Array.of(0));
  }

  /** As it is after the work submitted so far. */
  async length(): Promise<number> {
    const words = new Uint32Array(1);
    await copyOut(this.gpu, [{ source: this.buffer, offset: 0, words }]);
    return words[0]!;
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
  { signal, onProgress }: TaskOptions,
): Promise<void> {
  const partition = simulation.partitions[0]!;
  const backlog = cached(gpu, 'backlog', () => new WorkQueue());
  const rank = backlog.nextRank();
  const live = await gpu.allocating('a list of flights', () => new LiveList(gpu, partition.count));
  const queued: Promise<unknown>[] = [];
  const enqueue = async (work: number, submit: () => Promise<unknown>): Promise<void> => {
    const share = work / (tuning.submissionsInFlight * tuning.submissionWork);
    const { done } = await backlog.add(rank, share, () => {
      gpu.requireHealthy();
      signal?.throwIfAborted();
      return submit();
    });
    if (queued.push(done) > MOST_ROUNDS_AHEAD) await queued.shift();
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
      const [before, remaining, task] = [worked, lastStep - firstStep, { firstStep, steps }];
      const count = (length: number): void => {
        left = Math.min(left, length);
        onProgress?.(before / (before + length * remaining) || 0);
      };
      await enqueue(partition.count, () => {
        live.clear();
        for (const dispatches of submissions([partition], 0, tuning))
          simulation.submit('compact', dispatches, { ...task, steps: 0 }, live);
        return live.length().then(count);
      });

      for (const [dispatch] of submissions([{ count: left }], steps, tuning)) {
        await enqueue(dispatch!.count * steps, () => {
          simulation.submit('fly', [{ ...dispatch!, partition }], task, live);
          return gpu.device.queue.onSubmittedWorkDone();
        });
      }
      worked += left * steps;
      firstStep += steps;
    }
    await Promise.all(queued);
  } finally {
    await Promise.allSettled(queued);
    live.destroy();
  }
}
