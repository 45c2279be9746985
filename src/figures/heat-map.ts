// A sweep of two numbers, as a heat map of one quantity.
import { parameterOf } from '../lab/parameter.ts';
import { percent } from '../lab/statistics.ts';
import { quantitiesOf } from '../lab/sweep/quantities.ts';
import { describePoint, type SweepPlan, type SweepPoint, type SweepRow } from '../lab/sweep/sweep.ts';
import { doubtsAbout } from '../lab/warnings.ts';
import { formatNumber, gradientTable, legend, tag, text, THEME, tooltip, type Box } from './svg.ts';

/** The brightness rises evenly, so the order shows without colour too. */
const STOPS = ['#141a45', '#3a4fc0', '#d0559a', '#ff9a3c', '#fff3b0'];
/** A cell of at least this many pixels shows its number, and an axis has a label at most this often. */
const [MIN_CELL_WIDTH, MIN_CELL_HEIGHT, LABEL_SPACING] = [25, 13, 34];

interface HeatMapView {
  plan: SweepPlan;
  rows: readonly SweepRow[];
  flagged?: readonly SweepPoint[];
}

/** The shares that a file shows: the escaped and the still flying, each event's, and each exit's escaped, if they occur. */
export function shownQuantities({ plan, rows }: HeatMapView): string[] {
  const occurring = [...quantitiesOf(plan.scene)].filter(
    ([name, quantity]) =>
      /^flying$|^event_|_escaped$/.test(name) &&
      rows.some(({ statistics }) => quantity.estimateOf(statistics)?.value),
  );
  return ['escaped', ...occurring.map(([name]) => name)];
}

/** Each value has a cell of the same size, in rising order. */
export function heatMapMarkup(
  { plan, rows, flagged = [] }: HeatMapView,
  name: string,
  { left, top, width, height }: Box,
): string {
  const box = { left: left + 50, top: top + 44, width: width - 66, height: height - 110 };
  const quantity = quantitiesOf(plan.scene).get(name)!;
  const [xs, ys] = [plan, plan.second!].map(({ values }) =>
    [...new Set(values)].toSorted((a, b) => a - b),
  ) as [number[], number[]];
  const [cellWidth, cellHeight] = [box.width / xs.length, box.height / ys.length];
  const estimates = rows.map(({ statistics, summary }) => quantity.estimateOf(statistics, summary));
  const most = quantity.isShare ? 1 : Math.max(...estimates.map((estimate) => estimate?.value ?? 0)) || 1;
  const short = (value: number): string => formatNumber(Number(value.toPrecision(3)));
  const format = quantity.isShare ? percent : short;
  const colours = gradientTable(STOPS);

  const cells = rows.map((row, at) => {
    const estimate = estimates[at];
    const [x, y] = [
      box.left + cellWidth * xs.indexOf(row.value),
      box.top + box.height - cellHeight * (ys.indexOf(row.secondValue!) + 1),
    ];
    const level = (estimate?.value ?? 0) / most;
    const fill = estimate
      ? `rgb(${colours[Math.round(level * (colours.length - 1))]!.map(Math.round).join()})`
      : THEME.grid;
    const doubts = [
      ...doubtsAbout(row.statistics, row.summary),
      ...(flagged.some((point) => describePoint(point) === describePoint(row)) ? ['not converged'] : []),
    ];
    const found = estimate
      ? format(estimate.value) +
        (estimate.low < estimate.high ? ` (${format(estimate.low)} to ${format(estimate.high)})` : '')
      : 'no flight has it';
    const fits = estimate && cellWidth >= MIN_CELL_WIDTH && cellHeight >= MIN_CELL_HEIGHT;
    const number = fits ? (quantity.isShare ? (100 * level).toFixed(0) : short(estimate.value)) : '';
    const area = { x, y, width: cellWidth + 0.5, height: cellHeight + 0.5 };
    return [
      tag('rect', { ...area, fill }),
      text(x + cellWidth / 2, y + cellHeight / 2 + 4, number + (doubts.length > 0 ? '!' : ''), {
        'text-anchor': 'middle',
        'font-size': 11,
        fill: level > 0.55 ? THEME.background : THEME.text,
      }),
      tag(
        'rect',
        { ...area, fill: '#fff', 'fill-opacity': 0, 'data-value': describePoint(row) },
        tooltip([`${describePoint(row)}: ${found}`, ...doubts].join('; ')),
      ),
    ].join('');
  });
  const labels = (
    values: number[],
    spacing: number,
    place: (label: string, offset: number) => string,
  ): string[] =>
    values.flatMap((value, at) =>
      at % Math.ceil(LABEL_SPACING / 2 / spacing) === 0
        ? place(formatNumber(Number(value.toPrecision(4))), at + 0.5)
        : [],
    );
  const labelOf = (path: string): string => parameterOf(plan.scene, path).label;
  return [
    ...cells,
    ...labels(xs, cellWidth / 2, (label, offset) =>
      text(box.left + offset * cellWidth, box.top + box.height + 16, label, { 'text-anchor': 'middle' }),
    ),
    ...labels(ys, cellHeight, (label, offset) =>
      text(box.left - 6, box.top + box.height - offset * cellHeight + 4, label, { 'text-anchor': 'end' }),
    ),
    text(box.left + box.width / 2, box.top + box.height + 34, labelOf(plan.path), {
      'text-anchor': 'middle',
      fill: THEME.text,
    }),
    text(left + 12, box.top - 8, labelOf(plan.second!.path), { fill: THEME.text }),
    text(box.left + box.width / 2, top + 16, `${quantity.label}${quantity.isShare ? ' (%)' : ''}`, {
      'text-anchor': 'middle',
      fill: THEME.text,
      'font-size': 14,
    }),
    legend(
      box.left,
      top + height - 10,
      STOPS.map((colour, stop) => ({
        colour,
        label: format((most * stop) / (STOPS.length - 1)).replace('.0%', '%'),
      })),
    ),
  ].join('');
}
