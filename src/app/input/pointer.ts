import { viewProjectionOf } from '../../render/camera.ts';
import type { PickQuery } from '../../render/picking.ts';
import type { PointerInput } from '../../view/camera-controls.ts';
import type { Session } from '../session.ts';

/** A press that moves no further than this, in CSS pixels, is a click. */
export const CLICK_SLOP = 4;
/** How far from the pointer a particle can be picked, in CSS pixels. A finger is less exact than a mouse. */
const PICK_RADIUS = { touch: 30, other: 18 };

export function distanceBetween(one: Pick<PointerInput, 'clientX' | 'clientY'>, other: typeof one): number {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}

/** Where a pointer is in the stage's picture. */
export function queryAt(session: Session, stage: HTMLElement, pointer: PointerInput): PickQuery {
  const { left, top, width, height } = stage.getBoundingClientRect();
  const radius = pointer.pointerType === 'touch' ? PICK_RADIUS.touch : PICK_RADIUS.other;
  return {
    viewProjection: viewProjectionOf(session.framedScene.view.camera, width / height),
    position: [(2 * (pointer.clientX - left)) / width - 1, 1 - (2 * (pointer.clientY - top)) / height],
    radius: [(2 * radius) / width, (2 * radius) / height],
    includesGenerated: pointer.altKey,
  };
}
