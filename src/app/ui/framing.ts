// Frames the scene in the space that the text, the panels and the plots leave.
import { CENTRED, type Framing } from '../../render/camera.ts';
import type { Session } from '../session.ts';
import { byId } from './dom.ts';

type Box = Pick<DOMRect, 'left' | 'right' | 'top' | 'bottom'>;

/** The centres that are tried along each side of the stage. It is even, so that the stage's own centre is among them. */
const GRID = 48;
const MIN_SCALE = 0.3;
/** The pixels of radius that a circle gives up for each pixel nearer to the stage's centre. */
const CENTRE_WEIGHT = 0.05;
/** A panel that is wider than this, in CSS pixels, is expanded. */
const COLLAPSED_WIDTH = 150;

/** A camera frames a sphere about its target, so the scene goes into the largest circle that meets no obstacle. */
export function framingAmong(stage: Box, obstacles: readonly Box[]): Framing {
  const [width, height] = [stage.right - stage.left, stage.bottom - stage.top];
  let best = { score: -Infinity, framing: CENTRED };
  for (let cell = 0; cell < GRID ** 2 && width * height > 0; cell++) {
    const across = Math.round((width * (cell % GRID)) / GRID) / width;
    const down = Math.round((height * Math.floor(cell / GRID)) / GRID) / height;
    const [x, y] = [stage.left + across * width, stage.top + down * height];
    const radius = Math.min(
      x - stage.left,
      stage.right - x,
      y - stage.top,
      stage.bottom - y,
      ...obstacles.map(({ left, right, top, bottom }) =>
        Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom)),
      ),
    );
    const score = radius - CENTRE_WEIGHT * Math.hypot((across - 0.5) * width, (down - 0.5) * height);
    const scale = Math.max(MIN_SCALE, Math.round((100 * radius) / Math.min(width, height)) / 50);
    if (score > best.score) best = { score, framing: { x: 2 * across - 1, y: 1 - 2 * down, scale } };
  }
  return best.framing;
}

/** Notices are no obstacles, and an expanded panel counts to the window's foot, so that neither makes the scene jump. */
export function keepFramed(session: Session): void {
  const stage = byId('stage');
  const elements = ['scene-name', 'scene-description', 'plots', 'readout', 'playback', 'panel', 'source'].map(
    (id) => byId(id),
  );
  function obstacleOf(element: HTMLElement): Box[] {
    const { left, right, top, bottom, width } = element.getBoundingClientRect();
    if (width === 0) return [];
    if (element.matches('#readout, #playback')) return [{ left: 0, right: Infinity, top, bottom }];
    const isExpanded = element.matches('aside') && width > COLLAPSED_WIDTH;
    return [{ left, right, top, bottom: isExpanded ? Infinity : bottom }];
  }
  function update(): void {
    const framing =
      session.scene.view.compare.length > 0
        ? CENTRED
        : framingAmong(stage.getBoundingClientRect(), elements.flatMap(obstacleOf));
    if (JSON.stringify(framing) === stage.dataset.framing) return;
    stage.dataset.framing = JSON.stringify((session.framing = framing));
    session.dispatchEvent(new Event('framing'));
  }
  const observer = new ResizeObserver(update);
  for (const element of [stage, ...elements]) observer.observe(element);
  let isComparison = false;
  session.addEventListener('change', () => {
    if (isComparison === session.scene.view.compare.length > 0) return;
    isComparison = !isComparison;
    update();
  });
}
