// The numbers that define the direct solver's method. docs/model.md describes it.
import { cached } from '../../../core/cache.ts';
import { clothOf, type LinkGroup, type Topology } from '../topology.ts';
import { forestGraphOf } from './forest-graph.ts';
import { MAX_EXPLICIT_DAMPER, MAX_EXPLICIT_SPRING } from './limits.ts';

export const DIRECT_METHOD = {
  /** The least compliance of a link, over the sum of its ends' inverse masses. A straight line between two pins needs it, and less lets a taut one burst into vibration. */
  REGULARISATION: 1e-4,
  /** The impulse follows a link's direction before the step, until the link turns by the angle with this cosine in one step. */
  MIN_ALIGNMENT: 0.7,
  /** The most by which a step mends a rigid link that is too long or too short, as a fraction of its length. */
  MAX_RECOVERY: 0.3,
  /** The most that a link's ends may move against each other in one step, as a fraction of its length. */
  MAX_TURN: 0.35,
  /** The friction that a link gets for each unit by which the square of that fraction is past its limit. */
  TURN_FRICTION: 4,
  /** Excess tension is met by inertia in a link that moves by less than this fraction a step, and by friction in a faster one. */
  SMOOTH_MOTION: 0.1,
  /** The most of it that is inertia. Without some friction, a tension that hovers at the limit would pump energy in. */
  MAX_INERTIA: 0.95,
  /** The friction is this many times the inertia that it replaces, so that a violent link moves by less than its length. */
  ROUGH_GAIN: 4,
  /** Another round follows if either takes more than this fraction of a link's length from the motion of its ends. */
  MAX_STABILISATION: 1e-3,
  /** A particle has just bounced if the path that it now follows was this fraction of a move inside a collider a step ago. */
  BOUNCE_DEPTH: 1e-3,
} as const;

/**
 * The most tension × dt² × the sum of the ends' inverse masses ÷ length that a link of a chain bears without the
 * stabiliser. At 2, a sideways wave would grow without bound.
 */
const MAX_TENSION = 1.8;
/** The fraction of its limits of stability that a cloth may use. */
const SAFETY = 0.9;

/** The most Newton iterations on a line or a tree in one sweep. */
export const MAX_ROUNDS = 3;

/** Near this k dt²/m a spring begins to act as a rigid link. It would otherwise ring at a frequency that is not its own. */
const NEARLY_RIGID = 300;

/** A compliance that stands for no stiffness at all, and whose products are still finite in f32. */
export const SLACK = 1e20;

/**
 * A link's impulse × dt is (e⁺ + present × e + past × e⁻) / compliance, where e⁺, e and e⁻ are its stretch after the
 * step, before it and a step earlier. Masses are in units of the body's mass.
 */
export type LinkWeights = {
  present: number;
  past: number;
  compliance: number;
  /** The inner friction's impulse × dt for each m by which the displacements of the ends differ. */
  friction: number;
};

/** One step's change of velocity. The first step with a dt gives half of the links' part, as velocity Verlet does. */
export interface Kick {
  dt: number;
  /** The body's, in 1/kg. */
  inverseMass: number;
  isHalf: boolean;
}

/** A group's spring, damper and inner friction as numbers without units: k dt²/m, b dt/m and f dt/m. */
function stepNumbers(
  group: LinkGroup,
  { dt, inverseMass }: Kick,
): [spring: number, damper: number, friction: number] {
  const { springConstant = Infinity, damping, innerFriction } = group;
  return [
    springConstant * dt * dt * inverseMass,
    damping * dt * inverseMass,
    innerFriction * dt * inverseMass,
  ];
}

/**
 * The fraction of a rigid link's error in length that a step mends. Mending turns the error into velocity, which a
 * nearly straight line levers into a vibration that feeds itself. Loops need it all, since it is what carries their load.
 */
function recoveryOf(topology: Topology): number {
  const hasLoops = topology.listed
    ? forestGraphOf(topology, topology.islandSize).sweep.length > 1
    : topology.sheet;
  return hasLoops ? 1 : 0.15;
}

