import { portSource, requireMobius } from '../../io/port.ts';
import { fieldSamples } from '../../lab/field-samples.ts';
import { writeAll, type ExportPlan } from './job.ts';
import type { ExportOptions } from './options.ts';

export function planPort({ scene, extension }: ExportOptions): ExportPlan {
  const mobius = requireMobius(scene);
  const samples = fieldSamples(mobius);
  return {
    name: `MobiusField${extension}`,
    large: false,
    async run(job) {
      await writeAll(job, [portSource(extension, mobius, samples)]);
      return { summary: `the field, and ${samples.length} samples to check it by` };
    },
  };
}
