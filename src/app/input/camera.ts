import { orbited, panned, zoomed } from '../../render/camera.ts';
import type { Camera } from '../../scene/view.ts';
import type { Grip } from './grab.ts';

type Grab = (down: PointerEvent) => Promise<Grip | undefined>;
type Move = (change: (camera: Camera) => Camera) => void;

/** For a drag across the picture's shorter side. */
const DEGREES_PER_SPAN = 200;
/** In spans. */
const KEY_STEP = 0.025;
const ZOOM_PER_WHEEL_PIXEL = 0.0012;
const PIXELS_PER_WHEEL_LINE = 32;
const ZOOM_PER_KEY = 1.1;

export const ARROWS: Record<string, [right: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOM_KEYS: Record<string, number> = { '+': -1, '=': -1, '-': 1, _: 1 };

function dragged(camera: Camera, right: number, down: number, pans: boolean): Camera {
  return pans
    ? panned(camera, right, -down)
    : orbited(camera, -right * DEGREES_PER_SPAN, down * DEGREES_PER_SPAN);
}

/** One pointer grabs what is under it or else orbits, and pans with Shift or another button. Two fingers pan and pinch. */
export function listenToPointers(stage: HTMLElement, move: Move, grab: Grab): void {
  const pointers = new Map<number, { x: number; y: number }>();
  const grips = new Map<number, Grip>();
  // Finding what is under a pointer takes a moment, and the events after it wait their turn.
  let queue: Promise<unknown> = Promise.resolve();
  const inTurn = (
    type: `pointer${'down' | 'move' | 'up' | 'cancel'}`,
    handle: (event: PointerEvent) => unknown,
  ): void =>
    stage.addEventListener(
      type,
      (event) => void (queue = queue.then(() => handle(event)).catch(reportError)),
    );

  stage.addEventListener('pointerdown', ({ pointerId }) => stage.setPointerCapture(pointerId));
  inTurn('pointerdown', async (event) => {
    const { pointerId, clientX: x, clientY: y, button, shiftKey } = event;
    const grip =
      pointers.size + grips.size === 0 && button === 0 && !shiftKey ? await grab(event) : undefined;
    if (grip) grips.set(pointerId, grip);
    else pointers.set(pointerId, { x, y });
  });
  inTurn('pointermove', (event) => (grips.get(event.pointerId)?.move ?? moveCamera)(event));
  for (const ending of ['pointerup', 'pointercancel'] as const) {
    inTurn(ending, (event) => {
      grips.get(event.pointerId)?.release(event);
      for (const known of [grips, pointers]) known.delete(event.pointerId);
    });
  }

  function moveCamera({ pointerId, clientX: x, clientY: y, shiftKey, buttons }: PointerEvent): void {
    const from = pointers.get(pointerId);
    if (!from) return;
    pointers.set(pointerId, { x, y });
    const span = Math.min(stage.clientWidth, stage.clientHeight) * pointers.size;
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    const gap = (point: typeof from): number =>
      other ? Math.max(Math.hypot(point.x - other.x, point.y - other.y), 1) : 1;
    const pans = other !== undefined || shiftKey || buttons > 1;
    move((camera) =>
      zoomed(dragged(camera, (x - from.x) / span, (y - from.y) / span, pans), gap(from) / gap({ x, y })),
    );
  }
  stage.addEventListener('contextmenu', (event) => event.preventDefault());
  stage.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      const pixels =
        event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
      move((camera) => zoomed(camera, Math.exp(pixels * ZOOM_PER_WHEEL_PIXEL)));
    },
    { passive: false },
  );
}

/** Returns whether the key was one of the camera's. */
export function moveByKey({ key, shiftKey }: KeyboardEvent, move: Move): boolean {
  const arrow = ARROWS[key];
  const zoom = ZOOM_KEYS[key];
  if (arrow) move((camera) => dragged(camera, KEY_STEP * arrow[0], KEY_STEP * arrow[1], shiftKey));
  if (zoom) move((camera) => zoomed(camera, ZOOM_PER_KEY ** zoom));
  return Boolean(arrow ?? zoom);
}
