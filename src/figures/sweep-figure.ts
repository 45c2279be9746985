import { parameterOf } from '../lab/parameter.ts';
import { isRoundingSensitive } from '../lab/rounding-sensitivity.ts';
import {
  eventShares,
  exitsIn,
  summarize,
  overall,
  percent,
  type Estimate,
  type GroupSummary,
  type SummaryStatistics,
} from '../lab/statistics.ts';
import { lostFates } from '../lab/sweep/quantities.ts';
import { lostFraction, type Solution } from '../lab/sweep/solve.ts';
import { describePoint, type SweepPlan, type SweepPoint, type SweepRow } from '../lab/sweep/sweep.ts';
import { doubtsAbout, UNCHECKED_NOTE } from '../lab/warnings.ts';
import { FURTHER_COLOURS, legendOf, PALETTES } from '../render/palettes.ts';
import { eventNamesOf } from '../scene/fates.ts';
import { ESCAPED, FATES } from '../simulation/fates.ts';
import { emptyGroup, EXIT_GROUPS, type GroupStatistics, type Measure } from '../simulation/statistics.ts';
import { heatMapMarkup, shownQuantities } from './heat-map.ts';
import {
  axes,
  legend,
  LINE_HEIGHT,
  svgDocument,
  tag,
  text,
  THEME,
  tooltip,
  warningLines,
  xOf,
  yOf,
  type Box,
  type Axis,
} from './svg.ts';

/** Each panel's title, which is also its y axis's label. */
export const PANELS = {
  fates: 'Fates, with 95% intervals',
  exits: 'Escaped by exit, with 95% intervals',
  events: 'Events, with 95% intervals',
  flightTime: 'Flight time (s): median, 10% to 90%',
  landingTime: 'Time to landing (s): median, 10% to 90%',
  maxDistance: 'Greatest distance (m): median, 10% to 90%',
  turns: 'Turns: median, 10% to 90%',
};
export type Panel = keyof typeof PANELS;

export interface SweepView {
  plan: SweepPlan;
  rows: readonly SweepRow[];
  solution?: Solution;
  /** The points that failed the convergence check. Each gets a marker. */
  flagged?: readonly SweepPoint[];
}

interface Series {
  label: string;
  colour: string;
  estimateOf(row: SweepRow): Estimate | undefined;
  isRoundingSensitive(row: SweepRow): boolean;
}

function isSensitive(
  groups: GroupStatistics[],
  fates: number[],
  summary: SummaryStatistics | undefined,
): boolean {
  if (!summary) return isRoundingSensitive(groups, fates);
  return fates.some((fate) => summary.roundingSensitive?.includes(FATES[fate]!));
}

function inPercent({ value, low, high }: Estimate): Estimate {
  return { value: 100 * value, low: 100 * low, high: 100 * high };
}

function seriesOf({ plan: { scene }, rows, solution }: SweepView, panel: Panel): Series[] {
  const { cool, warm, third, fourth } = PALETTES[scene.view.palette];
  if (panel === 'fates') {
    const fates = FATES.map((fate, code) => ({
      label: fate,
      colour: [cool, third, warm, fourth][code]!,
      estimateOf: ({ statistics }: SweepRow) => inPercent(summarize(overall(statistics)).shares[fate]),
      isRoundingSensitive: ({ statistics, summary }: SweepRow) =>
        isSensitive(Object.values(statistics), [code], summary),
    }));
    const lost = {
      label: 'lost',
      colour: '#ff7ad9',
      estimateOf: ({ statistics }: SweepRow) => inPercent(lostFraction(statistics, solution!)),
      isRoundingSensitive: ({ statistics, summary }: SweepRow) =>
        isSensitive(Object.values(statistics), lostFates(solution!.flyingIsLost), summary),
    };
    const anyInvalid = rows.some(({ statistics }) => summarize(overall(statistics)).fates.invalid > 0);
    return [...fates.slice(0, anyInvalid ? 4 : 3), ...(solution?.flyingIsLost ? [lost] : [])];
  }
  if (panel === 'events') {
    const colours = [cool, warm, third, fourth, ...FURTHER_COLOURS];
    return eventNamesOf(scene).map((label, index) => ({
      label,
      colour: colours[index % colours.length]!,
      estimateOf: ({ statistics }) => inPercent(eventShares(overall(statistics), scene).events![label]!),
      isRoundingSensitive: () => false,
    }));
  }
  const estimate = (summary: GroupSummary): Estimate | undefined => {
    if (panel === 'exits') return summary.count > 0 ? inPercent(summary.shares.escaped) : undefined;
    const spread = summary[panel satisfies Measure];
    return spread ? { value: spread.median, low: spread.p10, high: spread.p90 } : undefined;
  };
  const shownFates = panel === 'exits' ? [ESCAPED] : [];
  const exits = exitsIn(rows.map(({ statistics }) => statistics));
  if (exits.length === 0)
    return [
      {
        label: 'all flights',
        colour: warm,
        estimateOf: ({ statistics, summary }) => estimate(summary ?? summarize(overall(statistics))),
        isRoundingSensitive: ({ statistics, summary }) =>
          isSensitive(Object.values(statistics), shownFates, summary),
      },
    ];
  const colours = legendOf({ ...scene.view, colorBy: 'exit' });
  return exits.map((exit) => ({
    label: exit,
    colour: colours[EXIT_GROUPS.indexOf(exit)]!.colour,
    estimateOf: ({ statistics, summary }) =>
      estimate(summary?.exits[exit] ?? summarize(statistics[exit] ?? emptyGroup())),
    isRoundingSensitive: ({ statistics, summary }) =>
      isSensitive([statistics[exit] ?? emptyGroup()], shownFates, summary?.exits[exit]),
  }));
}

