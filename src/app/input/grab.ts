import { vec3d } from 'wgpu-matrix';
import { messageOf } from '../../core/errors.ts';
import { viewProjectionOf } from '../../render/camera.ts';
import { isGrabbable, translateInClipSpace, type PickHit } from '../../render/picking.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Drag, PointerInput } from '../../view/camera-controls.ts';
import type { Session } from '../session.ts';
import { notify, reportErrors } from '../ui/notices.ts';

/** How far from the pointer a particle can be grabbed, in CSS pixels. A finger is less exact than a mouse. */
const PICK_RADIUS = { touch: 30, other: 18 };
/** A linked particle follows the pointer with about this lag, in real seconds, so that its links are not jerked. */
const LAG_SECONDS = 0.08;
/** A throw's velocity is the pointer's average over this long before the release. */
const THROW_WINDOW_MS = 120;

function startDrag(
  session: Session,
  stage: HTMLElement,
  down: PointerInput,
  { id, isAnchor, position }: PickHit,
): Drag {
  const { runId, paused } = session;
  const { clientWidth: width, clientHeight: height } = stage;
  const { camera, playbackSpeed } = session.scene.view;
  const viewProjection = viewProjectionOf(camera, width / height);
  let path: { timeMs: number; target: Vector }[] = [];

  const move = ({ clientX, clientY, timeStamp }: PointerInput): void => {
    const target = translateInClipSpace(
      position,
      viewProjection,
      (2 * (clientX - down.clientX)) / width,
      (2 * (down.clientY - clientY)) / height,
    );
    path = [
      ...path.filter(({ timeMs }) => timeMs > timeStamp - THROW_WINDOW_MS),
      { timeMs: timeStamp, target },
    ];
    const method = isAnchor ? 'moveAnchor' : 'hold';
    reportErrors(
      session.applyGrab(runId, { method, id, vector: target, seconds: LAG_SECONDS * playbackSpeed }),
    );
  };
  move(down);
  // A linked particle moves towards the pointer only while the simulation steps.
  if (paused) session.setPaused(false);
  stage.classList.add('holding');
  return {
    move,
    release(event): void {
      stage.classList.remove('holding');
      if (paused) session.setPaused(true);
      if (isAnchor) return;
      const last = path.at(-1)!;
      const first = path.find(({ timeMs }) => timeMs > event.timeStamp - THROW_WINDOW_MS) ?? last;
      const seconds = (Math.max(event.timeStamp - first.timeMs, THROW_WINDOW_MS / 2) / 1000) * playbackSpeed;
      const velocity = [...vec3d.divScalar(vec3d.subtract(last.target, first.target), seconds)] as Vector;
      reportErrors(session.applyGrab(runId, { method: 'release', id, vector: velocity }));
    },
  };
}

/** Starts a drag if there is a particle or an anchor under a pointer that has just been pressed. */
export async function tryGrab(
  session: Session,
  stage: HTMLElement,
  down: PointerInput,
): Promise<Drag | undefined> {
  const { scene, engine, runId } = session;
  if (!scene.bodies.some((body) => isGrabbable(body, down.altKey))) return undefined;
  const { left, top, width, height } = stage.getBoundingClientRect();
  const radius = down.pointerType === 'touch' ? PICK_RADIUS.touch : PICK_RADIUS.other;
  try {
    const picked = await engine.pick({
      viewProjection: viewProjectionOf(scene.view.camera, width / height),
      position: [(2 * (down.clientX - left)) / width - 1, 1 - (2 * (down.clientY - top)) / height],
      radius: [(2 * radius) / width, (2 * radius) / height],
      includesGenerated: down.altKey,
    });
    return picked && session.runId === runId ? startDrag(session, stage, down, picked) : undefined;
  } catch (error) {
    notify('problem', messageOf(error));
    return undefined;
  }
}
