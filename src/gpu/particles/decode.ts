import type { StructDefinition } from 'webgpu-utils';
import { FLYING, INVALID, type FateCounts } from '../../simulation/fates.ts';
import type { Snapshot } from '../../simulation/snapshot.ts';

function wordOffset({ fields }: StructDefinition, member: string): number {
  return fields[member]!.offset / 4;
}

/** Copies an array of `Report` into a snapshot, from `firstRow` on. */
export function decodeReports(
  bytes: ArrayBuffer,
  layout: StructDefinition,
  snapshot: Snapshot,
  firstRow: number,
): void {
  const reals = new Float32Array(bytes);
  const words = new Uint32Array(bytes);
  const stride = layout.size / 4;
  const count = words.length / stride;

  for (const member of ['fate', 'life', 'stopped', 'unbound'] as const) {
    const offset = wordOffset(layout, member);
    const column = snapshot[member];
    for (let row = 0; row < count; row++) column[firstRow + row] = words[row * stride + offset]!;
  }
  const { fate, stopped } = snapshot;
  for (const member of [
    'position',
    'velocity',
    'displacement',
    'fateTime',
    'maxDistance',
    'turns',
    'orientation',
  ] as const) {
    const column = snapshot[member];
    if (!column || !layout.fields[member]) continue;
    const offset = wordOffset(layout, member);
    const width = column.length / snapshot.count;
    // A shader cannot be trusted to write NaN, so what is unknown is marked here.
    const unknownWhen = member === 'fateTime' ? FLYING : member === 'displacement' ? undefined : INVALID;
    for (let row = firstRow; row < firstRow + count; row++) {
      const unknown = fate[row] === unknownWhen && (width === 1 || stopped[row] === 1);
      const from = (row - firstRow) * stride + offset;
      for (let lane = 0; lane < width; lane++)
        column[row * width + lane] = unknown ? NaN : reals[from + lane]!;
    }
  }
}

/** Reads `Totals`, for `count` particles after `steps` steps. */
export function decodeCensus(
  bytes: ArrayBuffer,
  layout: StructDefinition,
  count: number,
  steps: number,
): FateCounts {
  const words = new Uint32Array(bytes);
  const word = (member: string, lane = 0): number => words[wordOffset(layout, member) + lane]!;
  const fates = {
    flying: word('fates'),
    landed: word('fates', 1),
    escaped: word('fates', 2),
    invalid: word('fates', 3),
  };
  const counted = Object.values(fates).reduce((sum, share) => sum + share);
  if (counted !== count) throw new Error(`The GPU counted ${counted} particles of ${count}.`);
  const moving = count - word('stopped');
  return { fates, moving, particleSteps: moving * steps + word('stepsLow') + 2 ** 32 * word('stepsHigh') };
}
