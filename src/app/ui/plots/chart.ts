import UPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';

const AXIS_COLOUR = '#a9b3cc';
const GRID = { stroke: 'rgb(150 170 230 / 14%)', width: 1 };
const FONT = '11px system-ui, sans-serif';
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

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

/**
 * A time-series chart that fills its container. It has a solid line for each colour, and a dashed white line over each.
 */
export class Chart {
  private readonly plot: UPlot;
  private readonly observer: ResizeObserver;

  /** The time axis spans at least `minSeconds`, so that it does not rescale while the first samples arrive. */
  constructor(container: HTMLElement, colours: readonly string[], minSeconds: number) {
    const axis: UPlot.Axis = { stroke: AXIS_COLOUR, font: FONT, grid: GRID, ticks: { show: false }, gap: 3 };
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
          x: { time: false, range: (_, first, last) => [first ?? 0, Math.max(last ?? 0, minSeconds)] },
          y: { range: (_, min, max) => rangeOf(min, max) },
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
