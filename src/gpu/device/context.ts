/** There is no WebGPU adapter to compute on. */
export class NoAdapterError extends Error {
  override name = 'NoAdapterError';
}

/** The device's memory has run out. The device itself is still sound. */
export class OutOfMemoryError extends Error {}

/** How long a failed read waits to hear that the device was lost, in ms. */
const LOSS_NOTICE_MS = 100;

const SOFTWARE_NAMES = /swiftshader|llvmpipe|lavapipe|software|basic render/i;

/** A device, what is known of its adapter, and its first failure. */
export class GpuContext {
  readonly device: GPUDevice;
  readonly adapter: string;
  readonly hardware: boolean;
  /** Resolves at the first uncaptured error or loss of the device. */
  readonly failed: Promise<Error>;
  private failure: Error | undefined;

  /** The uncaptured errors of a `borrowed` device may be its owner's, and do not count. */
  constructor(device: GPUDevice, { borrowed = false } = {}) {
    const { vendor, architecture, description, isFallbackAdapter } = device.adapterInfo;
    const names = `${vendor} ${architecture} ${device.adapterInfo.device} ${description}`;
    // Dawn gives the model as a slug, and Deno gives PCI numbers. Browsers mostly give only the architecture.
    const [maker, slug] = [vendor, device.adapterInfo.device].map((text) => text.replace(/^\d+$/, '')) as [
      string,
      string,
    ];
    const model = slug.replaceAll('-', ' ').trim() || description || architecture;
    const name = (model.toLowerCase().startsWith(maker) ? model : `${maker} ${model}`).trim();
    this.device = device;
    this.hardware = !isFallbackAdapter && !SOFTWARE_NAMES.test(names);
    this.adapter = /swiftshader/i.test(names) ? 'SwiftShader' : name || 'unnamed adapter';
    this.failed = new Promise((resolve) => {
      const fail = (message: string): void => resolve((this.failure ??= new Error(message)));
      if (!borrowed)
        device.addEventListener('uncapturederror', ({ error }) =>
          fail(`The GPU reported an error: ${error.message}`),
        );
      void device.lost.then(({ message }) => fail(`The GPU device was lost: ${message}`));
    });
  }

  /** A lost device goes on resolving promises, so every result is checked with this before it is believed. */
  requireHealthy(): void {
    if (this.failure) throw this.failure;
  }

  async idle(): Promise<void> {
    await this.device.queue.onSubmittedWorkDone();
    this.requireHealthy();
  }

  /** The one wait that a lost device must fail, so every result passes through it. The caller unmaps. */
  async mapped(staging: GPUBuffer): Promise<ArrayBuffer> {
    try {
      // The queue's wait is the one that Node spends asleep.
      await Promise.all([staging.mapAsync(GPUMapMode.READ), this.device.queue.onSubmittedWorkDone()]);
      this.requireHealthy();
      return staging.getMappedRange();
    } catch (error) {
      // The mapping's own error names no cause, and Chromium tells of a loss only once the queue has drained.
      await this.device.queue.onSubmittedWorkDone().catch(() => undefined);
      const unexplained = new Promise((resolve) => setTimeout(resolve, LOSS_NOTICE_MS, error));
      throw await Promise.race([this.failed, unexplained]);
    }
  }

  /** Firefox has answered even an idle queue only after 100 ms. */
  async roundTripMs(): Promise<number> {
    await this.idle();
    const began = performance.now();
    await this.idle();
    return performance.now() - began;
  }

  /** Runs `allocate`, and throws if the device had no room for what it created. */
  async allocating<Result>(what: string, allocate: () => Result): Promise<Result> {
    this.device.pushErrorScope('out-of-memory');
    // What is built on a failed buffer fails too, and must not count against the device.
    this.device.pushErrorScope('validation');
    let result: Result;
    let scopes: Promise<(GPUError | null)[]>;
    try {
      result = allocate();
    } finally {
      scopes = Promise.all([this.device.popErrorScope(), this.device.popErrorScope()]);
    }
    const [invalid, outOfMemory] = await scopes;
    if (outOfMemory) throw new OutOfMemoryError(`The GPU has no room for ${what}.`);
    if (invalid) throw new Error(`The GPU refused ${what}: ${invalid.message}`);
    return result;
  }
}

/** Opens a device with WebGPU's default limits and no optional features. */
export async function openGpu(gpu: GPU): Promise<GpuContext> {
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new NoAdapterError('No WebGPU adapter was found.');
  return new GpuContext(await adapter.requestDevice());
}
