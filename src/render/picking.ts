import { mat4d, vec3d, vec4d } from 'wgpu-matrix';
import { isGenerated, isListed, type Body } from '../scene/bodies/index.ts';
import type { Vector } from '../scene/fields.ts';

/** Asks what is under the pointer. Lengths are in normalised device coordinates: −1 to 1, with y up. */
export interface PickQuery {
  viewProjection: Float64Array;
  position: [x: number, y: number];
  /** How far from the pointer a particle can be picked. */
  radius: [x: number, y: number];
  /** Whether to search generated bodies too, such as clouds, whose particles may cover the whole picture. */
  includesGenerated: boolean;
}

export interface PickHit {
  id: number;
  /** True if the hit is the anchor of the particle's tether, and not the particle. */
  isAnchor: boolean;
  position: Vector;
  /** The hit with the lowest score is picked. */
  score: number;
}

/** What a score gains with each doubling of the depth, and loses for a pin. The unit is the pick radius. */
export const PICK_WEIGHTS = { depthCost: 8, pinBonus: 0.5 };

export function isGrabbable(body: Body, includesGenerated: boolean): boolean {
  return !body.hidden && (includesGenerated || !isGenerated(body));
}

/** Only listed bodies have their tethers drawn. A cloud has so many that they would hide it. */
export function showsTethers(body: Body): boolean {
  return isListed(body) && body.elasticity > 0;
}

/** The score is Infinity outside the pick radius. shaders/draw/pick.wgsl has the same formula. */
export function pickScore(
  { viewProjection, position: pointer, radius }: PickQuery,
  position: Vector,
  isPin: boolean,
): number {
  const [x = 0, y = 0, , depth = 0] = vec4d.transformMat4([...position, 1], viewProjection);
  const offset = Math.hypot((x / depth - pointer[0]) / radius[0], (y / depth - pointer[1]) / radius[1]);
  if (!(depth > 0 && offset < 1)) return Infinity;
  return offset + PICK_WEIGHTS.depthCost * Math.log2(depth) - (isPin ? PICK_WEIGHTS.pinBonus : 0);
}

/** The first candidate wins a tie, so a particle is picked before the anchor that it sits on. */
export function bestPick(candidates: readonly PickHit[]): PickHit | undefined {
  return candidates.reduce<PickHit | undefined>(
    (best, other) => (other.score < (best?.score ?? Infinity) ? other : best),
    undefined,
  );
}

/** Moves a point across the picture, in normalised device coordinates, and keeps its depth. */
export function translateInClipSpace(
  position: Vector,
  viewProjection: Float64Array,
  right: number,
  up: number,
): Vector {
  const clip = vec3d.transformMat4(position, viewProjection);
  return [...vec3d.transformMat4(vec3d.add(clip, [right, up, 0]), mat4d.inverse(viewProjection))] as Vector;
}