/** Draws the estimates as a line, over a band that shows their intervals. A ring marks one that rounding decides. */
function lineWithBand(
  box: Box,
  x: Axis,
  y: Axis,
  colour: string,
  points: readonly (Estimate & { at: number; ringed: boolean })[],
): string {
  const coordinatesOf = (key: keyof Estimate): string[] =>
    points.map((point) => `${xOf(box, x, point.at).toFixed(1)},${yOf(box, y, point[key]).toFixed(1)}`);
  const band = [...coordinatesOf('low'), ...coordinatesOf('high').toReversed()].join(' ');
  return [
    tag('polygon', { points: band, fill: colour, stroke: colour, opacity: 0.2 }),
    tag('polyline', {
      points: coordinatesOf('value').join(' '),
      fill: 'none',
      stroke: colour,
      'stroke-width': 2,
      'stroke-linejoin': 'round',
    }),
    ...(points.length > 80 ? [] : points).map(({ at, value }) =>
      tag('circle', { cx: xOf(box, x, at), cy: yOf(box, y, value), r: 2.6, fill: colour }),
    ),
    ...points
      .filter(({ ringed }) => ringed)
      .map(({ at, value }) =>
        tag('circle', {
          cx: xOf(box, x, at),
          cy: yOf(box, y, value),
          r: 6.5,
          fill: 'none',
          stroke: THEME.warning,
          'stroke-width': 1.5,
        }),
      ),
  ].join('');
}

/** Draws the loss target as a dashed line, and shades the ranges of values that meet it. */
function lossTargetMarks(box: Box, x: Axis, y: Axis, { ranges, lostAtMost }: Solution): string {
  const level = yOf(box, y, 100 * (lostAtMost ?? 0));
  return [
    ...ranges.map(({ from, to }) =>
      tag('rect', {
        x: xOf(box, x, from) - 1,
        y: box.top,
        width: xOf(box, x, to) - xOf(box, x, from) + 2,
        height: box.height,
        fill: '#8fe6c0',
        opacity: 0.13,
      }),
    ),
    lostAtMost === undefined
      ? ''
      : tag('line', {
          x1: box.left,
          x2: box.left + box.width,
          y1: level,
          y2: level,
          stroke: THEME.text,
          'stroke-dasharray': '4 4',
        }),
  ].join('');
}

/** An invisible rectangle with a tooltip over each value, which the page makes clickable. */
function hitAreas(box: Box, x: Axis, rows: readonly SweepRow[]): string[] {
  const centres = rows.map(({ value }) => xOf(box, x, value));
  return rows.map(({ value, statistics, summary }, index) => {
    const [left, right] = [-1, 1].map(
      (side) => (centres[index]! + (centres[index + side] ?? centres[index]! + 16 * side)) / 2,
    ) as [number, number];
    const { shares } = summarize(overall(statistics));
    const fractions = `${value}: ${FATES.slice(0, 3)
      .map((fate) => `${percent(shares[fate].value)} ${fate}`)
      .join(', ')}`;
    const area = {
      x: left,
      y: box.top,
      width: right - left,
      height: box.height,
      fill: '#fff',
      'fill-opacity': 0,
    };
    return tag(
      'rect',
      { ...area, 'data-value': String(value) },
      tooltip([fractions, ...doubtsAbout(statistics, summary)].join('; ')),
    );
  });
}

