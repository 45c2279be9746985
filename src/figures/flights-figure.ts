import { percent } from '../lab/statistics.ts';
import type { TypicalFlight } from '../lab/typical-flights.ts';
import { legendOf, PALETTES } from '../render/palettes.ts';
import { projectPath, type ProjectedPoint } from '../render/paths.ts';
import type { Size } from '../render/sizes.ts';
import { eventNamesOf } from '../scene/fates.ts';
import type { Scene } from '../scene/schema.ts';
import { FATES, FLYING } from '../simulation/fates.ts';
import { EXIT_GROUPS } from '../simulation/statistics.ts';
import { LINE_HEIGHT, svgDocument, tag, text, THEME } from './svg.ts';

/** Lines and letters have their usual size in a picture whose shorter side has this many pixels. */
const USUAL_SIDE = 720;
/** A label stays this fraction of the picture away from its edges, which the page's panels cover. */
const LABEL_MARGIN = 0.16;
/** It also stays out of the top corners, where the caption and the parameters are. */
const TOP_CORNER = { width: 0.4, height: 0.42 };
/** The usual width of a letter, in pixels. */
const LETTER_WIDTH = 6.8;
/** The picture is dimmed, so that the paths stand out from the cloud. */
const VEIL_OPACITY = 0.55;

function colourOf({ view }: Scene, { exit, fate, event }: TypicalFlight): string {
  const { cool, third, warm } = PALETTES[view.palette];
  if (exit !== 'other') return legendOf({ ...view, colorBy: 'exit' })[EXIT_GROUPS.indexOf(exit)]!.colour;
  return event > 0
    ? legendOf({ ...view, colorBy: 'event' })[(event - 1) % 4]!.colour
    : [cool, third, warm][fate]!;
}

function labelOf(scene: Scene, { exit, fate, event, share, duration }: TypicalFlight): string {
  const ending = eventNamesOf(scene)[event - 1] ?? (fate === FLYING ? 'still flying' : FATES[fate]);
  return `${exit === 'other' ? '' : `${exit}: `}${percent(share).replace('.0', '')} ${ending}, ${Number(duration.toPrecision(2))} s`;
}

/** The path data of those segments that are hidden, or of the others. */
function pathData(points: readonly ProjectedPoint[], hidden: boolean): string {
  const isDrawn = (at: number): boolean =>
    at > 0 && points[at]!.hidden === hidden && Math.abs(points[at]!.x + points[at - 1]!.x) < 1e6;
  const coordinates = (at: number): string => `${points[at]!.x.toFixed(1)} ${points[at]!.y.toFixed(1)}`;
  return points
    .map((_, at) =>
      isDrawn(at) ? `${isDrawn(at - 1) ? '' : `M${coordinates(at - 1)}`}L${coordinates(at)}` : '',
    )
    .join('');
}

/** Typical flights with their labels, on a translucent ground, to lay over a picture of the scene. */
export function flightsSvg(scene: Scene, flights: readonly TypicalFlight[], size: Size): string {
  const scale = Math.max(1, Math.min(size.width, size.height) / USUAL_SIDE);
  const [width, height] = [size.width / scale, size.height / scale];
  const taken: { left: number; right: number; y: number }[] = [];
  const parts = flights.map((flight) => {
    const [points, colour, label] = [
      projectPath(scene, flight.points, { width, height }),
      colourOf(scene, flight),
      labelOf(scene, flight),
    ];
    const line = { fill: 'none', 'stroke-linejoin': 'round', 'stroke-linecap': 'round' };
    const visible = { ...line, d: pathData(points, false) };
    const lines = [
      tag('path', { ...line, d: pathData(points, true), stroke: colour, 'stroke-width': 1.5, opacity: 0.35 }),
      tag('path', { ...visible, stroke: THEME.background, 'stroke-width': 5, opacity: 0.6 }),
      tag('path', { ...visible, stroke: colour, 'stroke-width': flight.fate === FLYING ? 1.3 : 2.4 }),
    ];

    const spread = ({ x, y }: ProjectedPoint): number =>
      Math.max(Math.abs(x / width - 0.5), Math.abs(y / height - 0.5));
    const inTopCorner = ({ x, y }: ProjectedPoint): boolean =>
      y < TOP_CORNER.height * height && Math.min(x, width - x) < TOP_CORNER.width * width;
    const boxAt = ({ x, y }: ProjectedPoint): (typeof taken)[number] => {
      const left =
        x > width / 2
          ? Math.min(x + 8, width - LETTER_WIDTH * label.length)
          : Math.max(0, x - 8 - LETTER_WIDTH * label.length);
      return { left, right: left + LETTER_WIDTH * label.length, y: y - 6 };
    };
    const isFree = (box: (typeof taken)[number]): boolean =>
      taken.every(
        ({ left, right, y }) => box.right < left || box.left > right || Math.abs(box.y - y) > LINE_HEIGHT,
      );
    // The label goes to the outermost point in view that leaves the other labels free.
    const inView = points
      .filter((point) => spread(point) < 0.5 - LABEL_MARGIN && !inTopCorner(point))
      .toSorted((one, other) => spread(other) - spread(one));
    const anchor = inView.find((point) => isFree(boxAt(point))) ?? inView[0];
    if (!anchor) return { lines, labels: [] };
    const box = boxAt(anchor);
    while (!isFree(box)) box.y += LINE_HEIGHT / 2;
    taken.push(box);
    const labels = [
      tag('rect', {
        x: box.left - 4,
        y: box.y - 13,
        width: box.right - box.left,
        height: LINE_HEIGHT,
        rx: 4,
        fill: THEME.background,
        opacity: 0.8,
      }),
      tag('circle', { cx: anchor.x, cy: anchor.y, r: 3.5, fill: colour }),
      text(box.left, box.y, label, { fill: colour }),
    ];
    return { lines, labels };
  });
  const all = [...parts.flatMap(({ lines }) => lines), ...parts.flatMap(({ labels }) => labels)];
  const veil = tag('rect', { ...size, fill: THEME.background, opacity: VEIL_OPACITY });
  return svgDocument(size.width, size.height, veil, tag('g', { transform: `scale(${scale})` }, ...all));
}
