import { chunks } from '../../core/ranges.ts';
import type { FateCounts } from '../../simulation/fates.ts';
import type { Snapshot } from '../../simulation/snapshot.ts';
import type { Readback, Readbacks } from '../device/readback.ts';
import type { Tuning } from '../device/tuning.ts';
import { decodeCensus, decodeReports } from './decode.ts';
import { slotsOf, type Partition, type Task } from './partition.ts';
import { submissions, type Dispatch } from './schedule.ts';

/** 4 MiB of reports. */
const REPORTS_PER_READ = 65_536;

interface Inspected {
  count: number;
  steps: number;
  partitions: readonly Partition[];
  readbacks: Readbacks;
  submit(kernel: 'census' | 'report', dispatches: Dispatch<Partition>[], task: Task, output: Readback): void;
}

export async function takeCensus(simulation: Inspected, tuning: Tuning): Promise<FateCounts> {
  const { partitions, readbacks, count, steps } = simulation;
  const layout = partitions[0]?.kernels.census!.shader.layouts().structs.Totals;
  if (!layout)
    return { fates: { flying: 0, landed: 0, escaped: 0, invalid: 0 }, moving: 0, particleSteps: 0 };
  return readbacks.read(
    layout.size,
    (totals) => {
      for (const dispatches of submissions(partitions, 0, tuning))
        simulation.submit('census', dispatches, {}, totals);
    },
    (bytes) => decodeCensus(bytes, layout, count, steps),
  );
}

/** Everything is submitted before anything is awaited, so all rows belong to one step. */
export async function fillSnapshot(simulation: Inspected, tuning: Tuning, snapshot: Snapshot): Promise<void> {
  const size = Math.min(REPORTS_PER_READ, tuning.maxWorkgroups * tuning.workgroupSize);
  const dispatches = [...chunks(snapshot, size)].flatMap((range) => slotsOf(simulation.partitions, range));
  const reads = dispatches.map((dispatch) => {
    const { partition, firstSlot, count } = dispatch;
    const layout = partition.kernels.report!.shader.layouts().structs.Report!;
    return simulation.readbacks.read(
      count * layout.size,
      (reports) => simulation.submit('report', [dispatch], { firstStep: simulation.steps }, reports),
      (bytes) => decodeReports(bytes, layout, snapshot, partition.firstId + firstSlot - snapshot.firstId),
    );
  });
  await Promise.all(reads);
}
