import { probesOf, type ProbeSample, type Probe } from '../../lab/probes.ts';
import type { Scene } from '../../scene/schema.ts';
import { Chart } from './chart.ts';
import { byId, legendItem } from './dom.ts';
import type { Sample } from '../engine/engine.ts';
import type { Session } from '../session.ts';

/** From Paul Tol's schemes: distinct under colour blindness, and dark enough to show a white line. */
const COLOURS = ['#0077bb', '#ee7733', '#009988', '#ee3377', '#33bbee', '#ccbb44', '#aa4499', '#999999'];
/** The plots scroll after this much playing, in real seconds. */
const WINDOW_SECONDS = 10;
const MOST_ROWS = 3000;

interface Row {
  time: number;
  /** Each track as simulated, then each track's closed form. */
  points: (ProbeSample | undefined)[];
}

/** Position and energy against time, for a small scene. */
export class Plots {
  private readonly session: Session;
  private charts: Chart[] = [];
  private tracks: Probe[] = [];
  private rows: Row[] = [];
  private built: { scene: Scene; run: number } | undefined;

  constructor(session: Session) {
    this.session = session;
  }

  add({ time, snapshot }: Sample): void {
    const { scene, run, disturbed, movedAnchors } = this.session;
    const { plot, playbackSpeed, repeatAfter } = scene.view;
    if (this.built?.run !== run) this.rows = [];
    if (this.built?.run !== run || this.built.scene !== scene) this.build(scene, run);
    if (plot === 'off') return;

    const { tracks } = this;
    const points = [
      ...tracks.map((track) => track.measure(snapshot, movedAnchors)),
      ...tracks.map((track) => (disturbed ? undefined : track.predict(time))),
    ];
    const since = repeatAfter > 0 ? 0 : time - WINDOW_SECONDS * playbackSpeed;
    this.rows = [...this.rows.filter((row) => row.time >= since && row.time < time), { time, points }].slice(
      -MOST_ROWS,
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
    byId('closed-form').hidden = !this.rows.some((row) => row.points.slice(tracks.length).some(Boolean));
  }

  private build(scene: Scene, run: number): void {
    const before = this.built;
    this.built = { scene, run };
    // A closed form that has ended must not begin again when the camera moves.
    if (before?.run !== run || this.session.disturbed) this.tracks = probesOf(scene, COLOURS.length);

    const { plot, playbackSpeed, repeatAfter } = scene.view;
    const seconds = repeatAfter || WINDOW_SECONDS * playbackSpeed;
    const labels = this.tracks.map(({ label }) => label);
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
