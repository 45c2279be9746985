import { InputError } from '../../core/errors.ts';
import { chunks } from '../../core/ranges.ts';
import { bodySize, isRestrained, type Body } from '../../scene/bodies/index.ts';
import { islandSize, isLinked, linkCount } from '../../scene/constraints/index.ts';
import type { Scene } from '../../scene/schema.ts';
import {
  constraintLayoutOf,
  LINK_BYTES,
  multiplierBytes,
  type ConstraintLayout,
} from '../constraints/layout.ts';
import { GOAL_BYTES } from '../constraints/solver.ts';
import { fusedSteps, workgroupLayoutOf } from '../constraints/workgroups.ts';
import type { Tuning } from '../device/tuning.ts';
import { LISTED_START_BYTES } from './body-data.ts';
import { PART_BYTES, type PartitionPlan } from './partition.ts';

function listedLinkBytes(body: Body): number {
  return body.type === 'points' ? LINK_BYTES * linkCount(body) : 0;
}

export function bytesOf(scene: Scene, body: Body): number {
  const perParticle =
    ((isRestrained(body) ? 4 : 3) + (body.rolls ? 2 : 0)) * PART_BYTES +
    (body.type === 'points' ? LISTED_START_BYTES : 0) +
    (isLinked(body) ? GOAL_BYTES : 0);
  return bodySize(body) * perParticle + listedLinkBytes(body) + multiplierBytes(scene, body, bodySize(body));
}

/** The most particles of a body that fit one binding and, if they are linked, one dispatch. */
function capacityOf(scene: Scene, body: Body, tuning: Tuning, wiring: ConstraintLayout | undefined): number {
  const widest =
    body.type === 'points' ? LISTED_START_BYTES : Math.max(PART_BYTES, multiplierBytes(scene, body, 1));
  const inBinding = Math.floor(tuning.maxBindingBytes / Math.max(widest, body.rolls ? 3 * PART_BYTES : 0));
  if (!wiring) return inBinding;
  const inTeams = fusedSteps(wiring, { ...scene, iterations: 1 }, tuning) > 0;
  const perWorkgroup = Math.min(
    tuning.workgroupSize,
    inTeams ? workgroupLayoutOf(wiring, tuning).share : Infinity,
  );
  return Math.min(inBinding, tuning.maxWorkgroups * perWorkgroup);
}

/** Splits each body between its pieces. */
export function planPartitions(scene: Scene, tuning: Tuning, maxSize: number): PartitionPlan[] {
  let firstId = 0;
  return scene.bodies.flatMap((body, bodyIndex) => {
    const range = { firstId, count: bodySize(body) };
    firstId += range.count;
    const refuse = (found: number, what: string, most: number): never => {
      throw new InputError(
        `bodies.${body.name ?? bodyIndex}: found ${found} ${what}; allowed on the GPU with iterations = ${scene.iterations}: at most ${most}`,
      );
    };
    if (listedLinkBytes(body) > tuning.maxBindingBytes)
      refuse(linkCount(body), 'links', Math.floor(tuning.maxBindingBytes / LINK_BYTES));
    const wiring = isLinked(body) ? constraintLayoutOf(body) : undefined;
    const [capacity, piece] = [capacityOf(scene, body, tuning, wiring), islandSize(body)];
    if (piece > capacity) refuse(piece, 'particles linked together', capacity);
    const size = piece * Math.max(1, Math.floor(Math.min(maxSize, capacity) / piece));
    return [...chunks(range, size)].map((part) => ({
      ...part,
      bodyIndex,
      firstIndex: part.firstId - range.firstId,
      wiring,
    }));
  });
}
