import { orbited, panned, zoomed } from '../render/camera.ts';
import type { Camera } from '../scene/view.ts';
import { SerialQueue } from '../core/serial-queue.ts';

/** The fields of a pointer event that the keyboard cursor can also supply. */
export type PointerInput = Pick<PointerEvent, 'clientX' | 'clientY' | 'timeStamp' | 'altKey' | 'pointerType'>;

/** A drag of a particle or an anchor that is in progress. */
export interface Drag {
  move: (event: PointerInput) => void;
  release(event: PointerInput): void;
}

type TryGrab = (down: PointerEvent) => Promise<Drag | undefined>;
export type MoveCamera = (change: (camera: Camera) => Camera) => void;

/** The rotation for a drag across the view's shorter side. */
const DEGREES_PER_SPAN = 200;
/** The drag that one arrow key equals, as a fraction of the view's shorter side. */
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

/**
 * One pointer grabs the particle under it, or else orbits; with Shift or another button it pans. Two fingers pan and
 * pinch. Aborting `signal` removes the listeners.
 */
export function listenToPointers(
  stage: HTMLElement,
  move: MoveCamera,
  grab: TryGrab,
  signal?: AbortSignal,
): void {
  const pointers = new Map<number, { x: number; y: number }>();
  const drags = new Map<number, Drag>();
  // Picking is asynchronous, so later pointer events are queued behind it.
  const queue = new SerialQueue();
  const enqueue = (
    type: `pointer${'down' | 'move' | 'up' | 'cancel'}`,
    listener: (event: PointerEvent) => unknown,
  ): void =>
    stage.addEventListener(type, (event) => void queue.add(() => listener(event)).catch(reportError), {
      signal,
    });

  stage.addEventListener('pointerdown', ({ pointerId }) => stage.setPointerCapture(pointerId), { signal });
  enqueue('pointerdown', async (event) => {
    const { pointerId, clientX: x, clientY: y, button, shiftKey } = event;
    const drag =
      pointers.size + drags.size === 0 && button === 0 && !shiftKey ? await grab(event) : undefined;
    if (drag) drags.set(pointerId, drag);
    else pointers.set(pointerId, { x, y });
  });
  enqueue('pointermove', (event) => (drags.get(event.pointerId)?.move ?? moveCamera)(event));
  for (const type of ['pointerup', 'pointercancel'] as const) {
    enqueue(type, (event) => {
      drags.get(event.pointerId)?.release(event);
      for (const known of [drags, pointers]) known.delete(event.pointerId);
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
  stage.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
  stage.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      const pixels =
        event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
      move((camera) => zoomed(camera, Math.exp(pixels * ZOOM_PER_WHEEL_PIXEL)));
    },
    { passive: false, signal },
  );
}

/** Moves the camera if the key is one of its shortcuts, and returns whether it was. */
export function moveByKey({ key, shiftKey }: KeyboardEvent, move: MoveCamera): boolean {
  const arrow = ARROWS[key];
  const zoom = ZOOM_KEYS[key];
  if (arrow) move((camera) => dragged(camera, KEY_STEP * arrow[0], KEY_STEP * arrow[1], shiftKey));
  if (zoom) move((camera) => zoomed(camera, ZOOM_PER_KEY ** zoom));
  return Boolean(arrow ?? zoom);
}
