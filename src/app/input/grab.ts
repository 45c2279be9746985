import { vec3d } from 'wgpu-matrix';
import { viewProjectionOf } from '../../render/camera.ts';
import { isGrabbable, translateInClipSpace, type PickHit } from '../../render/picking.ts';
import { messageOf } from '../../core/errors.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Clicks } from './clicks.ts';
import { attempt, notify } from '../ui/notices.ts';
import type { Session } from '../session.ts';

/** In CSS pixels. A finger is less exact than a mouse. */
const REACH = { touch: 30, other: 18 };
/** A linked particle trails the pointer by about this much real time, which spares its links a jerk. */
const GLIDE_SECONDS = 0.08;
/** The pointer's speed over this long before it lets go is the speed of the throw. */
const THROW_MS = 120;

/** What a mouse, a finger and the keyboard's pointer have in common. */
export type Press = Pick<PointerEvent, 'clientX' | 'clientY' | 'timeStamp' | 'altKey' | 'pointerType'>;

/** A particle or an anchor in the user's hand. */
export interface Grip {
  move: (event: Press) => void;
  release(event: Press): void;
}

function gripOn(
  session: Session,
  stage: HTMLElement,
  down: Press,
  { id, isAnchor, position }: PickHit,
): Grip {
  const { run, paused } = session;
  const { clientWidth: width, clientHeight: height } = stage;
  const { camera, playbackSpeed } = session.scene.view;
  const viewProjection = viewProjectionOf(camera, width / height);
  let path: { at: number; place: Vector }[] = [];

  const move = ({ clientX, clientY, timeStamp }: Press): void => {
    const place = translateInClipSpace(
      position,
      viewProjection,
      (2 * (clientX - down.clientX)) / width,
      (2 * (down.clientY - clientY)) / height,
    );
    path = [...path.filter(({ at }) => at > timeStamp - THROW_MS), { at: timeStamp, place }];
    const verb = isAnchor ? 'moveAnchor' : 'hold';
    attempt(session.handle(run, { verb, id, vector: place, seconds: GLIDE_SECONDS * playbackSpeed }));
  };
  move(down);
  // Only steps can take a linked particle to the pointer.
  if (paused) session.setPaused(false);
  stage.classList.add('holding');
  return {
    move,
    release(event): void {
      stage.classList.remove('holding');
      if (paused) session.setPaused(true);
      if (isAnchor) return;
      const last = path.at(-1)!;
      const first = path.find(({ at }) => at > event.timeStamp - THROW_MS) ?? last;
      const seconds = (Math.max(event.timeStamp - first.at, THROW_MS / 2) / 1000) * playbackSpeed;
      const velocity = [...vec3d.divScalar(vec3d.subtract(last.place, first.place), seconds)] as Vector;
      attempt(session.handle(run, { verb: 'release', id, vector: velocity }));
    },
  };
}

/** Looks under a pointer that has just gone down. */
export async function grab(session: Session, stage: HTMLElement, down: Press): Promise<Grip | undefined> {
  const { scene, engine, run } = session;
  if (!scene.bodies.some((body) => isGrabbable(body, down.altKey))) return undefined;
  const { left, top, width, height } = stage.getBoundingClientRect();
  const reach = down.pointerType === 'touch' ? REACH.touch : REACH.other;
  try {
    const picked = await engine.pick({
      viewProjection: viewProjectionOf(scene.view.camera, width / height),
      position: [(2 * (down.clientX - left)) / width - 1, 1 - (2 * (down.clientY - top)) / height],
      radius: [(2 * reach) / width, (2 * reach) / height],
      includesGenerated: down.altKey,
    });
    return picked && session.run === run ? gripOn(session, stage, down, picked) : undefined;
  } catch (error) {
    notify('problem', messageOf(error));
    return undefined;
  }
}

/** A press that moves no further than this, in CSS pixels, is a click. */
const CLICK_SLOP = 4;

/** Returns what a click does, which says whether the scene has a use for it. Its code is loaded when first needed. */
export function listenToClicks(session: Session, stage: HTMLElement): (press: Press) => boolean {
  let clicks: Promise<Clicks> | undefined;
  let down = { clientX: NaN, clientY: NaN };
  function click({ clientX, clientY }: Press): boolean {
    const { view } = session.scene;
    if (view.click === 'nothing' || view.compare.length > 0) return false;
    const { left, top, width, height } = stage.getBoundingClientRect();
    clicks ??= import('./clicks.ts').then(({ Clicks }) => new Clicks(session));
    attempt(
      clicks.then((loaded) =>
        loaded.at([(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height], width / height),
      ),
    );
    return true;
  }
  stage.addEventListener('pointerdown', (event) => (down = event));
  stage.addEventListener('click', (event) => {
    if (Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) <= CLICK_SLOP) click(event);
  });
  return click;
}
