import { massOf, pinsOf, type Body } from './bodies/index.ts';
import type { Points } from './bodies/points.ts';
import { isLinked, kindsOf } from './links/linkage.ts';
import type { Scene } from './schema.ts';

/** Verlet blows up from rate × dt² = 4. At 1 half a swing still takes three steps. */
const STEP_LIMIT = 1;
/** The share by which unfinished iterations may overstretch a chain of springs. */
const OVERSTRETCH_LIMIT = 0.02;

function roundedDown(dt: number): number {
  const unit = 10 ** (Math.floor(Math.log10(dt)) - 1);
  return Number((Math.floor(dt / unit) * unit).toPrecision(2));
}

/** `rate` is a spring's acceleration per metre, in 1/s². */
function stepWarning(dt: number, rate: number, spring: string): string[] {
  if (rate * dt * dt <= STEP_LIMIT) return [];
  const enough = roundedDown(Math.sqrt(STEP_LIMIT / rate));
  return [`dt = ${dt} s is too long for ${spring}, which may throw particles off. dt = ${enough} would do.`];
}

/** One iteration overstretches by k dt²/m, and each further one leaves the Gauss–Seidel share of the rest. */
function overstretch(stiffness: number, iterations: number): number {
  return stiffness * (1 - 1 / (1 + 2 * stiffness)) ** (2 * (iterations - 1));
}

const listedRates = new WeakMap<Points, number>();

/** A particle of a chain has two springs, so a hub counts with half the sum of its own. */
function listedRate(points: Points): number {
  const sums = new Float64Array(points.positions.length);
  for (const { pairs, springConstant = 0 } of points.links)
    for (const pair of pairs) for (const end of pair) sums[end]! += springConstant / 2;
  const pins = pinsOf(points);
  return sums.reduce(
    (most, sum, index) => Math.max(most, pins.has(index) ? 0 : sum / massOf(points, index)),
    0,
  );
}

/** k/m of a body's stiffest springs, in 1/s². */
function linkRate(body: Body): number {
  if (body.type !== 'points')
    return Math.max(...kindsOf(body).map((kind) => kind.springConstant ?? 0)) / body.mass;
  if (!listedRates.has(body)) listedRates.set(body, listedRate(body));
  return listedRates.get(body)!;
}

function linkWarning({ dt, iterations }: Scene, rate: number, label: string): string[] {
  const isTooLong = (step: number): boolean =>
    overstretch(rate * step * step, iterations) > OVERSTRETCH_LIMIT;
  if (!isTooLong(dt)) return [];
  let enough = Math.sqrt(OVERSTRETCH_LIMIT / rate);
  while (enough > 0 && !isTooLong(1.01 * enough)) enough *= 1.01;
  return [
    `dt = ${dt} s is too long for the springs of ${label} at iterations = ${iterations}, so they will stretch too far. dt = ${roundedDown(enough)} would do, or more iterations.`,
  ];
}

/** Things that are allowed but will probably not give what the user wants. */
export function sceneWarnings(scene: Scene): string[] {
  const { dt, forces, bodies } = scene;
  const springs = bodies.flatMap((body, index) => {
    const label = `bodies.${body.name ?? index}`;
    const masses = body.elasticity > 0 ? [body.mass].flat() : [];
    const lightest = masses.reduce((least, other) => Math.min(least, other), Infinity);
    return [
      ...stepWarning(dt, body.elasticity / lightest, `the elasticity of ${label}`),
      ...(isLinked(body) ? linkWarning(scene, linkRate(body), label) : []),
    ];
  });
  const onJump = forces.mobius?.contactHeight === 0 && bodies.some(({ type }) => type === 'edge-launch');
  return [
    ...stepWarning(dt, forces.mobius?.groundRate ?? 0, "the strip's ground"),
    ...springs,
    ...(onJump
      ? [
          'With contactHeight 0, edge launches start on a jump in the field, where rounding decides their fate.',
        ]
      : []),
  ];
}
