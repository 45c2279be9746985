// Inverts the limits in limits.ts, to find the step or the softening at which no step is too long.
import { vec3d } from 'wgpu-matrix';
import { isListed, particleCount } from '../../scene/bodies/index.ts';
import type { Vector } from '../../scene/fields.ts';
import { MIN_ACCURACY } from '../../scene/flights.ts';
import type { Attractors } from '../../scene/forces/attractors.ts';
import type { PointMass } from '../../scene/forces/definition.ts';
import { activeForces } from '../../scene/forces/index.ts';
import { shorterStep, twoDigits, type Remedy } from '../../scene/warnings/remedies.ts';
import { startDistance, startSpeed } from '../../scene/warnings/scales.ts';
import type { Scene } from '../../scene/schema.ts';
import { MAX_RANGE_FRACTION_SQUARED, MAX_RATE_STEP_SQUARED } from './limits.ts';

/** A remedy keeps the step to this fraction of the limit, where a pass leaves the energy all but unchanged. */
const MARGIN = 0.5;
/** A step that is more than this many times shorter than the scene's is not worth suggesting. */
const MAX_SHORTENING = 1000;
const MAX_LISTED_STARTS = 100_000;
/** A well is deep if its mass acts at this fraction of the starts' distance. The default strip's stops at a tenth. */
const DEEP_WELL_RANGE = 0.01;

export interface ParticleState {
  position: Vector;
  velocity: Vector;
}

/** The longest step that resolves a pass at `range`, by a particle that had `speed` far from the mass. */
function stepFor(gm: number, range: number, speed: number): number {
  const rate = Math.abs(gm) / range ** 3;
  const angularSpeedSquared = (speed / range) ** 2 + 2 * rate;
  const limit = Math.min(MAX_RATE_STEP_SQUARED / rate, MAX_RANGE_FRACTION_SQUARED / angularSpeedSquared);
  return range > 0 ? MARGIN * Math.sqrt(limit) : 0;
}

/** The attractor of a scene that has no other force, where Kepler's laws give each particle's closest pass. */
export function loneAttractorOf({ forces }: Scene): Attractors[number] | undefined {
  return activeForces(forces).length === 1 && forces.attractors?.length === 1
    ? forces.attractors[0]
    : undefined;
}

/**
 * A lower bound on the periapsis of these particles about a lone attractor, and otherwise 0. It uses only their angular
 * momentum, which Verlet conserves even in a step that is too long.
 */
function closestPass(scene: Scene, states: readonly ParticleState[], speed: number): number {
  const attractor = loneAttractorOf(scene);
  if (!attractor || states.length === 0) return 0;
  const { gm, position: centre } = attractor;
  const momentum = states.reduce(
    (least, { position, velocity }) =>
      Math.min(least, vec3d.length(vec3d.cross(vec3d.subtract(position, centre), velocity))),
    Infinity,
  );
  return momentum ** 2 / (Math.abs(gm) + Math.hypot(gm, speed * momentum));
}

function listedStarts({ bodies }: Scene): ParticleState[] {
  if (!bodies.every(isListed) || particleCount(bodies) > MAX_LISTED_STARTS) return [];
  return bodies.flatMap(({ positions, velocities }) =>
    positions.map((position, index) => ({ position, velocity: velocities?.[index] ?? [0, 0, 0] })),
  );
}

/** One softening length for every mass that needs it at the scene's step. */
function softeningRemedy({ dt }: Scene, masses: readonly PointMass[], speed: number): Remedy | undefined {
  const sharp = masses.filter(
    ({ gm, minRange, softeningPath }) => softeningPath && stepFor(gm, minRange, speed) < dt,
  );
  if (sharp.length === 0) return undefined;
  const gm = Math.max(...sharp.map((mass) => Math.abs(mass.gm)));
  let length = Math.max(Math.cbrt(gm) * Math.cbrt(dt) ** 2, speed * dt);
  while (stepFor(gm, length, speed) < dt && length > 0) length *= 1.02;
  const softening = twoDigits(length, Math.ceil);
  const paths = sharp.map(({ softeningPath }) => softeningPath!);
  const setting =
    paths.length > 1 ? `softening = ${softening} on the attractors` : `${paths[0]} = ${softening}`;
  return {
    message: `${setting} would do, but weakens the pull nearby.`,
    settings: Object.fromEntries(paths.map((path) => [path, softening])),
  };
}

export function pointMassesOf({ forces }: Scene): PointMass[] {
  return activeForces(forces)
    .flatMap(({ definition, parameters }) => definition.pointMasses?.(parameters) ?? [])
    .filter(({ gm }) => gm !== 0);
}

/** Whether a particle can come far closer to a mass than the starts are to the origin. */
export function hasDeepWell(scene: Scene): boolean {
  return pointMassesOf(scene).some(({ minRange }) => minRange <= DEEP_WELL_RANGE * startDistance(scene));
}

/** The remedy for steps that were too long. `flagged` are particles that took one, if any are known. */
export function closePassRemedy(scene: Scene, flagged: readonly ParticleState[]): Remedy {
  const masses = pointMassesOf(scene);
  const speed = startSpeed(scene);
  const pass = closestPass(scene, flagged.length > 0 ? flagged : listedStarts(scene), speed);
  const hookeRate = scene.forces.mobius?.law === 'hooke' ? scene.forces.mobius.hookeRate : 0;
  const enough = Math.min(
    MARGIN * Math.sqrt(MAX_RATE_STEP_SQUARED / hookeRate),
    ...masses.map(({ gm, minRange }) => stepFor(gm, Math.max(minRange, pass), speed)),
  );
  const softening = softeningRemedy(scene, masses, speed);
  if (enough < scene.dt && enough > scene.dt / MAX_SHORTENING) {
    const step = shorterStep(scene, enough);
    return softening ? { ...step, message: `${step.message} Or ${softening.message}` } : step;
  }
  const resolved = masses.length > 0 && !scene.collisions ? 'closer passes' : 'quicker motion';
  return (
    softening ?? shorterStep(scene, scene.dt / 4, `resolves ${resolved}: shorten it until none is counted`)
  );
}

/** The remedy for adaptive flights that passed too close for even their steps. */
export function deepPassRemedy(scene: Scene): Remedy {
  const accuracy = twoDigits(Math.max(scene.flights!.accuracy / 4, MIN_ACCURACY), Math.ceil);
  const message = `flights.accuracy = ${accuracy} resolves closer passes, but not a direct hit.`;
  const softening = softeningRemedy(scene, pointMassesOf(scene), startSpeed(scene));
  return softening
    ? { ...softening, message: `${softening.message} Or ${message}` }
    : { message, settings: { 'flights.accuracy': accuracy } };
}
