import { mapAxesSvg, mapLayout, type MapImage } from '../../figures/map-figure.ts';
import { describeTrust, passes, type TrustCheck } from '../../lab/convergence.ts';
import type { Scene } from '../../scene/schema.ts';
import { byId, textElement } from '../ui/dom.ts';
import { inPanelWords } from '../ui/wording.ts';

/** Shows the verdict of a convergence check, and below it the statistics that changed and the doubts. */
export function showConvergence(
  id: string,
  checks: readonly (TrustCheck & { label: string })[],
  scene: Scene,
): void {
  const { moved, doubts, verdict } = describeTrust(checks);
  byId(id).replaceChildren(
    ...(checks.length > 0
      ? [textElement('p', inPanelWords(verdict, scene), checks.every(passes) ? 'good' : 'problem')]
      : []),
    ...[...moved, ...doubts].map((line) => textElement('p', `▼ ${inPanelWords(line, scene)}`)),
  );
}

export function showWarnings(id: string, warnings: readonly { message: string }[], scene: Scene): void {
  byId(id).replaceChildren(
    ...warnings.map(({ message }) => textElement('p', inPanelWords(message, scene), 'problem')),
  );
}

export function emptyElements(...ids: string[]): void {
  for (const id of ids) byId(id).replaceChildren();
}

/** The markup is safe to insert: src/figures generates it, and escapes all text that comes from a scene. */
export function showSvg(container: HTMLElement, markup: string): void {
  container.replaceChildren(new DOMParser().parseFromString(markup, 'image/svg+xml').documentElement);
}

/** The pixels along a side of the square picture that fits a tab's figure. */
export function sideOf(tab: string): number {
  const [figure, margins] = [byId(`${tab}-figure`), mapLayout(0)];
  return Math.min(figure.clientWidth - margins.width, figure.clientHeight - margins.height);
}

/** Shows a map or a section in a tab's figure, within its axes. */
export function showImage(tab: string, image: MapImage): void {
  const { size, pixels } = image;
  const canvas = Object.assign(byId<HTMLCanvasElement>(`${tab}-canvas`), { width: size, height: size });
  canvas.getContext('2d')!.putImageData(new ImageData(pixels, size), 0, 0);
  const [side, area] = [sideOf(tab), byId(`${tab}-area`)];
  showSvg(byId(`${tab}-frame`), mapAxesSvg({ ...image, footnotes: [] }, side));
  area.hidden = false;
  for (const [key, length] of Object.entries(mapLayout(side).box)) area.style.setProperty(key, `${length}px`);
}
