/** In shares of the map, from its bottom left. */
export interface Spot {
  x: number;
  y: number;
}

/** A shorter drag, in CSS pixels, is a click. */
const LEAST_BOX = 8;
const KEY_STEP = 1 / 64;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

function within(x: number, y: number): Spot {
  return { x: Math.min(Math.max(x, 0), 1), y: Math.min(Math.max(y, 0), 1) };
}

/** A click or Enter chooses a spot, and a drag or + zooms. The arrows move the spot, which `mark` shows. */
export function listenToMap(
  area: HTMLElement,
  mark: HTMLElement,
  { choose, zoom }: { choose: (spot: Spot) => void; zoom: (one: Spot, other: Spot) => void },
): void {
  let spot: Spot = { x: 0.5, y: 0.5 };
  let dragging = false;
  const spotOf = ({ clientX, clientY }: PointerEvent): Spot => {
    const { left, bottom, width, height } = area.getBoundingClientRect();
    return within((clientX - left) / width, (bottom - clientY) / height);
  };
  const show = (other = spot): void => {
    const [left, bottom] = [Math.min(spot.x, other.x), Math.min(spot.y, other.y)];
    const box = { left, bottom, width: Math.abs(other.x - spot.x), height: Math.abs(other.y - spot.y) };
    for (const [key, share] of Object.entries(box)) mark.style.setProperty(key, `${100 * share}%`);
    mark.hidden = false;
  };

  area.addEventListener('pointerdown', (event) => {
    area.setPointerCapture(event.pointerId);
    [spot, dragging] = [spotOf(event), true];
    show();
  });
  area.addEventListener('pointermove', (event) => dragging && show(spotOf(event)));
  area.addEventListener('pointercancel', () => (dragging = false));
  area.addEventListener('pointerup', (event) => {
    if (!dragging) return;
    dragging = false;
    const end = spotOf(event);
    if (Math.min(Math.abs(end.x - spot.x), Math.abs(end.y - spot.y)) * area.clientWidth >= LEAST_BOX)
      return zoom(spot, end);
    show();
    choose(spot);
  });
  area.addEventListener('keydown', (event) => {
    const [right, up] = ARROWS[event.key] ?? [0, 0];
    if (!(event.key in ARROWS) && !['Enter', '+', '='].includes(event.key)) return;
    event.preventDefault();
    spot = within(spot.x + KEY_STEP * right, spot.y + KEY_STEP * up);
    show();
    if (event.key === 'Enter') choose(spot);
    else if (!(event.key in ARROWS))
      zoom(within(spot.x - 0.25, spot.y - 0.25), within(spot.x + 0.25, spot.y + 0.25));
  });
}