/** Newmark's method, which keeps a spring's energy and is stable at any step. */
export function linkWeights(topology: Topology, group: LinkGroup, kick: Kick): LinkWeights {
  const [spring, damper, friction] = stepNumbers(group, kick);
  const share = kick.isHalf ? 1 / 2 : 1;
  if (spring === Infinity)
    return { present: recoveryOf(topology) - 1, past: 0, compliance: 0, friction: share * friction };
  // At β = 1/4 a very stiff spring is only just stable, and at θ = 1/2 a very strong damper would ring.
  const beta = 1 / 4 + spring / (4 * (spring + 16));
  const theta = 1 / 2 + damper / (2 * (damper + 1));
  const rigidity = 1 / (1 + (NEARLY_RIGID / spring) ** 4);
  const [gamma, slowing] = [(rigidity * spring) / 2, rigidity * spring * (1 / recoveryOf(topology) - 1)];
  const next = spring * beta + share * (damper * theta + gamma + slowing);
  const past = spring * beta - share * (damper * (1 - theta) + gamma);
  const compliance = 1 / (next + 1 / SLACK);
  return {
    present: (share * spring - next - past) * compliance,
    past: past * compliance,
    compliance,
    friction: share * friction,
  };
}

export type ExplicitWeights = { spring: number; damper: number; friction: number };

/** A link that is stiffer than an explicit spring can be is damped too, since it would ring at a frequency that is not its own. */
export function explicitWeights(group: LinkGroup, kick: Kick): ExplicitWeights {
  const [spring, damper, friction] = stepNumbers(group, kick);
  const share = kick.isHalf ? 1 / 2 : 1;
  return {
    spring: share * Math.min(spring, MAX_EXPLICIT_SPRING),
    damper: share * Math.min(damper + Math.max(spring - MAX_EXPLICIT_SPRING, 0), MAX_EXPLICIT_DAMPER),
    friction: share * Math.min(friction, MAX_EXPLICIT_DAMPER),
  };
}

/**
 * The limit of tension for a group of a body's links. A cloth's rows, columns and explicit links share Verlet's limit,
 * ω² dt² < 4. The columns' sideways pull also stretches the rows after those have been solved, which needs ω² dt² < 1.
 */
export function maxTensionOf(topology: Topology, group: number, kick: Kick): number {
  const { surface, groups, wireframeGroups } = topology;
  if (!clothOf(topology)) return MAX_TENSION;
  const explicit = groups
    .slice(wireframeGroups)
    .map((each) => explicitWeights(each, { ...kick, isHalf: false }));
  const taken = explicit.reduce(
    (sum, { spring, damper, friction }) => sum + 2 * spring + 4 * (damper + friction),
    0,
  );
  // Each of a mesh's two explicit groups stands for two of a cloth's, and its edges for the rows and the columns together.
  if (surface) return Math.min((SAFETY * 4 - 2 * taken) / 2, SAFETY);
  return Math.min((SAFETY * 4 - taken) / 4, group === 0 ? Infinity : SAFETY / 2);
}

/**
 * How far one solve may leave a blocked particle from its obstacle's plane, in m. A line that is wedged between
 * colliders has huge tensions, which would otherwise fling it.
 */
export function maxPushOf(topology: Topology): number {
  const startLengths = topology.listed ? forestGraphOf(topology, topology.islandSize).startLengths : [];
  const meanLength = cached(topology, 'mean length', () =>
    startLengths.reduce((sum, length) => sum + length / startLengths.length, 0),
  );
  return Math.max(meanLength, topology.listed ? 0 : topology.groups[0]!.restLength!) / 2 || SLACK;
}

/**
 * A step counts as too long where the stabiliser takes more than this fraction of a link's length from its motion. A
 * cloth may have more: it cracks like a whip wherever it flutters, and its loops lose energy at any step.
 */
export function flagLimitOf(topology: Topology): number {
  return clothOf(topology) ? 0.1 : DIRECT_METHOD.MAX_STABILISATION;
}
