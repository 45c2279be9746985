/** A point on the map, from 0 to 1 on each axis, with the origin at the bottom left. */
export interface MapPoint {
  x: number;
  y: number;
}

/** A shorter drag, in CSS pixels, is a click. */
const MIN_ZOOM_BOX = 8;
const KEY_STEP = 1 / 64;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

function clampToMap(x: number, y: number): MapPoint {
  return { x: Math.min(Math.max(x, 0), 1), y: Math.min(Math.max(y, 0), 1) };
}

/** A click or Enter selects a point, and a drag or + zooms. The arrows move the point, which `marker` shows. */
export function listenToMap(
  area: HTMLElement,
  marker: HTMLElement,
  { select, zoom }: { select: (point: MapPoint) => void; zoom: (one: MapPoint, other: MapPoint) => void },
): void {
  let point: MapPoint = { x: 0.5, y: 0.5 };
  let dragging = false;
  const pointOf = ({ clientX, clientY }: PointerEvent): MapPoint => {
    const { left, bottom, width, height } = area.getBoundingClientRect();
    return clampToMap((clientX - left) / width, (bottom - clientY) / height);
  };
  const showMarker = (other = point): void => {
    const [left, bottom] = [Math.min(point.x, other.x), Math.min(point.y, other.y)];
    const box = { left, bottom, width: Math.abs(other.x - point.x), height: Math.abs(other.y - point.y) };
    for (const [key, fraction] of Object.entries(box)) marker.style.setProperty(key, `${100 * fraction}%`);
    marker.hidden = false;
  };

  area.addEventListener('pointerdown', (event) => {
    area.setPointerCapture(event.pointerId);
    [point, dragging] = [pointOf(event), true];
    showMarker();
  });
  area.addEventListener('pointermove', (event) => dragging && showMarker(pointOf(event)));
  area.addEventListener('pointercancel', () => (dragging = false));
  area.addEventListener('pointerup', (event) => {
    if (!dragging) return;
    dragging = false;
    const end = pointOf(event);
    if (Math.min(Math.abs(end.x - point.x), Math.abs(end.y - point.y)) * area.clientWidth >= MIN_ZOOM_BOX)
      return zoom(point, end);
    showMarker();
    select(point);
  });
  area.addEventListener('keydown', (event) => {
    const [right, up] = ARROWS[event.key] ?? [0, 0];
    if (!(event.key in ARROWS) && !['Enter', '+', '='].includes(event.key)) return;
    event.preventDefault();
    point = clampToMap(point.x + KEY_STEP * right, point.y + KEY_STEP * up);
    showMarker();
    if (event.key === 'Enter') select(point);
    else if (!(event.key in ARROWS))
      zoom(clampToMap(point.x - 0.25, point.y - 0.25), clampToMap(point.x + 0.25, point.y + 0.25));
  });
}
