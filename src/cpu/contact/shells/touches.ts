import { CONTACT_COUNTS } from '../../../scene/colliders/rules.ts';
import type { Tangent } from '../surfaces.ts';

/** The tangent plane of one triangle near a ball. */
export interface Touch extends Tangent {
  /** From the ball's centre, in m. */
  distance: number;
  onEdge: boolean;
  /** The rounding of a gap, in m. */
  skin: number;
}

/** An edge whose nearest point lies behind another triangle's tangent plane is in nobody's way, and neither is a copy. */
function hides(front: Touch, back: Touch): boolean {
  if (front.collider !== back.collider) return false;
  if (!back.onEdge) return front.gap === back.gap && front.normal.distanceTo(back.normal) === 0;
  return front.distance - back.distance * front.normal.dot(back.normal) <= back.skin;
}

/** The triangles that count, of those near a ball, with the nearest first. */
export function touchesThatCount(touches: readonly Touch[]): Touch[] {
  const kept: Touch[] = [];
  for (const touch of touches.toSorted(
    (a, b) => Number(a.onEdge) - Number(b.onEdge) || a.distance - b.distance,
  ))
    if (!kept.some((front) => hides(front, touch))) kept.push(touch);
  return kept.toSorted((a, b) => a.gap - b.gap).slice(0, CONTACT_COUNTS.MESH_CONTACTS);
}
