import { chunks } from '../../core/ranges.ts';
import type { Tuning } from '../device/tuning.ts';
import type { Slots } from '../shaders/kernels.ts';

/** Loading, storing and handling events costs a dispatch about as much as this many steps. */
const STEPS_OF_OVERHEAD = 4;

export interface Dispatch<Part> extends Slots {
  partition: Part;
}

/** The most steps that the work limit allows while a dispatch still fills the adapter. */
export function stepsPerDispatch(
  count: number,
  { submissionWork, fullDispatch, maxStepsPerDispatch }: Tuning,
): number {
  const affordable = Math.floor(submissionWork / Math.min(Math.max(count, 1), fullDispatch));
  return Math.max(1, Math.min(affordable, maxStepsPerDispatch));
}

/**
 * Covers every particle exactly once with dispatches, grouped into submissions. Each submission is within
 * the work limit and names a partition at most once.
 */
export function* submissions<Part extends { count: number }>(
  partitions: readonly Part[],
  steps: number,
  { submissionWork, maxWorkgroups, workgroupSize }: Tuning,
): Generator<Dispatch<Part>[]> {
  const affordable = Math.floor(submissionWork / Math.max(steps, STEPS_OF_OVERHEAD));
  const capacity = Math.max(1, Math.min(affordable, maxWorkgroups * workgroupSize));
  let open: Dispatch<Part>[] = [];
  let used = 0;
  for (const partition of partitions) {
    for (const { firstId: firstSlot, count } of chunks({ firstId: 0, count: partition.count }, capacity)) {
      // Every chunk but a partition's last is full, so two of one partition never fit together.
      if (used + count > capacity) {
        yield open;
        open = [];
        used = 0;
      }
      open.push({ partition, firstSlot, count });
      used += count;
    }
  }
  if (open.length > 0) yield open;
}
