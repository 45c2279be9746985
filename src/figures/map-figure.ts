import type { MapPlan } from '../lab/map/plan.ts';
import { parameterOf } from '../lab/parameter.ts';
import { rgbOf, PALETTES, type LegendEntry } from '../render/palettes.ts';
import { FATES, FLYING, INVALID } from '../simulation/fates.ts';
import type { Outcomes } from '../simulation/outcomes.ts';
import { axes, legend, formatNumber, svgDocument, text, type Box, type Axis } from './svg.ts';

export const MAP_COLOURINGS = ['fate', 'time', 'turns'] as const;
export type MapColouring = (typeof MAP_COLOURINGS)[number];

const LEVELS = 256;
const NO_VALUE = '#39405e';
/** Under `fate`, the longest flights are this much darker than the shortest. */
const SHADING = 0.45;

export interface MapImage {
  size: number;
  /** RGBA, with the highest row first. */
  pixels: Uint8ClampedArray<ArrayBuffer>;
  legend: LegendEntry[];
  note: string;
}

/** The 1st and 99th percentiles of a sample, so that a few odd flights do not flatten the scale. */
function rangeOf(values: ArrayLike<number>, change: (value: number) => number): [number, number] {
  const stride = Math.ceil(values.length / 20_011);
  const sample = Float64Array.from({ length: Math.ceil(values.length / stride) }, (_, at) =>
    change(values[at * stride]!),
  )
    .filter(Number.isFinite)
    .toSorted();
  const [low = 0, high = 0] = [
    sample[Math.floor(0.01 * sample.length)],
    sample[Math.floor(0.99 * sample.length)],
  ];
  return [low, Math.max(high, low + 1e-3)];
}

function gradient(stops: readonly string[]): number[][] {
  const channels = stops.map(rgbOf);
  return Array.from({ length: LEVELS }, (_, level) => {
    const place = ((stops.length - 1) * level) / (LEVELS - 1);
    const stop = Math.min(Math.floor(place), stops.length - 2);
    return channels[stop]!.map(
      (value, channel) => 255 * (value + (place - stop) * (channels[stop + 1]![channel]! - value)),
    );
  });
}

export function renderMap(
  { scene, size }: MapPlan,
  { fate, fateTime, turns }: Outcomes,
  colouring: MapColouring,
): MapImage {
  const { cool, warm, third, fourth, ramp } = PALETTES[scene.view.palette];
  const fateColours = [cool, third, warm, fourth];
  const widest = rangeOf(turns, Math.abs)[1];
  const [low, high] = colouring === 'turns' ? [-widest, widest] : rangeOf(fateTime, Math.log);
  const levelOf = (value: number): number =>
    Math.min(Math.max(Math.round(((LEVELS - 1) * (value - low)) / (high - low)), 0), LEVELS - 1) || 0;
  const stops = colouring === 'turns' ? ['#d8f0ff', cool, '#15152a', warm, '#fff0c8'] : ramp;
  const [scale, [blank]] = [gradient(stops), gradient([NO_VALUE, NO_VALUE])];
  const shades = fateColours.map((colour) => gradient([colour, '#000000']));

  const colourOf = (cell: number): number[] => {
    const code = fate[cell]!;
    if (colouring === 'fate')
      return shades[code]![
        code === FLYING ? 0 : Math.round((SHADING * levelOf(Math.log(fateTime[cell]!)) ** 3) / LEVELS ** 2)
      ]!;
    if (code === INVALID || (colouring === 'time' && code === FLYING)) return blank!;
    return scale[levelOf(colouring === 'time' ? Math.log(fateTime[cell]!) : turns[cell]!)]!;
  };
  const pixels = new Uint8ClampedArray(4 * size * size).fill(255);
  for (let cell = 0; cell < size * size; cell++) {
    const at = 4 * (size * (size - 1 - Math.floor(cell / size)) + (cell % size));
    const colour = colourOf(cell);
    for (let channel = 0; channel < 3; channel++) pixels[at + channel] = colour[channel]!;
  }

  if (colouring === 'fate') {
    const entries = FATES.map((label, code) => ({ label, colour: fateColours[code]! }));
    return {
      size,
      pixels,
      legend: entries.slice(0, fate.includes(INVALID) ? 4 : 3),
      note: 'darker: ended later',
    };
  }
  if (colouring === 'time' && fate.every((code) => code === FLYING))
    return { size, pixels, legend: [], note: 'all still flying' };
  const entries = stops.map((colour, stop) => {
    const value = low + ((high - low) * stop) / (stops.length - 1);
    const rounded = (shown: number): string => formatNumber(Number(shown.toPrecision(2)));
    return { colour, label: colouring === 'time' ? `${rounded(Math.exp(value))} s` : rounded(value) };
  });
  return { size, pixels, legend: entries, note: colouring === 'time' ? 'grey: still flying' : 'turns' };
}

function scalesOf({ scene, x, y }: MapPlan): [Axis, Axis] {
  return [
    { ...x, label: parameterOf(scene, x.path).label },
    { ...y, label: parameterOf(scene, y.path).label },
  ];
}

const MARGINS = { left: 62, top: 26, right: 18, bottom: 66 };

/** Where a map of `side` pixels lies within its frame, and the frame's size. */
export function mapLayout(side: number): { box: Box; width: number; height: number } {
  const { left, top, right, bottom } = MARGINS;
  return {
    box: { left, top, width: side, height: side },
    width: left + side + right,
    height: top + side + bottom,
  };
}

/** The axes and the legend, with a hole for the map. */
export function mapAxesSvg(plan: MapPlan, image: MapImage, side: number): string {
  const { box, width, height } = mapLayout(side);
  return svgDocument(
    width,
    height,
    axes(box, ...scalesOf(plan), false),
    legend(box.left, height - 10, image.legend),
    text(box.left + side, box.top - 9, image.note, { 'text-anchor': 'end' }),
  );
}
