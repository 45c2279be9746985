// A Poincaré section as a picture. Brightness shows the density of crossings, and hue the orbit, so that a torus is a
// curve of one colour and a chaotic sea is a pale haze.
import type { SectionFormulas, SectionPoints } from '../lab/section/section.ts';
import { rgbOf } from '../render/palettes.ts';
import type { MapImage } from './map-figure.ts';
import { THEME, type Axis } from './svg.ts';

const ORBIT_COLOURS = ['#2e9bff', '#ff8424', '#5ff0b0', '#ff5fa8', '#ffe066', '#9b7bff', '#35dcf0'].map(
  rgbOf,
);
/** The axes leave out this fraction of the points at each end, and then add this fraction of their range. */
const [OUTLIERS, MARGIN] = [0.0005, 0.04];
/** A pixel with one crossing has this brightness, and one at this quantile of the counts has the full. */
const [MIN_BRIGHTNESS, FULL_QUANTILE] = [0.55, 0.95];
/** A section with few crossings has larger dots, up to MAX_DOT pixels wide, so that there are this many dots to a crossing. */
const [MAX_DOT, DOTS_PER_CROSSING] = [3, 6];
const NO_OWNER = -1;

export interface SectionImage extends MapImage {
  /** For each pixel, the particle that crossed there last. */
  owners: Int32Array;
}

function rangeOf(columns: readonly Float64Array[]): Pick<Axis, 'from' | 'to'> {
  // Sorting about 50,000 values is enough.
  const stride = Math.ceil(columns.reduce((sum, { length }) => sum + length, 0) / 50_021);
  const values = Float64Array.from(
    columns.flatMap((column) =>
      Array.from(column.filter((value, at) => at % stride === 0 && Number.isFinite(value))),
    ),
  ).sort();
  const skipped = Math.floor(OUTLIERS * values.length);
  const [low = 0, high = 0] = [values[skipped], values.at(-1 - skipped)];
  const margin = MARGIN * (high - low) || Math.abs(low) / 10 || 1;
  return { from: low - margin, to: high + margin };
}

export function sectionAxesOf(
  points: readonly SectionPoints[],
  [, across, up]: SectionFormulas,
): [Axis, Axis] {
  return [
    { ...rangeOf(points.map((part) => part.across)), label: across },
    { ...rangeOf(points.map((part) => part.up)), label: up },
  ];
}

/** `chosen` is a particle whose crossings are drawn in white, over the dimmed rest. */
export function renderSection(
  points: readonly SectionPoints[],
  [surface]: SectionFormulas,
  axes: [Axis, Axis],
  side: number,
  chosen?: number,
): SectionImage {
  const total = points.reduce((sum, { id }) => sum + id.length, 0);
  const dot = Math.max(1, Math.min(MAX_DOT, Math.floor(side / Math.sqrt(DOTS_PER_CROSSING * total))));
  const size = Math.ceil(side / dot);
  const [counts, sums, owners] = [
    new Uint32Array(size * size),
    new Float32Array(3 * size * size),
    new Int32Array(size * size).fill(NO_OWNER),
  ];
  const [x, y] = axes;
  const marked: number[] = [];
  for (const { id, across, up } of points)
    for (let at = 0; at < id.length; at++) {
      const column = Math.floor((size * (across[at]! - x.from)) / (x.to - x.from));
      const row = Math.floor((size * (y.to - up[at]!)) / (y.to - y.from));
      if (!(column >= 0 && column < size && row >= 0 && row < size)) continue;
      const [pixel, colour] = [row * size + column, ORBIT_COLOURS[id[at]! % ORBIT_COLOURS.length]!];
      counts[pixel]!++;
      owners[pixel] = id[at]!;
      for (let component = 0; component < 3; component++) sums[3 * pixel + component]! += colour[component]!;
      if (id[at] === chosen) marked.push(pixel);
    }

  const filled = counts.filter(Boolean).sort();
  const full = Math.max(2, filled[Math.floor(FULL_QUANTILE * filled.length)] ?? 0);
  const [pixels, background] = [new Uint8ClampedArray(4 * size * size).fill(255), rgbOf(THEME.background)];
  for (const [pixel, count] of counts.entries()) {
    const level =
      count === 0
        ? 0
        : Math.min(1, MIN_BRIGHTNESS + ((1 - MIN_BRIGHTNESS) * Math.log(count)) / Math.log(full));
    const brightness = marked.length > 0 ? level / 2 : level;
    for (let component = 0; component < 3; component++)
      pixels[4 * pixel + component] =
        255 *
        (background[component]! * (1 - brightness) +
          (brightness * sums[3 * pixel + component]!) / (count || 1));
  }
  for (const pixel of marked)
    for (const first of [pixel, pixel + size]) pixels.fill(255, 4 * first, 4 * (first + 2));
  const note = `${total.toLocaleString('en')} crossings of ${surface.length > 24 ? 'the section' : `${surface} = 0`}`;
  return { size, pixels, axes, owners, note, legend: [], footnotes: [] };
}

/** The particle that crossed nearest to a point, which runs from 0 to 1 from the bottom left. */
export function particleNear(
  { owners, size }: SectionImage,
  point: { x: number; y: number },
): number | undefined {
  let [nearest, least] = [NO_OWNER, Infinity];
  for (const [pixel, owner] of owners.entries()) {
    const distance = Math.hypot(
      (pixel % size) + 0.5 - point.x * size,
      Math.floor(pixel / size) + 0.5 - (1 - point.y) * size,
    );
    if (owner !== NO_OWNER && distance < least) [nearest, least] = [owner, distance];
  }
  return nearest === NO_OWNER ? undefined : nearest;
}
