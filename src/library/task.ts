import type { TaskOptions as Progress } from '../core/task.ts';
import type { Backend } from '../simulation/backend.ts';
import { refuse, requireFunction, requireKeys } from './arguments.ts';
import { openBackend, OPTION_KEYS } from './backends.ts';
import type { TaskOptions } from './laboratory-types.ts';
import { WarningReporter } from './warning-reporter.ts';

/** A long computation with the user's options: its backend, progress, cancellation and warnings. */
export class Task {
  readonly reporter: WarningReporter;
  private readonly options: TaskOptions;

  constructor(options: TaskOptions, furtherKeys: readonly string[] = []) {
    requireKeys('options', options, [...OPTION_KEYS, 'signal', 'onProgress', ...furtherKeys]);
    const { signal, onProgress } = options;
    if (signal !== undefined && !(signal instanceof AbortSignal))
      refuse('options.signal', signal, 'an AbortSignal');
    requireFunction('options.onProgress', onProgress);
    this.reporter = new WarningReporter(options);
    this.options = { ...options };
  }

  /** Opens the backend for the duration of `work`. `automatic` is what `auto` stands for. */
  async run<Result>(
    work: (backend: Backend, progress: Progress) => Promise<Result>,
    automatic: 'auto' | 'gpu' = 'auto',
  ): Promise<Result> {
    const { signal, onProgress, device, backend = 'auto' } = this.options;
    signal?.throwIfAborted();
    const handle = await openBackend({ device, backend: backend === 'auto' ? automatic : backend });
    try {
      const result = await work(handle.backend, { signal, onProgress });
      onProgress?.(1);
      return result;
    } finally {
      handle.close();
    }
  }
}
