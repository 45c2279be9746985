import { probesOf, type ProbeSample, type Probe } from '../../../lab/probes.ts';
import { colourOfChannel, legendOf } from '../../../render/palettes.ts';
import { eventNamesOf } from '../../../scene/fates.ts';
import type { Scene } from '../../../scene/schema.ts';
import type { TimedSnapshot } from '../../engine/engine.ts';
import type { Run } from '../../run.ts';
import type { Session } from '../../session.ts';
import { byId, setText } from '../dom.ts';
import { Chart } from './chart.ts';
import { PlotLegend } from './plot-legend.ts';

const MAX_LINES = 8;
/** The plots scroll after this much playing, in real seconds. */
const WINDOW_SECONDS = 10;
const MAX_ROWS = 3000;

const DISTURBANCES = {
  edit: 'The closed form ends at your edit. Reset brings it back.',
  grab: 'The closed form ends where you took hold. Reset brings it back.',
  checkpoint: 'The closed form needs a run from the start. Reset brings it back.',
};

interface Row {
  time: number;
  /** What each probe has measured, what its closed form gives, and the colour of its particle. */
  measured: ProbeSample[];
  expected: (ProbeSample | undefined)[];
  colours: string[];
}

/** Plots of position and energy over time, for a scene with few particles. */
export class ParticlePlots {
  private readonly session: Session;
  private charts: Chart[] = [];
  private legend: PlotLegend | undefined;
  private probes: Probe[] = [];
  private rows: Row[] = [];
  private built: { scene: Scene; run: Run } | undefined;
  private layout = '';
  /** Whether the present settings have a closed form, and whether any have had one since the scene was opened. */
  private hasClosedForm = false;
  private hadClosedForm = false;

  constructor(session: Session) {
    this.session = session;
    session.addEventListener('open', () => (this.hadClosedForm = false));
  }

  add({ time, snapshot, channels }: TimedSnapshot): void {
    const { scene, run } = this.session;
    const { playbackSpeed, repeatAfter } = scene.view;
    if (this.built?.run !== run) this.rows = [];
    if (this.built?.run !== run || this.built.scene !== scene || !this.legend?.isShown)
      this.build(scene, run);

    const { probes } = this;
    const legend = legendOf(scene.view, eventNamesOf(scene));
    const row = {
      time,
      measured: probes.map((probe) => probe.measure(snapshot, run.movedAnchors, time)),
      expected: probes.map((probe) => (run.disturbance ? undefined : probe.predict(time))),
      colours: probes.map(({ particleId }) => colourOfChannel(legend, channels?.values[particleId] ?? 0)),
    };
    const since = repeatAfter > 0 ? 0 : time - WINDOW_SECONDS * playbackSpeed;
    this.rows = [...this.rows.filter((old) => old.time >= since && old.time < time), row].slice(-MAX_ROWS);
    setText('closed-form-note', this.closedFormNote(run, row));
    this.legend!.setColours(row.colours);
    this.draw();
  }

  private closedFormNote({ disturbance }: Run, { expected }: Row): string {
    if (!this.hasClosedForm)
      return this.hadClosedForm ? 'No closed form is known with these settings: it needs linear forces.' : '';
    if (disturbance) return DISTURBANCES[disturbance];
    return expected.some(Boolean)
      ? 'Dashed: the closed form.'
      : 'Dashed: the closed form, up to the first contact.';
  }

  private draw(): void {
    const { rows, probes } = this;
    const { plot } = this.built!.scene.view;
    if (plot === 'off') return;
    const quantities = [({ position }: ProbeSample) => position[plot], ({ energy }: ProbeSample) => energy];
    for (const [index, valueOf] of quantities.entries()) {
      const column = (key: 'measured' | 'expected', line: number): (number | null)[] =>
        rows.map((row) => {
          const value = row[key][line] ? valueOf(row[key][line]) : NaN;
          return Number.isFinite(value) ? value : null;
        });
      const lines = probes.map(({ label }, line) => ({
        label,
        values: column('measured', line),
        expected: column('expected', line),
        colours: rows.map(({ colours }) => colours[line]!),
      }));
      this.charts[index]!.show(
        rows.map(({ time }) => time),
        lines,
        this.legend!.only,
      );
    }
  }

  private build(scene: Scene, run: Run): void {
    const before = this.built;
    this.built = { scene, run };
    const fresh = probesOf(scene, MAX_LINES);
    this.hasClosedForm = fresh.some((probe) => probe.predict(0));
    this.hadClosedForm ||= this.hasClosedForm;
    // A change of camera alone keeps the probes, since new ones would restart a closed form that has ended.
    if (before?.run !== run || run.disturbance) this.probes = fresh;

    const { plot, playbackSpeed, repeatAfter } = scene.view;
    const seconds = repeatAfter || WINDOW_SECONDS * playbackSpeed;
    const labels = fresh.map(({ label }) => label);
    const layout = JSON.stringify([labels, seconds, plot]);
    if (this.layout === layout && this.legend?.isShown) return;
    this.layout = layout;
    for (const chart of this.charts) chart.dispose();
    this.charts = ['position-plot', 'energy-plot'].map((id) => new Chart(byId(id), labels.length, seconds));
    this.legend = new PlotLegend(labels, () => this.draw());
    byId('position-title').textContent = `Position ${plot} (m)`;
  }
}
