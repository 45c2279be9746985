import { ENERGY_NOTE, type History, type HistoryRow, type Survival } from '../lab/history.ts';
import { legendOf, PALETTES } from '../render/palettes.ts';
import { particleCount } from '../scene/bodies/index.ts';
import { EXIT_GROUPS, type ExitGroup } from '../simulation/statistics.ts';
import { axes, legend, svgDocument, tag, text, THEME, xOf, yOf, type Axis, type Box } from './svg.ts';

/** The energy's axis spans at most this many powers of ten. */
const MAX_DECADES = 8;

interface Series {
  label: string;
  colour: string;
  /** One for each row, and NaN where there is none. */
  values: number[];
}

interface Panel {
  y: Axis;
  series: Series[];
  isHistogram?: boolean;
}

function survivalSeries(
  { scene: { view }, rows }: History,
  valueOf: (survival: Survival) => number,
): Series[] {
  const colours = legendOf({ ...view, colorBy: 'exit' });
  const exits = Object.keys(rows[0]!.exits ?? {}) as ExitGroup[];
  if (exits.length === 0)
    return [
      {
        label: 'all flights',
        colour: PALETTES[view.palette].warm,
        values: rows.map((row) => valueOf(row as Survival)),
      },
    ];
  return exits.map((label) => ({
    label,
    colour: colours[EXIT_GROUPS.indexOf(label)]!.colour,
    values: rows.map((row) => valueOf(row.exits![label]!)),
  }));
}

function energyPanel({ scene, rows }: History): Panel {
  const { cool, third, warm } = PALETTES[scene.view.palette];
  const seriesOf = (
    label: string,
    colour: string,
    key: keyof NonNullable<HistoryRow['energyError']>,
  ): Series => ({
    label,
    colour,
    values: rows.map(({ energyError }) => Math.log10(energyError?.[key] ?? NaN)),
  });
  const series = [
    seriesOf('median', cool, 'median'),
    seriesOf('90%', third, 'p90'),
    seriesOf('greatest', warm, 'max'),
  ];
  const finite = series.flatMap(({ values }) => values.filter(Number.isFinite));
  const to = finite.length > 0 ? Math.floor(Math.max(...finite)) + 1 : 0;
  const from = Math.max(Math.min(Math.floor(Math.min(...finite)), to - 2), to - MAX_DECADES);
  return {
    y: { from, to, isLogarithmic: true, label: 'Energy error of those still flying (m²/s²)' },
    series,
  };
}

function panelsOf(history: History): Panel[] {
  if (history.rows[0]!.ended === undefined) return [energyPanel(history)];
  const ended = survivalSeries(history, (survival) => survival.ended);
  const most = Math.max(1, ...ended.flatMap(({ values }) => values));
  return [
    {
      y: { from: 0, to: 1.05 * most, label: 'Flights that end, in quarters of an octave' },
      series: ended,
      isHistogram: true,
    },
    {
      y: { from: 0, to: 100, suffix: '%', label: 'Still flying' },
      series: survivalSeries(history, ({ flying }) => 100 * flying),
    },
    energyPanel(history),
  ];
}

function panelMarkup(
  logTimes: readonly number[],
  { y, series, isHistogram }: Panel,
  { left, top, width, height }: Box,
): string {
  const box = { left: left + 58, top: top + 26, width: width - 74, height: height - 88 };
  const to = logTimes.at(-1)!;
  const x = {
    from: Math.min(logTimes[0]! - Math.log10(2) / 4, to - 1),
    to,
    isLogarithmic: true,
    label: 'Time (s)',
  };
  const at = (logTime: number, value: number): string =>
    `${xOf(box, x, logTime).toFixed(1)},${yOf(box, y, Math.max(value, y.from)).toFixed(1)}`;
  const lines = series.map(({ colour, values }) => {
    const points = values.flatMap((value, row) =>
      Number.isNaN(value)
        ? []
        : [...(isHistogram ? [at(logTimes[row - 1] ?? x.from, value)] : []), at(logTimes[row]!, value)],
    );
    const area = isHistogram
      ? tag('polygon', {
          points: [at(x.from, 0), ...points, at(to, 0)].join(' '),
          fill: colour,
          opacity: 0.2,
        })
      : '';
    return (
      area +
      tag('polyline', {
        points: points.join(' '),
        fill: 'none',
        stroke: colour,
        'stroke-width': 2,
        'stroke-linejoin': 'round',
      })
    );
  });
  return [axes(box, x, y, true), ...lines, legend(left + 12, top + height - 8, series)].join('');
}

/**
 * The histogram of flight times, the share still flying and the energy error, one above the other. The page shows the
 * note on the energy beside the figure, and leaves it out here.
 */
export function historyFigure(
  history: History,
  { width = 720, panelHeight = 250, hasNote = true } = {},
): string {
  const { name = 'History', bodies } = history.scene;
  const [panels, heading] = [panelsOf(history), 34];
  const height = heading + panels.length * panelHeight + (hasNote ? 30 : 6);
  const logTimes = history.rows.map(({ time }) => Math.log10(time));
  return svgDocument(
    width,
    height,
    tag('rect', { width, height, fill: THEME.background }),
    text(12, 22, `${name}: ${particleCount(bodies).toLocaleString('en')} flights`, {
      fill: THEME.text,
      'font-size': 15,
    }),
    ...panels.map((panel, index) =>
      panelMarkup(logTimes, panel, {
        left: 0,
        top: heading + index * panelHeight,
        width,
        height: panelHeight,
      }),
    ),
    hasNote ? text(12, height - 10, ENERGY_NOTE, { 'font-size': 12 }) : '',
  );
}
