import type { StructDefinitions } from 'webgpu-utils';
import { floatFromBits } from '../../core/float-bits.ts';
import type { ClosestApproach } from '../../simulation/ensemble.ts';
import { FATES } from '../../simulation/fates.ts';
import {
  BINS,
  EXIT_GROUPS,
  MEASURES,
  type EnsembleStatistics,
  type GroupStatistics,
} from '../../simulation/statistics.ts';
import { StructArray } from '../device/struct-array.ts';
import type { ParticleStore } from '../particles/store.ts';

function decodeStatistics(bytes: ArrayBuffer, structs: StructDefinitions): EnsembleStatistics {
  const [groupLayout, histogramLayout] = [structs.GroupStatistics!, structs.Histogram!];
  const statistics: EnsembleStatistics = {};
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
      const [least, most] = [
        floatFromBits(~words('invertedMinimum')[0]!),
        floatFromBits(words('maximum')[0]!),
      ];
      measures[measure] = { least, most, bins: Object.fromEntries(filled) };
    }
    if (fates.some(Boolean)) statistics[group] = { fates, measures };
  }
  return statistics;
}

/** Reduces a store's flights on the GPU, so that none is read back. */
export function readStatistics(store: ParticleStore): Promise<EnsembleStatistics> {
  const { structs } = store.partitions[0]!.kernels.statistics!.shader.layouts();
  return store.reduce('statistics', EXIT_GROUPS.length * structs.GroupStatistics!.size, (bytes) => {
    const statistics = decodeStatistics(bytes, structs);
    const counted = Object.values(statistics)
      .flatMap(({ fates }) => fates)
      .reduce((sum, flights) => sum + flights, 0);
    if (counted !== store.count) throw new Error(`The GPU counted ${counted} flights of ${store.count}.`);
    return statistics;
  });
}

export function readClosestApproaches(store: ParticleStore): Promise<ClosestApproach[]> {
  const layout = store.partitions[0]!.kernels.approach!.shader.layouts().structs.ClosestApproach!;
  return store.reduce('approach', layout.size * store.count, (bytes) => {
    const approaches = new StructArray(layout, bytes);
    return Array.from({ length: store.count }, (_, slot) => ({
      miss: approaches.floats[approaches.at(slot, 'miss')]!,
      time: approaches.floats[approaches.at(slot, 'time')]!,
    }));
  });
}
