// What a scene's numbers say about its links, before any step.
import { cached } from '../../core/cache.ts';
import { bodySize, isListed, massOf, pinsOf, topologyOf, type Body } from '../bodies/index.ts';
import { MAX_EXPLICIT_DAMPER, MAX_EXPLICIT_SPRING } from '../constraints/direct/limits.ts';
import type { LinkMaterial } from '../constraints/link-fields.ts';
import type { LinkGroup, Topology } from '../constraints/topology.ts';
import type { Scene } from '../schema.ts';
import { fastestTurnRate, strainRate } from './link-load.ts';
import {
  shorterStep,
  stepForRigidLinks,
  STRAIN_LIMIT,
  warningOf,
  withDirectSolverNote,
  type Warning,
} from './remedies.ts';
import { lightestMass } from './scales.ts';

/** The shortest step that a warning suggests, in s. The square of a shorter one underflows an f32. */
const SHORTEST_STEP = 1e-18;
const NO_STEP = { message: 'No step would do: soften them or add mass.', settings: {} };
/** The fraction of its speed that a whirling link may lose over the duration without a warning. */
const SPEED_LOSS_LIMIT = 0.1;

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

function overstretchWarning(scene: Scene, body: Body, label: string): Warning[] {
  const { dt, iterations } = scene;
  const topology = topologyOf(body);
  if (!topology) return [];
  const rates = springRates(body, topology);
  const springsYield = (step: number): boolean =>
    rates.some(
      ([spring, damper]) => !(overstretch((spring * step + damper) * step, iterations) <= STRAIN_LIMIT),
    );
  const excess = (strainRate(scene, body, topology) * dt * dt) / STRAIN_LIMIT;
  if (!springsYield(dt) && !(excess > 1)) return [];
  let enough = excess > 1 ? stepForRigidLinks(body, dt, excess) : dt;
  while (enough > SHORTEST_STEP && springsYield(enough)) enough *= 0.98;
  const remedy =
    enough > SHORTEST_STEP ? shorterStep(scene, enough, 'would do, or more iterations') : NO_STEP;
  const [kind, links] = springsYield(dt)
    ? (['stiffSpring', 'springs'] as const)
    : (['linkStrain', 'rigid links'] as const);
  const problem = `dt = ${dt} s is too long for the ${links} of ${label} at iterations = ${iterations}, so they will stretch too far.`;
  return [warningOf(kind, problem, withDirectSolverNote(remedy))];
}

/** Drag slows the response to forces within a step but not that to links, so springs act about 1 + c dt/2 times as stiff. */
function draggedSpringWarning(scene: Scene, body: Body, label: string): Warning[] {
  const { dt, forces } = scene;
  if (!forces.drag || !topologyOf(body)?.groups.some(({ springConstant }) => springConstant)) return [];
  const { linear, quadratic, wind } = forces.drag;
  const rate = (linear + quadratic * Math.hypot(...wind)) / lightestMass(body);
  if ((rate * dt) / 2 <= STRAIN_LIMIT) return [];
  const problem = `dt = ${dt} s is too long for the drag on ${label}, so its springs will act too stiff.`;
  return [warningOf('stiffSpring', problem, shorterStep(scene, (2 * STRAIN_LIMIT) / rate))];
}

/**
 * A rigid link that turns at ω loses the fraction (ω dt)² of its speed at each step, which leaves 1/√(1 + 2 ω² dt t) of
 * it after a time t. That goes unmentioned where the scene asks for damping.
 */
function whirlWarning(scene: Scene, body: Body, label: string): Warning[] {
  const { dt, duration, forces } = scene;
  if (!isListed(body) || forces.drag || body.stepDamping > 0 || body.holdBack > 0) return [];
  const decay = 2 * fastestTurnRate(body) ** 2 * duration;
  const loss = 1 - 1 / Math.sqrt(1 + decay * dt);
  if (!(loss > SPEED_LOSS_LIMIT)) return [];
  const problem = `At dt = ${dt} s, numerical damping will take about ${Math.round(100 * loss)}% of the speed at which the rigid links of ${label} turn, within ${duration} s.`;
  return [
    warningOf(
      'linkDamping',
      problem,
      withDirectSolverNote(shorterStep(scene, 0.04 / decay, 'would do, with a loss of 2%')),
    ),
  ];
}

/** The direct solver takes a cloth's shear and bend links as explicit springs, and weakens those that would be unstable. */
function explicitSpringWarning(scene: Scene, body: Body, label: string): Warning[] {
  const topology = topologyOf(body);
  if (!topology) return [];
  const mass = massOf(body, 0);
  const steps = topology.groups
    .slice(topology.wireframeGroups)
    .flatMap(({ springConstant = 0, damping, innerFriction }) => [
      Math.sqrt((MAX_EXPLICIT_SPRING * mass) / springConstant),
      (MAX_EXPLICIT_DAMPER * mass) / Math.max(damping, innerFriction),
    ]);
  const enough = Math.min(...steps);
  if (scene.dt <= enough) return [];
  const problem = `dt = ${scene.dt} s is too long for the shear or bend links of ${label}, so they will act weaker than they are.`;
  return [warningOf('stiffSpring', problem, enough > SHORTEST_STEP ? shorterStep(scene, enough) : NO_STEP)];
}

export function linkWarnings(scene: Scene, body: Body, label: string): Warning[] {
  const checks =
    scene.linkSolver === 'direct'
      ? [explicitSpringWarning, draggedSpringWarning]
      : [overstretchWarning, draggedSpringWarning, whirlWarning];
  return checks.flatMap((check) => check(scene, body, label));
}
