// What a canvas needs to behave well within someone else's page. Each change is undone when its signal is aborted.
import { listenToPointers, moveByKey, type MoveCamera } from './camera-controls.ts';

const DESCRIPTION =
  'A particle simulation. Drag or press the arrow keys to orbit, with Shift to pan, and + or − to zoom.';

function setAttribute(element: Element, name: string, value: string, signal: AbortSignal): void {
  if (element.hasAttribute(name)) return;
  element.setAttribute(name, value);
  signal.addEventListener('abort', () => element.removeAttribute(name));
}

function setStyle({ style }: HTMLElement, name: string, value: string, signal: AbortSignal): void {
  const before = style.getPropertyValue(name);
  style.setProperty(name, value);
  signal.addEventListener('abort', () => style.setProperty(name, before));
}

/**
 * Keeps the canvas's layout as it is now, whatever its resolution becomes. A canvas without a size in CSS would
 * otherwise grow by the pixel ratio on every frame.
 */
export function fixLayout(canvas: HTMLCanvasElement, signal: AbortSignal): void {
  const { width, height } = canvas;
  if (/^(auto|$)/.test(getComputedStyle(canvas).aspectRatio))
    setStyle(canvas, 'aspect-ratio', `${width} / ${height}`, signal);
  setStyle(canvas, 'contain', 'size', signal);
  setStyle(canvas, 'contain-intrinsic-size', `${width}px ${height}px`, signal);
  signal.addEventListener('abort', () => Object.assign(canvas, { width, height }));
}

/** Adds the page's camera controls. The wheel and a vertical swipe go on scrolling the page until the canvas has the focus. */
export function addControls(canvas: HTMLCanvasElement, move: MoveCamera, signal: AbortSignal): void {
  setAttribute(canvas, 'tabindex', '0', signal);
  setAttribute(canvas, 'role', 'application', signal);
  setAttribute(canvas, 'aria-label', DESCRIPTION, signal);
  setStyle(canvas, 'cursor', 'grab', signal);
  setStyle(canvas, 'touch-action', 'pan-y', signal);
  const hasFocus = (): boolean => (canvas.getRootNode() as Document | ShadowRoot).activeElement === canvas;
  const onFocusChange = (): void => canvas.style.setProperty('touch-action', hasFocus() ? 'none' : 'pan-y');
  for (const type of ['focus', 'blur']) canvas.addEventListener(type, onFocusChange, { signal });

  // A pinch on a trackpad arrives as the wheel with Ctrl.
  const onWheel = (event: WheelEvent): void => {
    if (!hasFocus() && !event.ctrlKey) event.stopImmediatePropagation();
  };
  canvas.addEventListener('wheel', onWheel, { signal, passive: true });
  listenToPointers(canvas, move, async () => undefined, signal);
  const onKey = (event: KeyboardEvent): void => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && moveByKey(event, move)) event.preventDefault();
  };
  canvas.addEventListener('keydown', onKey, { signal });
}
