import { bindBuffers } from './bind-group-layouts.ts';
import type { GpuContext } from './context.ts';

/** A buffer that kernels write as group 1, with a staging buffer to read it through. */
export class Readback {
  readonly bindGroup: GPUBindGroup;
  readonly size: number;
  private readonly gpu: GpuContext;
  private readonly output: GPUBuffer;
  private readonly staging: GPUBuffer;

  constructor(gpu: GpuContext, label: string, size: number) {
    const { device } = gpu;
    const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    this.gpu = gpu;
    this.size = size;
    this.output = device.createBuffer({ label, size, usage: STORAGE | COPY_SRC | COPY_DST });
    this.staging = device.createBuffer({ label, size, usage: MAP_READ | COPY_DST });
    this.bindGroup = bindBuffers(gpu, 'output', [this.output]);
  }

  /** Calls `use` with what the submitted kernels wrote, and leaves the buffer zeroed for the next ones. */
  async take<Result>(use: (bytes: ArrayBuffer) => Result): Promise<Result> {
    const { device } = this.gpu;
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(this.output, 0, this.staging, 0, this.output.size);
    encoder.clearBuffer(this.output);
    device.queue.submit([encoder.finish()]);
    try {
      return use(await this.gpu.mapped(this.staging));
    } finally {
      this.staging.unmap();
    }
  }

  destroy(): void {
    this.output.destroy();
    this.staging.destroy();
  }
}

/** Fills each array from its buffer, all as they are after the work submitted so far. */
export async function copyOut(
  gpu: GpuContext,
  copies: readonly { source: GPUBuffer; offset: number; words: Uint32Array }[],
): Promise<void> {
  const { device } = gpu;
  let size = 0;
  const starts = copies.map(({ words }) => (size += words.byteLength) - words.byteLength);
  const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
  const staging = device.createBuffer({ label: 'copy', size, usage });
  const encoder = device.createCommandEncoder();
  for (const [at, { source, offset, words }] of copies.entries())
    encoder.copyBufferToBuffer(source, offset, staging, starts[at]!, words.byteLength);
  device.queue.submit([encoder.finish()]);
  try {
    const bytes = await gpu.mapped(staging);
    for (const [at, { words }] of copies.entries())
      words.set(new Uint32Array(bytes, starts[at], words.length));
  } finally {
    staging.destroy();
  }
}

/** The pool's limits: the bytes of one readback, and their number. */
const MAX_POOLED_BYTES = 2 ** 17;
const MAX_POOLED = 4;

/** A pool of a few small readbacks, so that what the page reads at every frame allocates nothing. */
export class ReadbackPool {
  private readonly gpu: GpuContext;
  private readonly spare: Readback[] = [];
  private destroyed = false;

  constructor(gpu: GpuContext) {
    this.gpu = gpu;
  }

  /** `submit` is called at once, to have kernels write `size` bytes. `use` gets the bytes when they are ready. */
  async read<Result>(
    size: number,
    submit: (output: Readback) => void,
    use: (bytes: ArrayBuffer) => Result,
  ): Promise<Result> {
    const { spare } = this;
    const kept = spare.findIndex((readback) => readback.size === size);
    const readback = kept < 0 ? new Readback(this.gpu, 'readback', size) : spare.splice(kept, 1)[0]!;
    try {
      submit(readback);
      return await readback.take(use);
    } finally {
      if (this.destroyed || size > MAX_POOLED_BYTES) readback.destroy();
      else if (spare.push(readback) > MAX_POOLED) spare.shift()!.destroy();
    }
  }

  destroy(): void {
    this.destroyed = true;
    for (const readback of this.spare.splice(0)) readback.destroy();
  }
}
