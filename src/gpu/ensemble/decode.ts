import type { StructDefinitions } from 'webgpu-utils';
import { FATES } from '../../simulation/fates.ts';
import {
  BINS,
  EXIT_GROUPS,
  floatFromBits,
  MEASURES,
  type EnsembleStatistics,
  type GroupStatistics,
} from '../../simulation/statistics.ts';

/** Reads the array of `GroupTally` in tally.wgsl, which must account for `count` flights. */
export function decodeTally(
  bytes: ArrayBuffer,
  structs: StructDefinitions,
  count: number,
): EnsembleStatistics {
  const [groupLayout, histogramLayout] = [structs.GroupTally!, structs.Histogram!];
  const tally: EnsembleStatistics = {};
  let counted = 0;
  for (const [index, group] of EXIT_GROUPS.entries()) {
    const base = index * groupLayout.size;
    const fates = [...new Uint32Array(bytes, base + groupLayout.fields.fates!.offset, FATES.length)];
    const measures: GroupStatistics['measures'] = {};
    for (const [at, measure] of MEASURES.entries()) {
      const start = base + groupLayout.fields.measures!.offset + at * histogramLayout.size;
      const words = (member: string, length = 1): Uint32Array =>
        new Uint32Array(bytes, start + histogramLayout.fields[member]!.offset, length);
      const filled = [...words('bins', BINS.count).entries()].filter(([, flights]) => flights > 0);
      if (filled.length === 0) continue;
      const [least, most] = [floatFromBits(~words('invertedLeast')[0]!), floatFromBits(words('most')[0]!)];
      measures[measure] = { least, most, bins: Object.fromEntries(filled) };
    }
    if (fates.some(Boolean)) tally[group] = { fates, measures };
    counted += fates.reduce((sum, flights) => sum + flights);
  }
  if (counted !== count) throw new Error(`The GPU tallied ${counted} flights of ${count}.`);
  return tally;
}
