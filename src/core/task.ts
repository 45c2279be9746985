/** Cancellation and progress for a long task. */
export interface TaskOptions {
  /** Once this is aborted, the task rejects with its reason. */
  signal?: AbortSignal;
  /** Receives the fraction of the task that is done, from 0 to 1. */
  onProgress?: (fraction: number) => void;
}

/** Options for the part of a task between two fractions of its progress. */
export function subtask({ signal, onProgress }: TaskOptions, from: number, to: number): TaskOptions {
  return { signal, onProgress: (fraction) => onProgress?.(from + fraction * (to - from)) };
}
