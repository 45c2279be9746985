import type { Observables } from '../../scene/formula/observable.ts';
import { extended, type Specialisation } from './specialisation.ts';

/** The specialisation for a kernel that evaluates a formula of a particle's state. */
export function withObservable(base: Specialisation, { wgsl, dependsOnTime }: Observables): Specialisation {
  return extended(
    { ...base, usesOptionalFiles: true },
    {
      generated: { 'generated/observable.wgsl': wgsl },
      conditions: { dependsOnTime: dependsOnTime || base.conditions.dependsOnTime! },
    },
  );
}
