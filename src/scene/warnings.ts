import { cached } from '../core/cache.ts';
import { bodySize, definitionOf, massOf, pinsOf, topologyOf, type Body } from './bodies/index.ts';
import type { LinkMaterial } from './constraints/link-fields.ts';
import type { LinkGroup, Topology } from './constraints/topology.ts';
import { activeForces } from './forces/index.ts';
import type { Scene } from './schema.ts';

/** The largest rate × dt² without a warning. Verlet is unstable from 4, and at 1 half a period still takes three steps. */
const STEP_LIMIT = 1;
/** The relative error in a chain's stretch, from an unconverged solve, that is allowed without a warning. */
const OVERSTRETCH_LIMIT = 0.02;
/** The shortest step that a warning suggests, in s. The square of a shorter one underflows an f32. */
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

/** One iteration overstretches by (k dt² + c dt)/m, and each further one multiplies that by Gauss-Seidel's convergence factor. */
function overstretch(stiffness: number, iterations: number): number {
  return stiffness * (1 - 1 / (1 + 2 * stiffness)) ** (2 * (iterations - 1));
}

/** A particle's springs per unit of its mass: k/m in 1/s², and (damping + innerFriction)/m in 1/s. */
type Rates = [spring: number, damper: number];

function ratesOf({ springConstant, damping, innerFriction }: LinkMaterial, mass: number): Rates {
  return springConstant === undefined ? [0, 0] : [springConstant / mass, (damping + innerFriction) / mass];
}

/** A particle of a chain has two springs, so one with any number of listed links counts with half the sum of their rates. */
function worstListedRates(body: Body, groups: readonly LinkGroup[], pairs: number[][][]): Rates {
  const sums = [0, 1].map(() => new Float64Array(bodySize(body)));
  const pins = pinsOf(body);
  for (const [at, group] of groups.entries()) {
    for (const end of pairs[at]!.flat().filter((index) => !pins.has(index)))
      for (const [which, rate] of ratesOf(group, 2 * massOf(body, end)).entries()) sums[which]![end]! += rate;
  }
  return sums.map((rates) => rates.reduce((most, rate) => Math.max(most, rate), 0)) as Rates;
}

function springRates(body: Body, { groups, listed }: Topology): Rates[] {
  if (!listed) return groups.map((group) => ratesOf(group, massOf(body, 0)));
  return [cached(body, 'spring rates', () => worstListedRates(body, groups, listed.pairs))];
}

/** The mean strain per dt², in 1/s², of a pinned body of rigid links that hangs by its longest strand. */
function sagRate({ forces, iterations }: Scene, body: Body, { strands }: Topology): number {
  if (pinsOf(body).size === 0) return 0;
  const loads = strands.map(({ particles, group: { springConstant, restLength }, timesSolved }) =>
    springConstant === undefined && restLength ? particles / (2 * timesSolved * restLength) : 0,
  );
  return (Math.hypot(...(forces.gravity?.acceleration ?? [])) * Math.max(0, ...loads)) / (2 * iterations - 1);
}

function linkWarning(scene: Scene, body: Body, label: string): string[] {
  const { dt, iterations } = scene;
  const topology = topologyOf(body);
  if (!topology) return [];
  const [rates, sag] = [springRates(body, topology), sagRate(scene, body, topology)];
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

/** Warnings about settings that are allowed but will probably not give what the user wants. */
export function sceneWarnings(scene: Scene): string[] {
  const { dt, forces, bodies } = scene;
  const springs = bodies.flatMap((body, index) => {
    const label = `bodies.${body.name ?? index}`;
    const masses = body.elasticity > 0 ? [body.mass].flat() : [];
    const lightest = masses.reduce((least, other) => Math.min(least, other), Infinity);
    return [
      ...stepWarning(dt, body.elasticity / lightest, `the elasticity of ${label}`),
      ...linkWarning(scene, body, label),
    ];
  });
  const stiffForces = activeForces(forces).flatMap(({ definition, parameters }) => {
    const spring = definition.stiffestSpring?.(parameters);
    return spring ? stepWarning(dt, spring.rate, spring.name) : [];
  });
  const starts = new Set(bodies.flatMap((body) => definitionOf(body).warnings?.(body, forces) ?? []));
  return [...stiffForces, ...springs, ...starts];
}
