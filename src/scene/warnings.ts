import type { Scene } from './schema.ts';

/** Verlet blows up from rate × dt² = 4. At 1 a bounce still takes three steps. */
const GROUND_STEP_LIMIT = 1;

/** Things that are allowed but will probably not give what the user wants. */
export function sceneWarnings({ dt, forces }: Scene): string[] {
  const groundRate = forces.mobius?.groundRate ?? 0;
  if (groundRate * dt * dt <= GROUND_STEP_LIMIT) return [];
  const enough = Math.sqrt(GROUND_STEP_LIMIT / groundRate);
  const unit = 10 ** (Math.floor(Math.log10(enough)) - 1);
  const rounded = Number((Math.floor(enough / unit) * unit).toPrecision(2));
  return [
    `dt = ${dt} s is too long for the strip's ground, which may throw particles off. dt = ${rounded} would do.`,
  ];
}
