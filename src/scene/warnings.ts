import type { Scene } from './schema.ts';

/** Verlet blows up from rate × dt² = 4. At 1 half a swing still takes three steps. */
const STEP_LIMIT = 1;

/** `rate` is a spring's acceleration per metre, in 1/s². */
function stepWarning(dt: number, rate: number, spring: string): string[] {
  if (rate * dt * dt <= STEP_LIMIT) return [];
  const enough = Math.sqrt(STEP_LIMIT / rate);
  const unit = 10 ** (Math.floor(Math.log10(enough)) - 1);
  const rounded = Number((Math.floor(enough / unit) * unit).toPrecision(2));
  return [`dt = ${dt} s is too long for ${spring}, which may throw particles off. dt = ${rounded} would do.`];
}

/** Things that are allowed but will probably not give what the user wants. */
export function sceneWarnings({ dt, forces, bodies }: Scene): string[] {
  const tethers = bodies.flatMap(({ name, mass, elasticity }, index) => {
    if (elasticity === 0) return [];
    const lightest = [mass].flat().reduce((least, other) => Math.min(least, other), Infinity);
    return stepWarning(dt, elasticity / lightest, `the elasticity of bodies.${name ?? index}`);
  });
  const onJump = forces.mobius?.contactHeight === 0 && bodies.some(({ type }) => type === 'edge-launch');
  return [
    ...stepWarning(dt, forces.mobius?.groundRate ?? 0, "the strip's ground"),
    ...tethers,
    ...(onJump
      ? [
          'With contactHeight 0, edge launches start on a jump in the field, where rounding decides their fate.',
        ]
      : []),
  ];
}
