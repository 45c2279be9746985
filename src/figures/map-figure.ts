import { InputError } from '../core/errors.ts';
import { basinsOf, NO_START } from '../lab/map/basins.ts';
import type { MapPlan } from '../lab/map/plan.ts';
import { parameterOf } from '../lab/parameter.ts';
import { describeFlagged, UNCHECKED_NOTE } from '../lab/warnings.ts';
import { FURTHER_COLOURS, PALETTES, type LegendEntry } from '../render/palettes.ts';
import { eventNamesOf } from '../scene/fates.ts';
import { FATES, FLYING, INVALID } from '../simulation/fates.ts';
import { ACCURACY_FLAGS, UNCHECKED, type Outcomes } from '../simulation/outcomes.ts';
import {
  axes,
  gradientTable,
  legend,
  LEVELS,
  formatNumber,
  LINE_HEIGHT,
  svgDocument,
  text,
  THEME,
  warningLines,
  type Box,
  type Axis,
} from './svg.ts';

export const MAP_COLOURINGS = ['fate', 'time', 'turns', 'lyapunov'] as const;
export type MapColouring = (typeof MAP_COLOURINGS)[number];

const NO_VALUE_COLOUR = '#39405e';
/** Where events have the bright colours, this is for the flights that go on. */
const UNNAMED_FLYING = '#4a4580';
/** When colouring by fate, the longest flights are darkened by this fraction. */
const MAX_DARKENING = 0.45;

export interface MapImage {
  size: number;
  /** RGBA pixels, beginning with the row of the greatest y. */
  pixels: Uint8ClampedArray<ArrayBuffer>;
  axes: [Axis, Axis];
  legend: LegendEntry[];
  note: string;
  /** The counts of the flights with accuracy flags, as lines to go under the legend. */
  footnotes: string[];
}

/** The 1st and 99th percentiles of a sample, so that outliers do not compress the colour scale. */
function percentileRange(values: ArrayLike<number>, transform: (value: number) => number): [number, number] {
  // Sorting about 20,000 values is enough.
  const stride = Math.ceil(values.length / 20_011);
  const sample = Float64Array.from({ length: Math.ceil(values.length / stride) }, (_, index) =>
    transform(values[index * stride]!),
  )
    .filter(Number.isFinite)
    .toSorted();
  const [low = 0, high = 0] = [
    sample[Math.floor(0.01 * sample.length)],
    sample[Math.floor(0.99 * sample.length)],
  ];
  return [low, Math.max(high, low + 1e-3)];
}

interface Colouring extends Pick<MapImage, 'legend' | 'note'> {
  /** RGB values from 0 to 255. */
  colourOf: (cell: number) => number[];
}

/** The index into a look-up table for a value, on a scale from `low` to `high`. */
function levelOf(value: number, [low, high]: [number, number]): number {
  return Math.min(Math.max(Math.round(((LEVELS - 1) * (value - low)) / (high - low)), 0), LEVELS - 1) || 0;
}

function byBasin({ scene }: MapPlan, { fateTime }: Outcomes, basins: Uint8Array): Colouring {
  const { cool, warm, third, fourth, neutral } = PALETTES[scene.view.palette];
  const names = eventNamesOf(scene);
  const eventColours = [cool, warm, third, fourth, ...FURTHER_COLOURS];
  const colours = [
    ...(names.length > 0 ? [UNNAMED_FLYING, neutral, '#8a6a4a', '#7a2a4a'] : [cool, third, warm, fourth]),
    ...eventColours,
    ...eventColours,
  ];
  const entries = [...FATES, ...names].map((label, basin) => ({ label, colour: colours[basin]! }));
  const shades = entries.map(({ colour }) => gradientTable([colour, '#000000']));
  const times = percentileRange(
    fateTime.filter((_, cell) => basins[cell] !== NO_START),
    Math.log,
  );
  const isListed = (basin: number): boolean =>
    basins.includes(basin) || (names.length > 0 ? basin >= FATES.length : basin !== INVALID);
  return {
    colourOf(cell) {
      const basin = basins[cell]!;
      const level = levelOf(Math.log(fateTime[cell]!), times);
      return shades[basin]![basin === FLYING ? 0 : Math.round((MAX_DARKENING * level ** 3) / LEVELS ** 2)]!;
    },
    legend: entries.filter((_, basin) => isListed(basin)),
    note: 'darker: ended later',
  };
}

/** `values` are NaN where a flight has none. `label` writes one for the legend. */
function byRamp(
  values: ArrayLike<number>,
  range: [number, number],
  stops: readonly string[],
  note: string,
  label: (value: number) => string,
): Colouring {
  const [table, [blank]] = [gradientTable(stops), gradientTable([NO_VALUE_COLOUR, NO_VALUE_COLOUR])];
  return {
    colourOf: (cell) => (Number.isNaN(values[cell]) ? blank! : table[levelOf(values[cell]!, range)]!),
    legend: stops.map((colour, stop) => ({
      colour,
      label: label(range[0] + ((range[1] - range[0]) * stop) / (stops.length - 1)),
    })),
    note,
  };
}

