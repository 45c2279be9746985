import { orbited, panned, zoomed } from '../render/camera.ts';
import type { Camera } from '../scene/view.ts';

type Move = (change: (camera: Camera) => Camera) => void;

/** For a drag across the picture's shorter side. */
const DEGREES_PER_SPAN = 200;
/** In spans. */
const KEY_STEP = 0.025;
const ZOOM_PER_WHEEL_PIXEL = 0.0012;
const PIXELS_PER_WHEEL_LINE = 32;
const ZOOM_PER_KEY = 1.1;

const ARROWS: Record<string, [right: number, down: number]> = {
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

/** One pointer orbits, or pans with Shift or another button. Two fingers pan and pinch. */
export function listenToPointers(stage: HTMLElement, move: Move): void {
  const pointers = new Map<number, { x: number; y: number }>();
  stage.addEventListener('pointerdown', ({ pointerId, clientX: x, clientY: y }) => {
    stage.setPointerCapture(pointerId);
    pointers.set(pointerId, { x, y });
  });
  for (const ending of ['pointerup', 'pointercancel'] as const) {
    stage.addEventListener(ending, ({ pointerId }) => pointers.delete(pointerId));
  }
  stage.addEventListener('pointermove', ({ pointerId, clientX: x, clientY: y, shiftKey, buttons }) => {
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
  });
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
