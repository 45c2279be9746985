// Words what a run has measured of its own accuracy, with a setting that would work.
import { isLinked, pinsOf, topologyOf } from '../../scene/bodies/index.ts';
import { hasCollisions } from '../../scene/collisions.ts';
import { clothOf } from '../../scene/constraints/topology.ts';
import { anyMoves, CONTACT_LIMITS, meshesOf } from '../../scene/colliders/index.ts';
import { isAdaptive } from '../../scene/flights.ts';
import {
  labelOf,
  shorterStep,
  stepForRigidLinks,
  STRAIN_LIMIT,
  warningOf,
  withDirectSolverNote,
  type Warning,
} from '../../scene/warnings/remedies.ts';
import type { Scene } from '../../scene/schema.ts';
import type { AccuracyCounts } from './limits.ts';
import { closePassRemedy, deepPassRemedy, pointMassesOf, type ParticleState } from './close-pass.ts';
import type { LinkStrain } from './link-strain.ts';

/** The strain that one link may have. A cloth may have more, since a pinned corner carries much of its load. */
const MAX_LINK_STRAIN = { sheet: 0.5, other: 0.1 };

/**
 * A warning for each count that is not zero. `total` is the number of the `subjects` that were counted, such as
 * "flights". `flagged` are states of particles whose step was too long, from which a sufficient dt can be found.
 */
export function accuracyWarnings(
  scene: Scene,
  { stepTooLong, roundingLoss }: AccuracyCounts,
  total: number,
  subjects: 'particles' | 'flights',
  flagged: readonly ParticleState[] = [],
): Warning[] {
  const some = (count: number): string =>
    `${count.toLocaleString('en')} of ${total.toLocaleString('en')} ${subjects}`;
  const warnings: Warning[] = [];
  if (stepTooLong > 0) {
    const stabilises = scene.linkSolver === 'direct' && scene.bodies.some(isLinked);
    const adaptive =
      subjects === 'flights' && isAdaptive(scene) && !scene.bodies.some(isLinked) && !hasCollisions(scene);
    const collides = hasCollisions(scene);
    const causes = [
      pointMassesOf(scene).length > 0 || (scene.colliders.length === 0 && !stabilises && !collides)
        ? 'too long for the field, as in a close pass'
        : '',
      stabilises ? 'too long for the tension or the turning of their links' : '',
      collides
        ? 'too long for the speed or the load of their collisions, or with too many overlaps to collide at all'
        : '',
      scene.colliders.length > 0 ? `with over ${CONTACT_LIMITS.MAX_IMPACTS} impacts` : '',
      anyMoves(scene.colliders) ? 'that crushed them between colliders' : '',
      meshesOf(scene.colliders).length > 0 ? 'past too many triangles of a mesh' : '',
    ];
    const problem = `${some(stepTooLong)} took a step ${causes.filter(Boolean).join(', or one ')}, so their energy and fate may be wrong.`;
    const remedy = adaptive ? deepPassRemedy(scene) : closePassRemedy(scene, flagged);
    if (
      subjects === 'flights' &&
      !isAdaptive(scene) &&
      !anyMoves(scene.colliders) &&
      pointMassesOf(scene).length > 0
    )
      remedy.message += ' Or try flights.stepping = adaptive, which shortens the steps of a close pass.';
    warnings.push(warningOf('stepTooLong', problem, remedy));
  }
  if (roundingLoss > 0) {
    const problem = `${some(roundingLoss)} lost motion to rounding in single precision, which a shorter dt makes worse.`;
    const remedy = { message: 'precision = extended would do.', settings: { precision: 'extended' } };
    warnings.push(warningOf('roundingLoss', problem, remedy));
  }
  return warnings;
}

/** A warning for each body whose rigid links were measured beyond their limits. */
export function strainWarnings(scene: Scene, strains: readonly LinkStrain[]): Warning[] {
  const percent = (strain: number): string => `${Number((100 * strain).toPrecision(2))}%`;
  return strains.flatMap(({ bodyIndex, mean, max }) => {
    const body = scene.bodies[bodyIndex]!;
    const maxLimit = MAX_LINK_STRAIN[clothOf(topologyOf(body)) ? 'sheet' : 'other'];
    const excess = Math.max(mean / STRAIN_LIMIT, max / maxLimit);
    if (!(excess > 1)) return [];
    const problem = `The rigid links of ${labelOf(body, bodyIndex)} stretched by ${percent(mean)} on average, and one by ${percent(max)}.`;
    const claim =
      pinsOf(body).size > 1 ? 'would do, if the links are long enough to join their pins' : 'would do';
    const remedy = shorterStep(scene, stepForRigidLinks(body, scene.dt, excess), claim);
    return [
      warningOf('linkStrain', problem, scene.linkSolver === 'direct' ? remedy : withDirectSolverNote(remedy)),
    ];
  });
}
