import { pinsOf, type Body } from '../bodies/index.ts';
import { startDistance, startSpeed } from './scales.ts';
import type { Scene } from '../schema.ts';

/** A reason to doubt a result. */
export interface Warning {
  /** What is wrong. Later releases may add kinds. */
  kind:
    | 'stiffSpring'
    | 'linkStrain'
    | 'linkDamping'
    | 'sunOrbit'
    | 'farFromOrigin'
    | 'outOfRange'
    | 'collisions'
    | 'start'
    | 'collider'
    | 'stepTooLong'
    | 'roundingLoss'
    | 'invalidParticle'
    | 'roundingSensitive'
    | 'unchecked'
    | 'coarseQuantiles';
  /** The problem and its remedy, in full sentences. */
  message: string;
  /** The remedy as values by scene path, such as `{ dt: 0.001 }`. It is empty if no setting is known to work. */
  settings: Record<string, unknown>;
}

export type Remedy = Pick<Warning, 'message' | 'settings'>;

/** The mean strain of rigid links, or the relative error in a spring's stretch, that is allowed without a warning. */
export const STRAIN_LIMIT = 0.02;
/** A step that moves a particle by under this many ULP of its position can round to a distance that is 0.5% off. */
const MIN_STEP_ULPS = 100;
/** The speed that is assumed of a scene that starts at rest, in m/s. */
const TYPICAL_SPEED = 1;

/** Rounds to two significant digits with `Math.floor` or `Math.ceil`. */
export function twoDigits(value: number, round: (value: number) => number): number {
  const unit = 10 ** (Math.floor(Math.log10(value)) - 1);
  return Number((round(value / unit) * unit).toPrecision(2));
}

export function labelOf(body: Body, index: number): string {
  return `bodies.${body.name ?? index}`;
}

/** Whether single precision would lose some of the scene's motion at this step. */
export function needsExtendedPrecision(scene: Scene, dt: number): boolean {
  if (scene.precision === 'extended') return false;
  return (startSpeed(scene) || TYPICAL_SPEED) * dt < MIN_STEP_ULPS * 2 ** -23 * startDistance(scene);
}

export const EXTENDED_PRECISION_NOTE = 'On the GPU, a shorter step needs precision = extended too.';

/** Suggests a step of at most `longest`, and extended precision if that step needs it. `claim` follows "dt = X". */
export function shorterStep(scene: Scene, longest: number, claim = 'would do'): Remedy {
  const dt = twoDigits(longest, Math.floor);
  const message = `dt = ${dt} ${claim}.`;
  return needsExtendedPrecision(scene, dt)
    ? { message: `${message} ${EXTENDED_PRECISION_NOTE}`, settings: { dt, precision: 'extended' } }
    : { message, settings: { dt } };
}

/** Adds to a remedy for the iterative solver that the other one may need none. */
export function withDirectSolverNote({ message, settings }: Remedy): Remedy {
  return {
    message: `${message} Or try linkSolver = direct, which allows about ten times the step.`,
    settings,
  };
}

export function warningOf(kind: Warning['kind'], problem: string, { message, settings }: Remedy): Warning {
  return { kind, message: `${problem} ${message}`, settings };
}

/**
 * The step for rigid links whose strain is `excess` times its limit at `dt`. Strain falls as dt² under a steady load,
 * and the margin is for a load that swings or jerks. Links between two pins pull harder as they straighten, and get more.
 */
export function stepForRigidLinks(body: Body, dt: number, excess: number): number {
  const margin = pinsOf(body).size > 1 ? 32 : 8;
  return dt / Math.sqrt(margin * excess);
}
