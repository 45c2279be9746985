import UPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';

const INK = '#a9b3cc';
const GRID = { stroke: 'rgb(150 170 230 / 14%)', width: 1 };
const FONT = '11px system-ui, sans-serif';
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** Rounding in a conserved quantity must not fill the chart, so the range is at least this share of the values. */
const LEAST_SPAN = 0.2;

function rangeOf(least: number | null, most: number | null): UPlot.Range.MinMax {
  const [low, high] = [least ?? 0, most ?? 0];
  const half = 0.55 * Math.max(high - low, LEAST_SPAN * Math.max(Math.abs(low), Math.abs(high))) || 1;
  return [(low + high) / 2 - half, (low + high) / 2 + half];
}

/** Lines against time that fill their container: one in each colour, then a dashed white one over each. */
export class Chart {
  private readonly plot: UPlot;
  private readonly observer: ResizeObserver;

  /** `leastSeconds` keeps the time axis still at first. */
  constructor(container: HTMLElement, colours: readonly string[], leastSeconds: number) {
    const axis: UPlot.Axis = { stroke: INK, font: FONT, grid: GRID, ticks: { show: false }, gap: 3 };
    const line = { points: { show: false } };
    const size = (): { width: number; height: number } => ({
      width: container.clientWidth,
      height: container.clientHeight,
    });
    this.plot = new UPlot(
      {
        ...size(),
        padding: [6, 14, 0, 0],
        legend: { show: false },
        cursor: { show: false },
        scales: {
          x: { time: false, range: (_, first, last) => [first ?? 0, Math.max(last ?? 0, leastSeconds)] },
          y: { range: (_, least, most) => rangeOf(least, most) },
        },
        axes: [
          { ...axis, size: 18, space: 44, values: (_, ticks) => ticks.map((tick) => `${tick} s`) },
          { ...axis, size: 38, space: 20, values: (_, ticks) => ticks.map((tick) => compact.format(tick)) },
        ],
        series: [
          {},
          ...colours.map((stroke) => ({ ...line, stroke, width: colours.length > 3 ? 3 : 5 })),
          ...colours.map(() => ({
            ...line,
            stroke: '#fff',
            width: colours.length > 3 ? 0.8 : 1.4,
            dash: [3 * devicePixelRatio, 4 * devicePixelRatio],
          })),
        ],
      },
      undefined,
      container,
    );
    this.observer = new ResizeObserver(() => container.clientWidth > 0 && this.plot.setSize(size()));
    this.observer.observe(container);
  }

  show(times: number[], lines: (number | null)[][]): void {
    this.plot.setData([times, ...lines]);
  }

  dispose(): void {
    this.observer.disconnect();
    this.plot.destroy();
  }
}