function colouringOf(
  plan: MapPlan,
  outcomes: Outcomes,
  basins: Uint8Array,
  colouring: MapColouring,
): Colouring {
  const { fate, fateTime, turns, lyapunov } = outcomes;
  const { cool, warm, ramp } = PALETTES[plan.scene.view.palette];
  const rounded = (value: number): string => formatNumber(Number(value.toPrecision(2)));
  if (colouring === 'fate') return byBasin(plan, outcomes, basins);
  if (colouring === 'turns') {
    const [, most] = percentileRange(turns, Math.abs);
    return byRamp(turns, [-most, most], ['#d8f0ff', cool, '#15152a', warm, '#fff0c8'], 'turns', rounded);
  }
  if (colouring === 'lyapunov') {
    if (!lyapunov)
      throw new InputError(
        'found a map without Lyapunov exponents; allowed: one of a scene whose records include "lyapunov"',
      );
    const [stops, note] = [['#1b1464', ...ramp], 'Lyapunov exponent (1/s)'];
    const [least, most] = percentileRange(lyapunov, Number);
    if (!(least > 0)) return byRamp(lyapunov, [least, most], stops, note, rounded);
    // A short flight's exponent can be many times that of a long chaotic one, so the scale is logarithmic.
    const logs = Float64Array.from(lyapunov, (value) => Math.log(Math.max(value, least)));
    return byRamp(logs, [Math.log(least), Math.log(most)], stops, note, (log) => rounded(Math.exp(log)));
  }
  const logTimes = Float64Array.from(fateTime, (time, cell) =>
    fate[cell] === INVALID ? NaN : Math.log(time),
  );
  const byTime = byRamp(
    logTimes,
    percentileRange(logTimes, Number),
    ramp,
    'grey: still flying',
    (value) => `${rounded(Math.exp(value))} s`,
  );
  return fate.every((code) => code === FLYING) ? { ...byTime, legend: [], note: 'all still flying' } : byTime;
}

function colourMap(
  plan: MapPlan,
  outcomes: Outcomes,
  colouring: MapColouring,
): Pick<MapImage, 'size' | 'pixels' | 'legend' | 'note'> {
  const [{ size }, basins] = [plan, basinsOf(plan, outcomes)];
  const { colourOf, ...captions } = colouringOf(plan, outcomes, basins, colouring);
  const [background] = gradientTable([THEME.background, THEME.background]);
  const pixels = new Uint8ClampedArray(4 * size * size).fill(255);
  for (let cell = 0; cell < size * size; cell++) {
    const index = 4 * (size * (size - 1 - Math.floor(cell / size)) + (cell % size));
    const colour = basins[cell] === NO_START ? background! : colourOf(cell);
    for (let component = 0; component < 3; component++) pixels[index + component] = colour[component]!;
  }
  return { size, pixels, ...captions };
}

/** Colours one pixel for each of a map's flights, and makes the legend. */
export function renderMap(plan: MapPlan, outcomes: Outcomes, colouring: MapColouring): MapImage {
  const footnotes = ACCURACY_FLAGS.flatMap((flag) => {
    const flagged = outcomes[flag].reduce((sum, value) => sum + Number(value === 1), 0);
    return flagged > 0 ? `${describeFlagged(flag, flagged, outcomes.fate.length)}.` : [];
  });
  if (outcomes.stepTooLong.includes(UNCHECKED)) footnotes.push(UNCHECKED_NOTE);
  return { ...colourMap(plan, outcomes, colouring), axes: axesOf(plan), footnotes };
}

function axesOf({ scene, x, y }: MapPlan): [Axis, Axis] {
  return [
    { ...x, label: parameterOf(scene, x.path).label },
    { ...y, label: parameterOf(scene, y.path).label },
  ];
}

const MARGINS = { left: 62, top: 26, right: 18, bottom: 66 };

/** The size of the figure around a map that is `side` pixels wide, and the box that the map takes in it. */
export function mapLayout(side: number): { box: Box; width: number; height: number } {
  const { left, top, right, bottom } = MARGINS;
  return {
    box: { left, top, width: side, height: side },
    width: left + side + right,
    height: top + side + bottom,
  };
}

/** The axes and the legend as SVG. The map's box is left empty, for the caller to put the pixels in. */
export function mapAxesSvg(image: MapImage, side: number): string {
  const { box, width, height } = mapLayout(side);
  return svgDocument(
    width,
    height + LINE_HEIGHT * image.footnotes.length,
    ...warningLines(box.left, height - 4, image.footnotes),
    axes(box, ...image.axes, false),
    legend(box.left, height - 10, image.legend),
    text(box.left + side, box.top - 9, image.note, { 'text-anchor': 'end' }),
  );
}
