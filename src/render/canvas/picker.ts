import type { Vec3 } from '../../cpu/common/vector.ts';
import type { CpuSimulation } from '../../cpu/simulation.ts';
import { bestPick, isGrabbable, pickScore, showsTethers, type PickHit, type PickQuery } from '../picking.ts';
import { vectorOf } from './draw-list.ts';

export function pickOnCpu({ scene, particles }: CpuSimulation, pointer: PickQuery): PickHit | undefined {
  const candidates = particles.flatMap(({ bodyIndex, position, anchor, held, stop }, id) => {
    const body = scene.bodies[bodyIndex]!;
    const at = (place: Vec3, isAnchor: boolean): PickHit => ({
      id,
      isAnchor,
      position: vectorOf(place),
      score: pickScore(pointer, vectorOf(place), held && !isAnchor),
    });
    if (!isGrabbable(body, pointer.includesGenerated) || (stop && !held)) return [];
    return [at(position, false), ...(showsTethers(body) ? [at(anchor!, true)] : [])];
  });
  return bestPick(candidates);
}
