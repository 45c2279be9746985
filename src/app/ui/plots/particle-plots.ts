import { probesOf, type ProbeSample, type Probe } from '../../lab/probes.ts';
import type { Scene } from '../../scene/schema.ts';
import { Chart } from './chart.ts';
import { byId, legendItem } from './dom.ts';
import type { TimedSnapshot } from '../engine/engine.ts';
import type { Session } from '../session.ts';

/** From Paul Tol's schemes: distinct under colour blindness, and dark enough to show a white line. */
const COLOURS = ['#0077bb', '#ee7733', '#009988', '#ee3377', '#33bbee', '#ccbb44', '#aa4499', '#999999'];
/** The plots scroll after this much playing, in real seconds. */
const WINDOW_SECONDS = 10;
const MAX_ROWS = 3000;

interface Row {
  time: number;
  /** The simulated value of each probe, followed by the closed-form value of each. */
  points: (ProbeSample | undefined)[];
}

/** Plots of position and energy over time, for a scene with few particles. */
export class Plots {
  private readonly session: Session;
  private charts: Chart[] = [];
  private probes: Probe[] = [];
  private rows: Row[] = [];
  private built: { scene: Scene; runId: number } | undefined;

  constructor(session: Session) {
    this.session = session;
  }

  add({ time, snapshot }: TimedSnapshot): void {
    const { scene, runId, disturbed, movedAnchors } = this.session;
    const { plot, playbackSpeed, repeatAfter } = scene.view;
    if (this.built?.runId !== runId) this.rows = [];
    if (this.built?.runId !== runId || this.built.scene !== scene) this.build(scene, runId);
    if (plot === 'off') return;

    const { probes } = this;
    const points = [
      ...probes.map((probe) => probe.measure(snapshot, movedAnchors, time)),
      ...probes.map((probe) => (disturbed ? undefined : probe.predict(time))),
    ];
    const since = repeatAfter > 0 ? 0 : time - WINDOW_SECONDS * playbackSpeed;
    this.rows = [...this.rows.filter((row) => row.time >= since && row.time < time), { time, points }].slice(
      -MAX_ROWS,
    );

    const times = this.rows.map((row) => row.time);
    const linesOf = (valueOf: (point: ProbeSample) => number): (number | null)[][] =>
      points.map((_, line) =>
        this.rows.map((row) => {
          const value = row.points[line] ? valueOf(row.points[line]) : NaN;
          return Number.isFinite(value) ? value : null;
        }),
      );
    this.charts[0]!.show(
      times,
      linesOf(({ position }) => position[plot]),
    );
    this.charts[1]!.show(
      times,
      linesOf(({ energy }) => energy),
    );
    byId('closed-form').hidden = !this.rows.some((row) => row.points.slice(probes.length).some(Boolean));
  }

  private build(scene: Scene, runId: number): void {
    const before = this.built;
    this.built = { scene, runId };
    // A change of camera alone keeps the probes, since new ones would restart a closed form that has ended.
    if (before?.runId !== runId || this.session.disturbed) this.probes = probesOf(scene, COLOURS.length);

    const { plot, playbackSpeed, repeatAfter } = scene.view;
    const seconds = repeatAfter || WINDOW_SECONDS * playbackSpeed;
    const labels = this.probes.map(({ label }) => label);
    const layout = JSON.stringify([labels, seconds, plot]);
    if (byId('plots').dataset.layout === layout) return;
    byId('plots').dataset.layout = layout;
    for (const chart of this.charts) chart.dispose();
    const colours = COLOURS.slice(0, labels.length);
    this.charts = ['position-plot', 'energy-plot'].map((id) => new Chart(byId(id), colours, seconds));
    byId('position-title').textContent = `Position ${plot} (m)`;
    byId('plot-legend').replaceChildren(
      ...labels.map((label, line) => legendItem(label, colours[line]!)),
      byId('closed-form'),
    );
  }
}
