import { definitionOf, pinsOf, type Body } from '../bodies/index.ts';
import { activeForces, forceContextOf } from '../forces/index.ts';
import { colliderWarnings } from './colliders.ts';
import { collisionWarnings } from './collisions.ts';
import { distanceWarning, rangeWarning } from './f32.ts';
import { linkWarnings } from './links.ts';
import { labelOf, shorterStep, twoDigits, warningOf, type Warning } from './remedies.ts';
import { lightestMass } from './scales.ts';
import type { Scene } from '../schema.ts';

/** The largest rate × dt² without a warning. Verlet is unstable from 4, and at 1 half a period still takes three steps. */
const STEP_LIMIT = 1;
/** The fraction of the orbiting masses that the Sun's orbit may leave out without a warning. */
const OMITTED_MASS_LIMIT = 1e-4;

/** `rate` is a spring's acceleration per metre, in 1/s². */
function stepWarning(scene: Scene, rate: number, spring: string): Warning[] {
  const { dt } = scene;
  if (rate * dt * dt <= STEP_LIMIT) return [];
  const problem = `dt = ${dt} s is too long for ${spring}, which may throw particles off.`;
  return [warningOf('stiffSpring', problem, shorterStep(scene, Math.sqrt(STEP_LIMIT / rate)))];
}

/** The Sun circles the strip's mass alone, so an attractor that stands for a planet has the wrong year. */
function sunWarning({ forces, dt }: Scene): Warning[] {
  const { sun, mobius, attractors = [] } = forces;
  const masses = attractors.filter(({ gm }) => gm !== 0);
  const omitted = masses.reduce((sum, { gm }) => sum + Math.abs(gm), 0);
  if (!sun?.gm || omitted <= OMITTED_MASS_LIMIT * (sun.gm + forceContextOf(forces, dt).centralGm)) return [];
  const problem =
    "The Sun's orbit leaves out the mass of the attractors, which stay fixed in the frame, so its period and its Lagrange points are not those of the two masses.";
  if (mobius || masses.some(({ position, gm }) => gm < 0 || Math.hypot(...position) > 0)) {
    const message = 'Only forces.mobius.gm counts: put the mass there, or remove the Sun or the attractors.';
    return [warningOf('sunOrbit', problem, { message, settings: {} })];
  }
  const radius = twoDigits(1e-6 * sun.distance, Math.round);
  const pointMass = { gm: omitted, radius, halfWidth: radius, targetHeight: 0, groundRate: 0 };
  return [
    warningOf('sunOrbit', problem, {
      message: `A tiny strip is a point mass that counts: forces.attractors = [] and forces.mobius = ${JSON.stringify(pointMass)} would do.`,
      settings: { 'forces.attractors': [], 'forces.mobius': pointMass },
    }),
  ];
}

function idleMotionWarning(body: Body, label: string): Warning[] {
  if (!('motion' in body && body.motion) || pinsOf(body).size > 0) return [];
  return [
    {
      kind: 'start',
      message: `The motion of ${label} moves nothing, since none of its particles is pinned.`,
      settings: {},
    },
  ];
}

/** Warnings about settings that are allowed but will probably not give what the user wants. */
export function diagnoseScene(scene: Scene): Warning[] {
  const { forces, bodies } = scene;
  const springs = bodies.flatMap((body, index) => {
    const label = labelOf(body, index);
    const tetherRate = body.elasticity > 0 ? body.elasticity / lightestMass(body) : 0;
    return [
      ...stepWarning(scene, tetherRate, `the elasticity of ${label}`),
      ...linkWarnings(scene, body, label),
      ...distanceWarning(scene, body, label),
      ...idleMotionWarning(body, label),
    ];
  });
  const stiffForces = activeForces(forces).flatMap(({ definition, parameters }) => {
    const spring = definition.stiffestSpring?.(parameters);
    return spring ? stepWarning(scene, spring.rate, spring.name) : [];
  });
  const messages = new Set(bodies.flatMap((body) => definitionOf(body).warnings?.(body, forces) ?? []));
  const starts = [...messages].map((message): Warning => ({ kind: 'start', message, settings: {} }));
  return [
    ...stiffForces,
    ...springs,
    ...sunWarning(scene),
    ...colliderWarnings(scene),
    ...collisionWarnings(scene),
    ...starts,
    ...rangeWarning(scene),
  ];
}

/** The messages of `diagnoseScene`. */
export function sceneWarnings(scene: Scene): string[] {
  return diagnoseScene(scene).map(({ message }) => message);
}