function panelMarkup(view: SweepView, panel: Panel, { left, top, width, height }: Box): string {
  const { plan, solution, flagged = [] } = view;
  const rows = view.rows.toSorted((a, b) => a.value - b.value);
  const box = { left: left + 50, top: top + 26, width: width - 66, height: height - 92 };
  const series = seriesOf(view, panel).map((each) => ({
    ...each,
    points: rows.flatMap((row) => {
      const estimate = each.estimateOf(row);
      return estimate ? [{ at: row.value, ...estimate, ringed: each.isRoundingSensitive(row) }] : [];
    }),
  }));

  const [min, max] = [Math.min(...plan.values), Math.max(...plan.values)];
  const margin = min === max ? Math.abs(min) / 10 || 1 : 0;
  const x = { from: min - margin, to: max + margin, label: parameterOf(plan.scene, plan.path).label };
  const highest = Math.max(0, ...series.flatMap(({ points }) => points.map(({ high }) => high)));
  const isPercentage = panel === 'fates' || panel === 'exits' || panel === 'events';
  const y = {
    from: 0,
    to: isPercentage ? 100 : 1.05 * highest || 1,
    label: PANELS[panel],
    suffix: isPercentage ? '%' : '',
  };
  return [
    axes(box, x, y, true),
    solution && panel === 'fates' ? lossTargetMarks(box, x, y, solution) : '',
    ...series.map(({ colour, points }) => lineWithBand(box, x, y, colour, points)),
    ...flagged.map(({ value }) =>
      tag('path', { d: `M${xOf(box, x, value).toFixed(1)} ${box.top + 11}l-5 -10h10z`, fill: THEME.warning }),
    ),
    ...rows
      .filter(({ statistics, summary }) => doubtsAbout(statistics, summary).length > 0)
      .map(({ value }) =>
        text(xOf(box, x, value), box.top + 25, '!', {
          fill: THEME.warning,
          'font-size': 14,
          'font-weight': 700,
          'text-anchor': 'middle',
        }),
      ),
    legend(left + 12, top + height - 10, series),
    ...hitAreas(box, x, rows),
  ].join('');
}

function markupOf(view: SweepView, panel: string, box: Box): string {
  return view.plan.second ? heatMapMarkup(view, panel, box) : panelMarkup(view, panel as Panel, box);
}

/** One panel, for the page. It is a key of PANELS or, in a sweep of two numbers, the name of a quantity. */
export function sweepPanel(view: SweepView, panel: string, width: number, height: number): string {
  return svgDocument(width, height, markupOf(view, panel, { left: 0, top: 0, width, height }));
}

const MAX_FOOTNOTES = 12;

/** A line for each value that has a mark, and one if a merged shard had no accuracy counts. */
function footnotesOf(rows: readonly SweepRow[]): string[] {
  const notes = rows.flatMap((row) => {
    const doubts = doubtsAbout(row.statistics, row.summary);
    return doubts.length > 0 ? `! At ${describePoint(row)}, ${doubts.join('; ')}.` : [];
  });
  const anyUnchecked = rows.some(({ statistics }) => overall(statistics).unchecked > 0);
  return [
    ...notes.slice(0, MAX_FOOTNOTES),
    ...(notes.length > MAX_FOOTNOTES ? [`! And at ${notes.length - MAX_FOOTNOTES} more values.`] : []),
    ...(anyUnchecked ? [UNCHECKED_NOTE] : []),
  ];
}

/** All the panels under a title, for a file. */
export function sweepFigure(view: SweepView): string {
  const [width, height, heading] = [480, view.plan.second ? 380 : 290, 40];
  const hasExits = exitsIn(view.rows.map(({ statistics }) => statistics)).length > 1;
  const isShown = (panel: string): boolean =>
    (panel !== 'exits' || hasExits) && (panel !== 'events' || eventNamesOf(view.plan.scene).length > 0);
  const panels = view.plan.second ? shownQuantities(view) : Object.keys(PANELS).filter(isShown);
  const { name = 'Sweep', duration, dt } = view.plan.scene;
  const launches = view.rows[0] ? summarize(overall(view.rows[0].statistics)).count : 0;
  const constants = Object.entries({ duration, dt }).filter(
    ([key]) => key !== view.plan.path && key !== view.plan.second?.path,
  );
  const title = `${name}: ${launches.toLocaleString('en')} ${launches === 1 ? 'launch' : 'launches'} a value, ${constants.map(([key, value]) => `${key} ${Number(value.toPrecision(4))} s`).join(', ')}`;
  const [footnotes, panelsBottom] = [footnotesOf(view.rows), heading + Math.ceil(panels.length / 2) * height];
  const [fullWidth, fullHeight] = [2 * width + 16, panelsBottom + LINE_HEIGHT * footnotes.length + 8];
  return `${svgDocument(
    fullWidth,
    fullHeight,
    tag('rect', { width: fullWidth, height: fullHeight, fill: THEME.background }),
    text(20, 27, title, { fill: THEME.text, 'font-size': 15 }),
    ...warningLines(20, panelsBottom, footnotes),
    ...panels.map((panel, index) =>
      markupOf(view, panel, {
        left: 8 + (index % 2) * width,
        top: heading + (index >> 1) * height,
        width,
        height,
      }),
    ),
  )}\n`;
}
