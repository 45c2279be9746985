import UPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { legendItem, textElement } from '../dom.ts';

const AXIS_COLOUR = '#a9b3cc';
const GRID = { stroke: 'rgb(150 170 230 / 14%)', width: 1 };
const FONT = '11px system-ui, sans-serif';
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const exact = new Intl.NumberFormat('en', {
  maximumSignificantDigits: 5,
  maximumFractionDigits: 0,
  roundingPriority: 'morePrecision',
});
/** The most colours along one line. */
const MAX_COLOUR_STOPS = 100;

/**
 * The y range is at least this fraction of the values, so that round-off in a conserved quantity does not fill the
 * chart.
 */
const MIN_RELATIVE_SPAN = 0.2;

function rangeOf(min: number | null, max: number | null): UPlot.Range.MinMax {
  const [low, high] = [min ?? 0, max ?? 0];
  const half = 0.55 * Math.max(high - low, MIN_RELATIVE_SPAN * Math.max(Math.abs(low), Math.abs(high))) || 1;
  return [(low + high) / 2 - half, (low + high) / 2 + half];
}

/** A line's value, expected value and colour at each time. */
export interface Line {
  label: string;
  values: (number | null)[];
  /** These are drawn over the line, dashed. */
  expected?: (number | null)[];
  colours: string[];
}

/** A time-series chart that fills its container, and shows the values under the pointer. */
export class Chart {
  private readonly plot: UPlot;
  private readonly observer: ResizeObserver;
  private readonly tooltip = Object.assign(textElement('ul', '', 'legend tooltip'), { hidden: true });
  private lines: readonly Line[] = [];
  private only: number | undefined;

  /** The time axis spans at least `minSeconds`, so that it does not rescale while the first samples arrive. */
  constructor(container: HTMLElement, lineCount: number, minSeconds: number, width = lineCount > 3 ? 3 : 5) {
    const axis: UPlot.Axis = { stroke: AXIS_COLOUR, font: FONT, grid: GRID, ticks: { show: false }, gap: 3 };
    const points = { show: false };
    const size = (): { width: number; height: number } => ({
      width: container.clientWidth,
      height: container.clientHeight,
    });
    const indices = Array.from({ length: lineCount }, (_, index) => index);
    const dash = [3 * devicePixelRatio, 4 * devicePixelRatio];
    this.plot = new UPlot(
      {
        ...size(),
        padding: [6, 14, 0, 0],
        legend: { show: false },
        cursor: { y: false, points, drag: { x: false, y: false } },
        hooks: { setCursor: [({ cursor }) => this.showValues(cursor.idx)] },
        scales: {
          x: { time: false, range: (_, first, last) => [first ?? 0, Math.max(last ?? 0, minSeconds)] },
          y: { range: (_, min, max) => rangeOf(min, max) },
        },
        axes: [
          { ...axis, size: 18, space: 44, values: (_, ticks) => ticks.map((tick) => `${tick} s`) },
          { ...axis, size: 38, space: 20, values: (_, ticks) => ticks.map((tick) => compact.format(tick)) },
        ],
        series: [
          {},
          ...indices.map((index) => ({ points, width, stroke: (plot: UPlot) => this.strokeOf(plot, index) })),
          // A dark dash shows on every particle's colour, since those are all light.
          ...indices.map(() => ({ points, dash, stroke: '#05060f', width: width / 3 })),
        ],
      },
      undefined,
      container,
    );
    container.append(this.tooltip);
    // uPlot follows only a mouse.
    for (const type of ['pointerdown', 'pointermove'] as const)
      this.plot.over.addEventListener(type, ({ offsetX, offsetY }) =>
        this.plot.setCursor({ left: offsetX, top: offsetY }),
      );
    this.observer = new ResizeObserver(() => container.clientWidth > 0 && this.plot.setSize(size()));
    this.observer.observe(container);
  }

  /** With `only`, that line alone is drawn, and sets the scale. */
  show(times: number[], lines: readonly Line[], only?: number): void {
    [this.lines, this.only] = [lines, only];
    const columns = (['values', 'expected'] as const).flatMap((key) =>
      lines.map((line, index) => ((only ?? index) === index && line[key]) || times.map(() => null)),
    );
    this.plot.setData([times, ...columns]);
  }

  dispose(): void {
    this.observer.disconnect();
    this.tooltip.remove();
    this.plot.destroy();
  }

  private strokeOf(plot: UPlot, index: number): CanvasGradient | string {
    const [times, colours = []] = [plot.data[0], this.lines[index]?.colours];
    const [first, last] = [times[0]!, times.at(-1)!];
    if (!(last > first)) return colours[0] ?? AXIS_COLOUR;
    const gradient = plot.ctx.createLinearGradient(
      plot.valToPos(first, 'x', true) || 0,
      0,
      plot.valToPos(last, 'x', true) || 0,
      0,
    );
    for (let row = 0; row < colours.length; row += Math.ceil(colours.length / MAX_COLOUR_STOPS))
      gradient.addColorStop((times[row]! - first) / (last - first), colours[row]!);
    return gradient;
  }

  private showValues(row: number | null | undefined): void {
    const time = typeof row === 'number' ? this.plot.data[0][row] : undefined;
    this.tooltip.hidden = time === undefined;
    if (time === undefined) return;
    const items = this.lines.flatMap(({ label, values, expected, colours }, index) => {
      const [value, other] = [values[row!], expected?.[row!]];
      if (typeof value !== 'number' || (this.only ?? index) !== index) return [];
      const note = typeof other === 'number' ? ` (closed form ${exact.format(other)})` : '';
      return legendItem(`${label}: ${exact.format(value)}${note}`, colours[row!]!);
    });
    this.tooltip.replaceChildren(textElement('li', `t = ${exact.format(time)} s`, 'time'), ...items);
  }
}
