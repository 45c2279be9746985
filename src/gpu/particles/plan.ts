import { InputError } from '../../core/errors.ts';
import { chunks, type IdRange } from '../../core/ranges.ts';
import {
  bodySize,
  islandSize,
  isListed,
  isRestrained,
  listedLinkCount,
  topologyOf,
  type Body,
} from '../../scene/bodies/index.ts';
import { collides } from '../../scene/collisions.ts';
import { canBreak } from '../../scene/constraints/topology.ts';
import { eventsOf } from '../../scene/fates.ts';
import type { Scene } from '../../scene/schema.ts';
import { accumulatedColumnsOf } from '../../simulation/columns.ts';
import { COLLISION_STRIDES } from '../collisions/memory.ts';
import { listedBytes, multiplierBytes } from '../constraints/memory.ts';
import type { linkMethodOf } from '../constraints/methods.ts';
import type { Tuning } from '../device/tuning.ts';
import { constraintLayouts, particleLayouts } from '../shaders/storage-layouts.ts';

/** Consecutive particles of one body that fit one partition. */
export interface PartitionRange extends IdRange {
  bodyIndex: number;
  /** The index within the body of the first particle. */
  firstIndex: number;
}

/** The bytes that one particle takes in each of its body's buffers. */
function bufferStrides(scene: Scene, body: Body): number[] {
  const topology = topologyOf(body);
  const { PositionStatus, Motion, Record, Anchor, ListedStart } = particleLayouts(
    accumulatedColumnsOf(body, scene),
    {
      compensated: scene.precision === 'extended',
      direct: topology && scene.linkSolver === 'direct',
      colliders: scene.colliders.length > 0,
      events: eventsOf(scene).length > 0,
      tears: canBreak(topology),
    },
  );
  return [
    PositionStatus.size,
    Motion.size,
    Record.size,
    isRestrained(body) ? Anchor.size : 0,
    isListed(body) || topology?.listed ? ListedStart.size : 0,
    topology ? constraintLayouts().Goal.size : 0,
    ...(collides(body, scene) ? COLLISION_STRIDES : []),
    topology?.implicit ? multiplierBytes(scene, topology, 1) : 0,
  ];
}

/** The GPU memory of a body's particles and links, in bytes. */
export function bodyBytes(scene: Scene, body: Body): number {
  const topology = topologyOf(body);
  const links = topology ? listedBytes(scene, topology) : 0;
  return bodySize(body) * bufferStrides(scene, body).reduce((sum, stride) => sum + stride) + links;
}

/** The most particles of a body that fit one binding and, if they are linked, one dispatch. */
function capacityOf(scene: Scene, body: Body, tuning: Tuning, methodOf?: typeof linkMethodOf): number {
  const inBinding = Math.floor(tuning.maxBindingBytes / Math.max(...bufferStrides(scene, body)));
  const fused = methodOf?.({ ...scene, iterations: 1 }, body, tuning)?.fused();
  if (!fused) return inBinding;
  const perWorkgroup = Math.min(tuning.workgroupSize, fused.particlesPerWorkgroup);
  return Math.min(inBinding, tuning.maxWorkgroups * perWorkgroup);
}

/** Divides each body into partitions of at most `maxSize` particles, but never within an island. A scene with links needs `methodOf`. */
export function planPartitions(
  scene: Scene,
  tuning: Tuning,
  maxSize: number,
  methodOf?: typeof linkMethodOf,
): PartitionRange[] {
  let firstId = 0;
  return scene.bodies.flatMap((body, bodyIndex) => {
    const range = { firstId, count: bodySize(body) };
    firstId += range.count;
    const requireAtMost = (found: number, limit: number, what: string): void => {
      if (found <= limit) return;
      throw new InputError(
        `bodies.${body.name ?? bodyIndex}: found ${found} ${what}; allowed on the GPU with iterations = ${scene.iterations}: at most ${limit}`,
      );
    };
    requireAtMost(
      listedLinkCount(body),
      Math.floor(tuning.maxBindingBytes / constraintLayouts().ListedLink.size),
      'links',
    );
    requireAtMost(
      methodOf?.(scene, body, tuning)?.largestListedBuffer() ?? 0,
      tuning.maxBindingBytes,
      `bytes in one buffer of the ${scene.linkSolver ?? 'iterative'} link solver`,
    );
    const [capacity, island] = [capacityOf(scene, body, tuning, methodOf), islandSize(body)];
    requireAtMost(island, capacity, 'particles linked together');
    const size = island * Math.max(1, Math.floor(Math.min(maxSize, capacity) / island));
    return [...chunks(range, size)].map((chunk) => ({
      ...chunk,
      bodyIndex,
      firstIndex: chunk.firstId - range.firstId,
    }));
  });
}
