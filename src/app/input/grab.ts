import { vec3d } from 'wgpu-matrix';
import { messageOf } from '../../core/errors.ts';
import { isGrabbable, translateInClipSpace, type PickHit } from '../../render/picking.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Drag, PointerInput } from '../../view/camera-controls.ts';
import type { Session } from '../session.ts';
import { notify, reportErrors } from '../ui/notices.ts';
import { CLICK_SLOP, distanceBetween, queryAt } from './pointer.ts';

/** A linked particle follows the pointer with about this lag, in real seconds, so that its links are not jerked. */
const LAG_SECONDS = 0.08;
/** A throw's velocity is the pointer's average over this long before the release. */
const THROW_WINDOW_MS = 120;
/** A press that stays still takes hold after this long. A shorter one is a click, which must not disturb the run. */
const HOLD_DELAY_MS = 300;

function startDrag(
  session: Session,
  stage: HTMLElement,
  down: PointerInput,
  { id, isAnchor, position }: PickHit,
): Drag {
  const { run, paused } = session;
  const { clientWidth: width, clientHeight: height } = stage;
  const { playbackSpeed } = session.scene.view;
  const { viewProjection } = queryAt(session, stage, down);
  let path: { timeMs: number; target: Vector }[] = [];

  const follow = ({ clientX, clientY, timeStamp }: PointerInput): void => {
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
      session.applyGrab(run, { method, id, vector: target, seconds: LAG_SECONDS * playbackSpeed }),
    );
  };
  const takeHold = (): void => {
    clearTimeout(timer);
    run.isHolding = true;
    follow(down);
    // A linked particle moves towards the pointer only while the simulation steps.
    if (paused) session.setPaused(false);
    stage.classList.add('holding');
  };
  const timer = setTimeout(takeHold, HOLD_DELAY_MS);
  return {
    move(event): void {
      if (!run.isHolding && distanceBetween(event, down) > CLICK_SLOP) takeHold();
      if (run.isHolding) follow(event);
    },
    release(event): void {
      clearTimeout(timer);
      if (!run.isHolding) return;
      run.isHolding = false;
      stage.classList.remove('holding');
      if (paused) session.setPaused(true);
      if (isAnchor) return;
      const last = path.at(-1)!;
      const first = path.find(({ timeMs }) => timeMs > event.timeStamp - THROW_WINDOW_MS) ?? last;
      const seconds = (Math.max(event.timeStamp - first.timeMs, THROW_WINDOW_MS / 2) / 1000) * playbackSpeed;
      const velocity = [...vec3d.divScalar(vec3d.subtract(last.target, first.target), seconds)] as Vector;
      reportErrors(session.applyGrab(run, { method: 'release', id, vector: velocity }));
    },
  };
}

/** Starts a drag if there is a particle or an anchor under a pointer that has just been pressed. */
export async function tryGrab(
  session: Session,
  stage: HTMLElement,
  down: PointerInput,
): Promise<Drag | undefined> {
  const { scene, engine, run } = session;
  if (!scene.bodies.some((body) => isGrabbable(body, down.altKey))) return undefined;
  try {
    const picked = await engine.pick(queryAt(session, stage, down));
    return picked && session.run === run ? startDrag(session, stage, down, picked) : undefined;
  } catch (error) {
    notify('problem', messageOf(error));
    return undefined;
  }
}
