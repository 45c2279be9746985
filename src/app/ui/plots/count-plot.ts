import type { EngineStatus } from '../../engine/engine.ts';
import type { Run } from '../../run.ts';
import type { Session } from '../../session.ts';
import { byId } from '../dom.ts';
import { legendClassesOf, type LegendClass } from '../legend.ts';
import { Chart } from './chart.ts';
import { PlotLegend } from './plot-legend.ts';

/** The plot holds the whole run. Past this many rows, every other one is dropped. */
const MAX_ROWS = 1000;
/** The time axis starts with this much playing, in real seconds. */
const FIRST_SECONDS = 10;
const LINE_WIDTH = 2;

/** The counts of the legend's classes over time. */
export class CountPlot {
  private readonly session: Session;
  private built: { key: string; run: Run; chart: Chart; legend: PlotLegend } | undefined;
  private rows: { time: number; classes: LegendClass[] }[] = [];

  constructor(session: Session) {
    this.session = session;
  }

  add({ time, channelCounts }: EngineStatus): void {
    const { scene, run } = this.session;
    const classes = legendClassesOf(scene, channelCounts);
    if (classes[0]?.count === undefined) return;
    const labels = classes.map(({ label }) => label);
    const key = labels.join('\n');
    if (this.built?.key !== key || this.built.run !== run || !this.built.legend.isShown) {
      const kept = this.built?.key === key && this.built.legend.isShown ? this.built.legend : undefined;
      const seconds = scene.view.repeatAfter || FIRST_SECONDS * scene.view.playbackSpeed;
      this.built?.chart.dispose();
      const chart = new Chart(byId('count-plot'), labels.length, seconds, LINE_WIDTH);
      this.built = { key, run, chart, legend: kept ?? new PlotLegend(labels, () => this.draw()) };
      this.rows = [];
    }
    const keeps = (_: unknown, index: number): boolean => this.rows.length < MAX_ROWS || index % 2 === 0;
    this.rows = [...this.rows.filter(keeps).filter((row) => row.time < time), { time, classes }];
    this.draw();
  }

  private draw(): void {
    const { rows } = this;
    const { chart, legend } = this.built!;
    const { classes } = rows.at(-1)!;
    legend.setColours(classes.map(({ colour }) => colour));
    const lines = classes.map(({ label, colour }, index) => ({
      label,
      values: rows.map((row) => row.classes[index]!.count!),
      colours: rows.map(() => colour),
    }));
    chart.show(
      rows.map(({ time }) => time),
      lines,
      legend.only,
    );
  }
}
