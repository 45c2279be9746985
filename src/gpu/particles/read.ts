import { chunks, type IdRange } from '../../core/ranges.ts';
import type { Scene } from '../../scene/schema.ts';
import { columnsFor, hasColumn } from '../../simulation/columns.ts';
import { FATES, zeroCounts, type FateCounts } from '../../simulation/fates.ts';
import { emptySnapshot, markMissing, type Snapshot } from '../../simulation/snapshot.ts';
import { StructArray } from '../device/struct-array.ts';
import { flattened } from '../shaders/reflect.ts';
import type { ParticleStore } from './store.ts';

/** The rows of one readback, which take about 4 MiB. */
const ROWS_PER_READ = 65_536;

/** Counts on the GPU, so that no particle is read back. `stepsTaken` is the clock's step count. */
export async function countFates(store: ParticleStore, stepsTaken: number): Promise<FateCounts> {
  const layout = store.partitions[0]?.kernels.countFates!.shader.layouts().structs.Totals;
  if (!layout) return zeroCounts();
  return store.reduce('countFates', layout.size, (bytes) => {
    const totals = new StructArray(layout, bytes);
    const total = (member: string, index = 0): number => totals.words[totals.at(0, member) + index]!;
    const fates = Object.fromEntries(
      FATES.map((fate, code) => [fate, total('fates', code)]),
    ) as FateCounts['fates'];
    const counted = Object.values(fates).reduce((sum, count) => sum + count, total('absent'));
    if (counted !== store.count) throw new Error(`The GPU counted ${counted} particles of ${store.count}.`);
    const moving = store.count - total('stopped');
    return {
      fates,
      moving,
      stepTooLong: total('stepTooLong'),
      roundingLoss: total('roundingLoss'),
      particleSteps: moving * stepsTaken + total('stepsLow') + 2 ** 32 * total('stepsHigh'),
    };
  });
}

/** Everything is submitted before anything is awaited, so all rows belong to the same step. */
export async function readSnapshot(
  store: ParticleStore,
  scene: Scene,
  range: IdRange,
  stepsTaken: number,
): Promise<Snapshot> {
  const snapshot = emptySnapshot(range, 32, scene);
  const size = Math.min(ROWS_PER_READ, store.tuning.maxWorkgroups * store.tuning.workgroupSize);
  const dispatches = [...chunks(range, size)].flatMap((chunk) => store.slotsOf(chunk));
  const reads = dispatches.map((dispatch) => {
    const { partition, firstSlot, count } = dispatch;
    const layout = flattened(partition.kernels.snapshot!.shader.layouts().structs.Row!);
    const columns = columnsFor('snapshot').filter((column) =>
      hasColumn(scene.bodies[partition.bodyIndex]!, scene, column),
    );
    const firstRow = partition.firstId + firstSlot - range.firstId;
    return store.readbacks.read(
      count * layout.size,
      (output) => store.submit('snapshot', [dispatch], (slots) => ({ ...slots, stepsTaken }), { output }),
      (bytes) => {
        const rows = new StructArray(layout, bytes);
        for (const { name, width } of columns) rows.readMember(name, snapshot[name]!, width, firstRow);
      },
    );
  });
  await Promise.all(reads);
  return markMissing(snapshot);
}
