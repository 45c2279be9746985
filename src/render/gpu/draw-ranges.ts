import type { Partition } from '../../gpu/particles/partition.ts';
import type { GpuSimulation } from '../../gpu/simulation.ts';
import type { Body } from '../../scene/bodies/index.ts';

/** A range of the items that a partition is drawn as, such as particles or rows of a cloth. */
export interface DrawRange {
  partition: Partition;
  first: number;
  count: number;
}

export interface DrawWork {
  items: number;
  itemCost: number;
}

/** A range begins at a multiple of this, which aligns a binding of 16-byte items to 256 bytes. */
const ALIGNMENT = 16;

/** Divides the drawing of all partitions into one or more submissions, each of which costs about `budget` at most. */
export function dividedDraws(
  { partitions, scene }: GpuSimulation,
  budget: number,
  workOf: (body: Body, particles: number) => DrawWork,
): DrawRange[][] {
  const submissions: DrawRange[][] = [[]];
  let spent = 0;
  for (const partition of partitions) {
    const body = scene.bodies[partition.bodyIndex]!;
    if (body.hidden) continue;
    const { items, itemCost } = workOf(body, partition.count);
    const most = ALIGNMENT * Math.max(1, Math.floor(budget / itemCost / ALIGNMENT));
    for (let first = 0; first < items; first += most) {
      const count = Math.min(most, items - first);
      if (spent > 0 && spent + count * itemCost > budget) {
        submissions.push([]);
        spent = 0;
      }
      submissions.at(-1)!.push({ partition, first, count });
      spent += count * itemCost;
    }
  }
  return submissions;
}
