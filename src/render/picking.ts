import { mat4d, vec3d, vec4d } from 'wgpu-matrix';
import { isGenerated, isListed, type Body } from '../scene/bodies/index.ts';
import type { Vector } from '../scene/fields.ts';

/** A pointer over the picture, in clip space: −1 to 1, with y up. */
export interface PickQuery {
  viewProjection: Float64Array;
  position: [x: number, y: number];
  /** How far from it a particle can be grabbed. */
  radius: [x: number, y: number];
  /** Whether it also grabs from generated bodies, whose particles may cover the whole picture. */
  includesGenerated: boolean;
}

export interface PickHit {
  id: number;
  /** The tether's anchor was picked, and not the particle. */
  isAnchor: boolean;
  position: Vector;
  /** The lowest wins. */
  score: number;
}

/** In reaches: what being twice as far from the eye costs, and what being a pin is worth. */
export const PICK_WEIGHTS = { depthCost: 8, pinBonus: 0.5 };

export function isGrabbable(body: Body, grabsClouds: boolean): boolean {
  return grabsClouds || !isGenerated(body);
}

/** Listed points show their tethers. A cloud's would hide it. */
export function showsTethers(body: Body): boolean {
  return isListed(body) && body.elasticity > 0;
}

/** Infinity out of reach. */
export function pickScore(
  { viewProjection, position: place, radius: reach }: PickQuery,
  position: Vector,
  isPin: boolean,
): number {
  const [x = 0, y = 0, , depth = 0] = vec4d.transformMat4([...position, 1], viewProjection);
  const miss = Math.hypot((x / depth - place[0]) / reach[0], (y / depth - place[1]) / reach[1]);
  if (!(depth > 0 && miss < 1)) return Infinity;
  return miss + PICK_WEIGHTS.depthCost * Math.log2(depth) - (isPin ? PICK_WEIGHTS.pinBonus : 0);
}

/** The first wins a tie, so a particle comes before the anchor that it sits on. */
export function bestPick(candidates: readonly PickHit[]): PickHit | undefined {
  return candidates.reduce<PickHit | undefined>(
    (best, other) => (other.score < (best?.score ?? Infinity) ? other : best),
    undefined,
  );
}

/** Slides a point across the picture by a distance in clip space, at its own depth. */
export function translateInClipSpace(
  position: Vector,
  viewProjection: Float64Array,
  right: number,
  up: number,
): Vector {
  const clip = vec3d.transformMat4(position, viewProjection);
  return [...vec3d.transformMat4(vec3d.add(clip, [right, up, 0]), mat4d.inverse(viewProjection))] as Vector;
}
