import type { StructDefinition, StructDefinitions } from 'webgpu-utils';
import { floatFromBits } from '../../core/float-bits.ts';
import { LIMITS } from '../../scene/limits.ts';
import type { ClosestApproach } from '../../simulation/ensemble.ts';
import { FATES } from '../../simulation/fates.ts';
import { binOf, type Histogram } from '../../simulation/histogram.ts';
import {
  countEvent,
  EXIT_GROUPS,
  flightCount,
  MEASURES,
  type EnsembleStatistics,
  type GroupStatistics,
} from '../../simulation/statistics.ts';
import { StructArray } from '../device/struct-array.ts';
import type { ParticleStore } from '../particles/store.ts';
import type { Copies } from '../shaders/kernels.ts';

/** The GPU's bins are the exponent and the first six bits of the mantissa of an f32. */
export const GPU_BINS = { BIN_COUNT: 2 ** 14, BIN_SHIFT: 17 };

/** Reads a member of the struct at byte `start`. */
function memberReader(
  bytes: ArrayBuffer,
  start: number,
  { fields }: StructDefinition,
): (member: string, length?: number) => Uint32Array {
  return (member, length = 1) => new Uint32Array(bytes, start + fields[member]!.offset, length);
}

function decodeHistogram(words: ReturnType<typeof memberReader>): Histogram | undefined {
  const { BIN_COUNT, BIN_SHIFT } = GPU_BINS;
  const [least, most, counts] = [
    ~words('invertedMinimum')[0]! >>> 0,
    words('maximum')[0]!,
    words('bins', BIN_COUNT),
  ];
  if (least > most) return undefined;
  const bins: Histogram['bins'] = {};
  for (let bin = least >>> BIN_SHIFT; bin <= most >>> BIN_SHIFT; bin++)
    if (counts[bin]! > 0) bins[binOf(floatFromBits(bin << BIN_SHIFT))] = counts[bin]!;
  return { least: floatFromBits(least), most: floatFromBits(most), bins };
}

function decodeStatistics(bytes: ArrayBuffer, structs: StructDefinitions): EnsembleStatistics {
  const [groupLayout, histogramLayout] = [structs.GroupStatistics!, structs.Histogram!];
  const statistics: EnsembleStatistics = {};
  for (const [index, group] of EXIT_GROUPS.entries()) {
    const base = index * groupLayout.size;
    const words = memberReader(bytes, base, groupLayout);
    const fates = [...words('fates', FATES.length)];
    if (!fates.some(Boolean)) continue;
    const measures: GroupStatistics['measures'] = {};
    for (const [at, measure] of MEASURES.entries()) {
      const start = base + groupLayout.fields.measures!.offset + at * histogramLayout.size;
      const histogram = decodeHistogram(memberReader(bytes, start, histogramLayout));
      if (histogram) measures[measure] = histogram;
    }
    statistics[group] = {
      fates,
      measures,
      stepTooLong: words('stepTooLong')[0]!,
      roundingLoss: words('roundingLoss')[0]!,
      perturbation: {
        transitions: [...words('transitions', FATES.length ** 2)],
        diverged: words('diverged')[0]!,
      },
      unchecked: 0,
    };
    for (const [at, flights] of words('events', LIMITS.events).entries())
      countEvent(statistics[group], at + 1, flights);
  }
  return statistics;
}

/** Reduces a store's flights on the GPU, so that none is read back. */
export function readStatistics(store: ParticleStore, copies: Copies): Promise<EnsembleStatistics> {
  const { structs } = store.partitions[0]!.kernels.statistics!.shader.layouts();
  return store.readbacks.read(
    EXIT_GROUPS.length * structs.GroupStatistics!.size,
    (output) => store.submitAll('statistics', (slots) => ({ ...slots, ...copies }), { output }),
    (bytes) => {
      const statistics = decodeStatistics(bytes, structs);
      const counted = Object.values(statistics).reduce((sum, group) => sum + flightCount(group), 0);
      if (counted !== copies.firstCopy)
        throw new Error(`The GPU counted ${counted} flights of ${copies.firstCopy}.`);
      return statistics;
    },
  );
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

/** The store's partitions must have the kernel `energyErrors`. */
export async function readEnergyErrors(
  store: ParticleStore,
  stepsTaken: number,
): Promise<Histogram | undefined> {
  const layout = store.partitions[0]?.kernels.energyErrors!.shader.layouts().structs.Histogram;
  if (!layout) return undefined;
  return store.readbacks.read(
    layout.size,
    (output) => store.submitAll('energyErrors', (slots) => ({ ...slots, stepsTaken }), { output }),
    (bytes) => decodeHistogram(memberReader(bytes, 0, layout)),
  );
}
