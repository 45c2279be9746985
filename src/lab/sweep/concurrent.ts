import type { TaskOptions } from '../../core/task.ts';

/**
 * Runs up to `most` jobs at once, and yields their results in order. However it ends, none is left running.
 * Their progress is reported as that of the whole.
 */
export async function* runConcurrently<Result>(
  jobs: readonly ((watch: TaskOptions) => Promise<Result>)[],
  most: number,
  { signal, onProgress }: TaskOptions,
): AsyncGenerator<Result> {
  const stop = new AbortController();
  const passOn = (): void => stop.abort(signal!.reason);
  const running: Promise<Result>[] = [];
  let [started, progress] = [0, 0];

  function startNext(): void {
    let own = 0;
    const report = (share: number): void => {
      if (share <= own || stop.signal.aborted) return;
      progress += share - own;
      own = share;
      onProgress?.(Math.min(1, progress / jobs.length));
    };
    const result = jobs[started++]!({ signal: stop.signal, onProgress: report }).then((value) => {
      report(1);
      return value;
    });
    // A failure is thrown in its turn, after the results before it.
    result.catch(() => undefined);
    running.push(result);
  }

  signal?.addEventListener('abort', passOn);
  try {
    while (started < jobs.length || running.length > 0) {
      signal?.throwIfAborted();
      while (started < jobs.length && running.length < most) startNext();
      yield await running.shift()!;
    }
  } finally {
    signal?.removeEventListener('abort', passOn);
    stop.abort();
    await Promise.allSettled(running);
  }
}
