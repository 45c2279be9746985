import { massOf, pinsOf, type Body } from './bodies/index.ts';
import type { LinkMaterial } from './bodies/link-fields.ts';
import type { Points } from './bodies/points.ts';
import { isLinked, linkGroupsOf } from './constraints/index.ts';
import type { Scene } from './schema.ts';

/** Verlet blows up from rate × dt² = 4. At 1 half a swing still takes three steps. */
const STEP_LIMIT = 1;
/** The share by which unfinished iterations may overstretch a chain of springs. */
const OVERSTRETCH_LIMIT = 0.02;
/** In s. The square of a shorter step is lost to an f32. */
const SHORTEST_STEP = 1e-18;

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

/** One iteration overstretches by (k dt² + c dt)/m, and each further one leaves the Gauss–Seidel share of the rest. */
function overstretch(stiffness: number, iterations: number): number {
  return stiffness * (1 - 1 / (1 + 2 * stiffness)) ** (2 * (iterations - 1));
}

/** A particle's springs per unit of its mass: k/m in 1/s², and (damping + innerFriction)/m in 1/s. */
type Rates = [spring: number, damper: number];

function ratesOf({ springConstant, damping, innerFriction }: LinkMaterial, mass: number): Rates {
  return springConstant === undefined ? [0, 0] : [springConstant / mass, (damping + innerFriction) / mass];
}

const listedRates = new WeakMap<Points, Rates>();

/** A particle of a chain has two springs, so a hub counts with half the sum of its own. */
function worstListed(points: Points): Rates {
  const sums = [0, 1].map(() => new Float64Array(points.positions.length));
  const pins = pinsOf(points);
  for (const group of points.links) {
    for (const end of group.pairs.flat().filter((index) => !pins.has(index)))
      for (const [which, rate] of ratesOf(group, 2 * massOf(points, end)).entries())
        sums[which]![end]! += rate;
  }
  return sums.map((rates) => rates.reduce((most, rate) => Math.max(most, rate), 0)) as Rates;
}

function springRates(body: Body): Rates[] {
  if (body.type !== 'points') return linkGroupsOf(body).map((kind) => ratesOf(kind, body.mass));
  if (!listedRates.has(body)) listedRates.set(body, worstListed(body));
  return [listedRates.get(body)!];
}

/** The mean strain per dt² of a pinned rope or cloth of rigid links that hangs by its longest side, in 1/s². */
function sagRate({ forces, iterations }: Scene, body: Body): number {
  if ((body.type !== 'rope' && body.type !== 'cloth') || pinsOf(body).size === 0) return 0;
  const lengths = body.type === 'rope' ? [body.particles] : [body.columns, body.rows];
  // A cloth's stretch link is solved twice.
  const halves = body.type === 'rope' ? 1 : 2;
  const loads = lengths.map((particles, direction) => {
    const { springConstant, restLength } = linkGroupsOf(body)[direction]!;
    return springConstant === undefined && restLength ? particles / (2 * halves * restLength) : 0;
  });
  return (Math.hypot(...(forces.gravity?.acceleration ?? [])) * Math.max(...loads)) / (2 * iterations - 1);
}

function linkWarning(scene: Scene, body: Body, label: string): string[] {
  const { dt, iterations } = scene;
  const [rates, sag] = [springRates(body), sagRate(scene, body)];
  const springsYield = (step: number): boolean =>
    rates.some(
      ([spring, damper]) => !(overstretch((spring * step + damper) * step, iterations) <= OVERSTRETCH_LIMIT),
    );
  const isTooLong = (step: number): boolean => springsYield(step) || sag * step * step > OVERSTRETCH_LIMIT;
  if (!isTooLong(dt)) return [];
  let enough = dt;
  while (enough > SHORTEST_STEP && isTooLong(enough)) enough *= 0.98;
  const remedy = isTooLong(enough)
    ? 'No step would do: soften them or add mass.'
    : `dt = ${roundedDown(enough)} would do, or more iterations.`;
  const links = springsYield(dt) ? 'springs' : 'rigid links';
  return [
    `dt = ${dt} s is too long for the ${links} of ${label} at iterations = ${iterations}, so they will stretch too far. ${remedy}`,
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
      ...(isLinked(body) ? linkWarning(scene, body, label) : []),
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
